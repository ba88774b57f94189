"""What a format's reader finds, before the costly work of cleaning and masking."""

from typing import NamedTuple

from brain.transfer.rows import Row


class Record(NamedTuple):
    """A fact that was given field by field. It is taken whole, or fails."""

    place: str
    line: int
    fields: dict[str, str]  # by our own names
    others: tuple[tuple[str, str], ...] = ()  # as labelled in the file


class Passage(NamedTuple):
    """Prose of any length."""

    place: str
    line: int
    text: str
    topic: str = ""
    details: str = ""


Entry = Record | Passage | Row
