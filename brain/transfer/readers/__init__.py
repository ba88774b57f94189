"""Files as rows. A file is parsed to its end, to refuse it or settle its dates, before its first fact is made."""

import io
import pickle
from collections.abc import Iterable, Iterator
from itertools import islice
from tempfile import TemporaryFile
from typing import IO

from brain.transfer.readers.dates import DayOrders
from brain.transfer.readers.entries import Entry, Passage, Record
from brain.transfer.readers.formats import read_entries
from brain.transfer.readers.limits import MOST_BYTES, MOST_FACTS, Allowance, check_count, check_repeats, check_size
from brain.transfer.readers.notes.links import NOT_UPLOADED
from brain.transfer.readers.passages import passage_rows
from brain.transfer.readers.records import record_row
from brain.transfer.readers.sources import Source
from brain.transfer.rows import Row
from foundation.refusals import Invalid

__all__ = ["MOST_BYTES", "MOST_FACTS", "read_rows"]


def read_rows(file: IO[bytes], name: str) -> Iterator[Row]:
    check_size(file.seek(0, io.SEEK_END))
    # Parsing is slow, and a list would grow with the file, so the entries wait in a file that has no name.
    with TemporaryFile() as spool:
        orders = _survey(_spooling(read_entries(Source(file, name), Allowance()), spool))
        for entry in _unspooled(spool):
            if isinstance(entry, Record):
                yield record_row(entry, orders)
            elif isinstance(entry, Passage):
                yield from passage_rows(entry)
            else:
                yield entry


def _spooling(entries: Iterator[Entry], spool: IO[bytes]) -> Iterator[Entry]:
    while stretch := list(islice(entries, 1000)):
        pickle.dump(stretch, spool)
        check_repeats(spool.tell())
        yield from stretch


def _unspooled(spool: IO[bytes]) -> Iterator[Entry]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield from pickle.load(spool)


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
