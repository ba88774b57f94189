"""How a value is spelt in a spreadsheet's cell, both ways."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_FORMULA = r"[=+\-@'＝＋－＠]"
_NUMBER_OR_DATE = rf"(?=\D*\d)(?:[\d\s.,:/%$€£¥()+e-]|[ap]m|{_MONTH}\b)++\Z"
_NOT_TEXT = re.compile(rf"{_FORMULA}|{_NUMBER_OR_DATE}|(?:true|false)\Z", re.IGNORECASE)


def guarded(text: str) -> str:
    """An apostrophe stops a spreadsheet from running the text, or from making a number of it."""
    return f"'{text}" if _NOT_TEXT.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell[1:]) else cell


def tags_cell(tags: Sequence[str]) -> str:
    """A final comma shows that commas separate the tags, where the cell could be read another way."""
    cell = ", ".join(tags)
    return cell if tags_in(cell) == list(tags) or not tags else f"{cell},"


def tags_in(cell: str) -> list[str]:
    if cell.startswith('["'):
        with suppress(ValueError, RecursionError):
            return [str(tag) for tag in json.loads(cell)]
    return [tag.strip() for tag in cell.split("," if "," in cell else ";")]
