"""An xlsx workbook: each visible sheet is a table."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from itertools import islice
from typing import Any

from brain.transfer.readers.entries import Entry
from brain.transfer.readers.headers import SAMPLE_ROWS, Cells, named_header
from brain.transfer.readers.limits import Allowance, TooLarge
from brain.transfer.readers.sources import Source
from brain.transfer.readers.tables import table_entries
from brain.transfer.rows import failed_row, skipped_row
from foundation.refusals import Invalid

_LEAST_ROW_COST = 10


def workbook_entries(source: Source, allowance: Allowance) -> Iterator[Entry]:
    import openpyxl

    with _refusing_damage(), warnings.catch_warnings(action="ignore"):  # they are about styles
        workbook = openpyxl.load_workbook(source.file, read_only=True, data_only=True, keep_links=False)
    with closing(workbook):
        tables = [sheet for sheet in workbook.worksheets if _has_header(sheet, allowance)]
        for sheet in workbook.worksheets:
            place = source.place_of(sheet.title)
            if sheet.sheet_state != "visible":
                yield skipped_row(place, 1, "This sheet is hidden.")
                continue
            if tables and sheet not in tables:
                yield skipped_row(place, 1, "Unlike another sheet, this one has no column named “text”.")
                continue
            try:
                yield from table_entries(place, _rows(sheet, allowance))
            except Invalid as refusal:
                if isinstance(refusal, TooLarge) or len(workbook.worksheets) == 1:
                    raise
                yield failed_row(place, 1, refusal.cause)


def _has_header(sheet: Any, allowance: Allowance) -> bool:
    sample = [row for row in islice(_rows(sheet, allowance), SAMPLE_ROWS) if row.filled]
    return sheet.sheet_state == "visible" and named_header(sample) is not None


def _rows(sheet: Any, allowance: Allowance) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs declare too few rows
    with _refusing_damage():
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            allowance.visit(max(len(values), _LEAST_ROW_COST))
            yield Cells(number, ["" if value is None else unescape(_text(value)) for value in values])


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return (value.date() if value.time() == time() else value).isoformat()
    return f"{value:.15g}" if isinstance(value, float) else str(value).strip()


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except Invalid:
        raise
    except Exception:  # openpyxl has no error type of its own for a damaged file
        raise Invalid("file", "This workbook is damaged. Save it again, as .xlsx or CSV.") from None
