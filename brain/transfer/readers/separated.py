"""CSV and its relatives."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from brain.transfer.readers.entries import Entry
from brain.transfer.readers.fields import count_known
from brain.transfer.readers.headers import SAMPLE_ROWS, Cells, named_header
from brain.transfer.readers.sources import Source
from brain.transfer.readers.tables import table_entries
from brain.transfer.rows import Row, failed_row
from foundation.refusals import Invalid

ONE_COLUMN = "\x1f"  # no text holds it, so commas stay in their sentences
_DECLARED = re.compile(r'\s*"?sep=([,;|\t])"?\s*\n', re.IGNORECASE)
_MARKDOWN = re.compile(r"\s*(?:---\n|<!--|\||(?:#+ .*\n+)+[-*|] )")
_LIST_OR_HEADING = re.compile(r"^(?:#+|[-*|]) ", re.MULTILINE)


def find_separator(head: str, *, expected: bool) -> str | None:
    """None if this is no table. Unless one is `expected`, it takes good evidence: prose has commas too."""
    if declared := _DECLARED.match(head):
        return declared[1]
    if _MARKDOWN.match(head):
        return None
    samples = {separator: _sample(head, separator) for separator in "\t,;|"}
    headers = {separator: header for separator, rows in samples.items() if (header := named_header(rows))}
    if headers:
        best = max(headers, key=lambda each: (count_known(headers[each].values), len(headers[each].values)))
        header = headers[best]
        below = [row for row in samples[best] if row.line >= header.line]
        if len(header.values) > 1 and (expected or (_is_even(below) and not _LIST_OR_HEADING.match(head))):
            return best
        if len(header.values) == 1 and expected:
            return ONE_COLUMN
    for separator, rows in samples.items():
        is_prose = any(value.startswith(" ") for row in rows[:1] for value in row.values[1:])
        is_outline = _LIST_OR_HEADING.search(head) or not all(row.values[0] for row in rows)
        if _is_even(rows) and not is_prose and (expected or (separator == "\t" and not is_outline)):
            return separator
    return ONE_COLUMN if expected else None


def separated_entries(source: Source, separator: str) -> Iterator[Entry]:
    return table_entries(source.place, _rows(source, separator), may_spill=True)


def _sample(head: str, separator: str) -> list[Cells]:
    rows = []
    with suppress(csv.Error):
        for number, values in enumerate(islice(csv.reader(head.split("\n"), delimiter=separator), SAMPLE_ROWS), 1):
            if any(value.strip() for value in values):
                rows.append(Cells(number, values))
    return rows


def _is_even(rows: list[Cells]) -> bool:
    """A title or a faulty row may be of another width than the rest."""
    widths = [len(row.values) for row in rows]
    return any(width > 1 and 3 * widths.count(width) >= 2 * len(widths) > 2 for width in set(widths))


def _rows(source: Source, separator: str) -> Iterator[Cells | Row]:
    """Numbered as a spreadsheet shows them: a cell with line breaks is still one row."""
    taken: list[tuple[int, str]] = []

    def lines() -> Iterable[str]:
        for number, line in source.lines():
            taken.append((number, line))
            yield line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    while True:
        number += 1
        taken.clear()
        try:
            values = next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield _misquoted(source.place, number, taken, separator)
        else:
            if number > 1 or not _DECLARED.match(taken[0][1]):
                yield Cells(number, [value.strip() for value in values])


def _misquoted(place: str, number: int, taken: list[tuple[int, str]], separator: str) -> Cells | Row:
    line, text = taken[0]
    advice = "Put quotes around the whole cell, and double each quote inside it."
    if len(taken) > 1:
        raise Invalid("file", f"The quote that opens a cell on line {line} is never properly closed. {advice}")
    if separator == ONE_COLUMN or (separator == "\t" and '"' in text):
        return Cells(number, [value.strip() for value in text.split(separator)])  # these are often saved unquoted
    if len(text) > csv.field_size_limit():
        return failed_row(place, number, "A cell of this row is far too long.", text.split(separator)[0])
    return failed_row(place, number, f"A quote is out of place. {advice}", text.split(separator)[0])
