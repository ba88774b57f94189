"""CSV that a spreadsheet opens as text, and that an import reads back unchanged."""

import csv
import io
from collections.abc import Iterable, Iterator

from brain.transfer.cells import guarded, tags_cell
from brain.transfer.rows import Exported

# Without it, Excel takes UTF-8 for a Windows code page.
_BYTE_ORDER_MARK = "\ufeff"


def csv_chunks(facts: Iterable[Exported]) -> Iterator[str]:
    yield _BYTE_ORDER_MARK + _line(Exported._fields)
    for fact in facts:
        texts = (fact.text, fact.topic, fact.details, tags_cell(fact.tags), fact.kind, fact.space)
        dates = (date.isoformat() if date else "" for date in (fact.dated, fact.ends_at, fact.review_at))
        yield _line([*map(guarded, texts), "yes" if fact.pinned else "", *dates])


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()
