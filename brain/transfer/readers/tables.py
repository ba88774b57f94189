"""Rows of cells as records, whatever file they came in."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from brain.transfer.cells import unguarded
from brain.transfer.readers.entries import Entry
from brain.transfer.readers.fields import make_record
from brain.transfer.readers.headers import SAMPLE_ROWS, Cells, Layout, find_layout
from brain.transfer.rows import Row, failed_row, skipped_row


def table_entries(place: str, rows: Iterable[Cells | Row], *, may_spill: bool = False) -> Iterator[Entry]:
    """`may_spill` is for CSV, where a separator in an unquoted text pushes every later cell along."""
    rows = (row for row in rows if isinstance(row, Row) or any(row.values))
    start = list(islice(rows, SAMPLE_ROWS))
    sample = [row for row in start if isinstance(row, Cells)]
    layout = find_layout(sample) if sample else Layout(0, [], {0: "text"})
    for row in chain(start, rows):
        if isinstance(row, Row):
            yield row
        elif row.line < layout.header_line:
            yield skipped_row(place, row.line, "This is above the header.", _shown(row, []))
        elif row.line > layout.header_line:
            yield _entry(place, row, layout, may_spill)


def _entry(place: str, row: Cells, layout: Layout, may_spill: bool) -> Entry:
    if row.values == layout.labels:
        return skipped_row(place, row.line, "This repeats the header.", _shown(row, []))
    if may_spill and layout.labels and any(row.values[len(layout.labels) :]):
        reason = "This row has more cells than the header. Put quotes around a text that holds the separator."
        return failed_row(place, row.line, reason, _shown(row, layout.labels))
    values = [unguarded(value) for value in row.values]
    return make_record(place, row.line, _labels(layout.labels, len(values)), values, layout.names)


def _labels(given: list[str], width: int) -> list[str]:
    return [(position < len(given) and given[position]) or f"Column {position + 1}" for position in range(width)]


def _shown(row: Cells, labels: list[str]) -> str:
    """With colons, since a password is only recognised after its label."""
    if labels:
        return f"{labels[0]}: {row.values[0]}"
    return ": ".join(filter(None, row.values))
