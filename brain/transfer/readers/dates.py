"""Dates as people and programs spell them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from brain.transfer.readers.entries import Record
from brain.transfer.rows import excerpt_of
from foundation.refusals import Invalid

DATE_FIELDS = ("dated", "ends_at", "review_at")
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(?:\d{4}|\d\d)(?!\d)")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_FIX = "Write the dates year first, as in 2026-03-31."


class _Seen(NamedTuple):
    line: int
    value: str

    def __str__(self) -> str:
        return f"“{excerpt_of(self.value)}” on line {self.line}"


class DayOrders:
    """Whether 03/04/2026 is in March or April, going by the dates around it."""

    def __init__(self) -> None:
        # By place and field: the first date that shows the day first (True), the month (False) or neither (None).
        self._seen: dict[tuple[str, str], dict[bool | None, _Seen]] = {}
        self._day_first: dict[tuple[str, str], bool] = {}

    def learn(self, record: Record) -> None:
        for field in DATE_FIELDS:
            if found := _DAY_AND_MONTH.search(record.fields.get(field, "")):
                low, high = sorted((int(found[1]), int(found[3])))
                if 1 <= low <= 12 and low < high <= 31:
                    shows = int(found[1]) > 12 if high > 12 else None
                    self._seen.setdefault((record.place, field), {}).setdefault(shows, _Seen(record.line, found[0]))

    def settle(self) -> None:
        for (place, field), seen in self._seen.items():
            where = f" of {place}" if place else ""
            if True in seen and False in seen:
                cause = f"{seen[True]}{where} has the day first, but {seen[False]} has the month first."
                raise Invalid("file", f"{cause} {_FIX}")
            orders = self._shown(place, [field]) or self._shown(place, list(DATE_FIELDS))
            if len(orders) != 1:
                cause = f"{seen[None]}{where} could have the day or the month first, and no other date settles it."
                raise Invalid("file", f"{cause} {_FIX}")
            self._day_first[place, field] = orders.pop()

    def read(self, record: Record, field: str) -> datetime | None:
        if not (value := record.fields.get(field)):
            return None
        try:
            date = _parse(value, self._day_first.get((record.place, field), False))
            return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
        except (ValueError, ArithmeticError):
            raise Invalid(
                "date" if field == "dated" else field, f"“{excerpt_of(value)}” can't be read as a whole date. {_FIX}"
            ) from None

    def _shown(self, place: str, fields: list[str]) -> set[bool]:
        return {order for field in fields for order in self._seen.get((place, field), ()) if order is not None}


def _parse(value: str, day_first: bool) -> datetime:
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", value):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(value.replace(",", ".")) * 86_400))
    if re.fullmatch(r"\d{10}(?:\.\d+)?|\d{13}", value):
        return datetime.fromtimestamp(float(value) / (1000 if len(value) == 13 and value.isdigit() else 1), UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(value)
    if len(value) > 100:
        raise ValueError
    from dateutil import parser

    # dateutil reads "GMT+9" as nine hours behind.
    value = re.sub(r"(?:GMT|UTC)(?=[+-])|\(.*\)$", "", re.sub("[年月]", "-", value).replace("日", " "))
    day_first = day_first and bool(_DAY_AND_MONTH.search(value))
    # It also fills in what is missing, so a whole date is one that doesn't depend on the default.
    defaults = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))
    one, other = (parser.parse(value, default=each, dayfirst=day_first, tzinfos=_offset) for each in defaults)
    if one != other:
        raise ValueError
    return one


def _offset(name: str | None, seconds: int | None) -> int:
    if name and seconds is None:
        raise ValueError  # "CST" and "IST" each name several zones
    return seconds or 0
