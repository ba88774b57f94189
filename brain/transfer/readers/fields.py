"""The names that people and programs give to a fact's fields."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from brain.transfer.readers.entries import Record

# The earlier name wins where a file has two.
_NAMES = {
    "text": "text fact facts memory memories content statement observation knowledge facttext memorytext",
    "topic": "topic topics category subject section area heading",
    "details": "details detail notes note description context comments comment",
    "tags": "tags tag labels keywords",
    "kind": "kind",
    "space": "space",
    "pinned": "pinned pin",
    "dated": "dated date createdat created createdon datecreated createddate createdtime added dateadded timestamp",
    "ends_at": "endsat ends enddate expires expiresat expireson expiry expirydate expirationdate validuntil",
    "review_at": "reviewat reviewdate reviewon reviewby",
}
# These hold the text only where nothing else does, and then they need the name of what they describe.
_DESCRIPTIONS = "answer definition description note notes body value rule"
_SUBJECTS = "question term name title key"
_KNOWN = frozenset(" ".join([*_NAMES.values(), _DESCRIPTIONS, _SUBJECTS]).split())

UNDERSTOOD = (
    "Name it “text” (or “fact”, “memory” or “content”). The other names understood are "
    "topic, details, tags, kind, space, pinned, date, ends at and review at."
)


def name_key(label: str) -> str:
    """Ignores case, spacing, punctuation and a remark such as "(optional)"."""
    return re.sub(r"\([^()]*\)|[\W_]", "", unicodedata.normalize("NFKC", label[:100]).casefold())


def count_known(labels: Iterable[str]) -> int:
    return len(_KNOWN.intersection(map(name_key, labels)))


def names_the_text(labels: Iterable[str]) -> bool:
    return any(name_key(label) in _NAMES["text"].split() for label in labels)


@lru_cache(maxsize=64)
def find_fields(labels: tuple[str, ...]) -> dict[int, str]:
    """Our name for each position that has one."""
    keys = [name_key(label) for label in labels]
    wanted = _NAMES
    if not names_the_text(labels):
        wanted = _NAMES | {"text": _DESCRIPTIONS, "subject": _SUBJECTS}
    found: dict[int, str] = {}
    for field, names in wanted.items():
        positions = (keys.index(name) for name in names.split() if name in keys)
        if (position := next((each for each in positions if each not in found), None)) is not None:
            found[position] = field
    return found


def make_record(place: str, line: int, labels: Sequence[str], values: Sequence[str], names: dict[int, str]) -> Record:
    given = [(position, value) for position, value in enumerate(values) if value]
    fields = {names[position]: value for position, value in given if position in names}
    others = tuple((labels[position], value) for position, value in given if position not in names)
    return Record(place, line, fields, others)
