"""Files as rows. A file is read twice: quickly, to refuse it or settle its dates, and then for its facts."""

import io
from collections.abc import Iterable, Iterator
from typing import IO

from brain.transfer.readers.dates import DayOrders
from brain.transfer.readers.entries import Entry, Passage, Record
from brain.transfer.readers.formats import read_entries
from brain.transfer.readers.limits import MOST_BYTES, MOST_FACTS, Allowance, check_count, check_size
from brain.transfer.readers.notes.links import NOT_UPLOADED
from brain.transfer.readers.passages import passage_rows
from brain.transfer.readers.records import record_row
from brain.transfer.readers.sources import Source
from brain.transfer.rows import Row
from foundation.refusals import Invalid

__all__ = ["MOST_BYTES", "MOST_FACTS", "read_rows"]


def read_rows(file: IO[bytes], name: str) -> Iterator[Row]:
    check_size(file.seek(0, io.SEEK_END))
    source = Source(file, name)
    orders = _survey(read_entries(source, Allowance()))
    for entry in read_entries(source, Allowance()):
        if isinstance(entry, Record):
            yield record_row(entry, orders)
        elif isinstance(entry, Passage):
            yield from passage_rows(entry)
        else:
            yield entry


def _survey(entries: Iterable[Entry]) -> DayOrders:
    orders = DayOrders()
    facts = others = 0
    worth_a_report, first_reason = False, ""
    for entry in entries:
        if isinstance(entry, Row):
            others += 1
            worth_a_report |= bool(entry.failed) or entry.skipped == NOT_UPLOADED
            first_reason = first_reason or f"{entry.place or f'Line {entry.line}'} was skipped: {entry.skipped}"
        else:
            facts += 1
            if isinstance(entry, Record):
                orders.learn(entry)
        check_count(max(facts, others))
    if not facts and not worth_a_report:
        advice = "Give one fact on each line, bullet or row."
        raise Invalid("file", f"No facts were found in this file. {advice} {first_reason}".strip())
    orders.settle()
    return orders
