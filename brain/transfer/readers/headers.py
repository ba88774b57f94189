"""Finds a table's header, and the column that holds its facts."""

import re
from collections import Counter
from typing import NamedTuple

from brain.transfer.readers.fields import UNDERSTOOD, count_known, find_fields, names_the_text
from brain.transfer.rows import excerpt_of
from foundation.refusals import Invalid

SAMPLE_ROWS = 50
_UNSPACED_PHRASE = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{7}")


class Cells(NamedTuple):
    line: int
    values: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.values))


class Layout(NamedTuple):
    header_line: int  # 0 where there is none
    labels: list[str]
    names: dict[int, str]


def named_header(sample: list[Cells]) -> Cells | None:
    """The row with the most names that we know, the text's among them."""
    candidates = [row for index, row in enumerate(sample) if _could_be_header(row, sample[:index])]
    return max(candidates, key=lambda row: count_known(row.values), default=None)


def find_layout(sample: list[Cells]) -> Layout:
    header = named_header(sample)
    if header and names_the_text(header.values):
        return Layout(header.line, header.values, find_fields(tuple(header.values)))
    used = {position for row in sample for position, value in enumerate(row.values) if value}
    if not header and len(used) == 1:
        return Layout(0, [], {used.pop(): "text"})
    usual = max(Counter(row.filled for row in sample).most_common(), key=lambda each: each[::-1])[0]
    first = header or next(row for row in sample if row.filled >= usual)
    below = [row for row in sample if row.line > first.line] or [first]
    prose = [position for position in sorted(used) if _holds_sentences(below, position)]
    names = dict(find_fields(tuple(first.values)))
    if header and (not prose or any(names.get(position) == "text" for position in prose)):
        return Layout(header.line, header.values, names)
    if len(prose) == 1 and _holds_sentences([first], prose[0]) and not count_known(first.values):
        return Layout(0, [], {prose[0]: "text"})
    if len(prose) == 1 and names.get(prose[0], "details") == "details":
        names = {position: name for position, name in names.items() if name != "text"}
        return Layout(first.line, first.values, names | {prose[0]: "text"})
    shown = excerpt_of(", ".join(filter(None, first.values)))
    raise Invalid("file", f"It isn't clear which column holds the facts: line {first.line} has “{shown}”. {UNDERSTOOD}")


def _could_be_header(row: Cells, above: list[Cells]) -> bool:
    if "text" not in find_fields(tuple(row.values)).values():
        return False
    if count_known(row.values) > 1:
        return True
    # One known word may be a fact's own cell, so it must also stand where a header would.
    set_apart = 0 < len(above) <= 5 and above[-1].line < row.line - 1
    return not any(map(_is_sentence, row.values)) and (set_apart or all(each.filled < row.filled for each in above))


def _holds_sentences(rows: list[Cells], position: int) -> bool:
    return 2 * sum(position < len(row.values) and _is_sentence(row.values[position]) for row in rows) > len(rows)


def _is_sentence(cell: str) -> bool:
    return len(cell.split(maxsplit=3)) > 3 or bool(_UNSPACED_PHRASE.search(cell))
