"""What a fact may say: the limits, applied once for every door."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import regex
from django.db import models

from brain.text.fingerprints import fingerprint, fold_case, text_hash, without_bullet
from foundation.refusals import Invalid
from foundation.text.intake import Intake

TEXT_LIMIT = 500
TOPIC_LIMIT = 60
DETAILS_LIMIT = 8000
TAG_LIMIT = 40
MOST_TAGS = 20
DEFAULT_TOPIC = "General"
PROCEDURE_NAME_LIMIT = 100
PIN_LIMIT = 2200  # characters of pinned text in one space
CONTENT = ("text", "topic", "details", "tags", "kind", "pinned", "ends_at", "review_at")
_SAYS_SOMETHING = regex.compile(r"[\p{L}\p{N}\p{S}--\N{BRAILLE PATTERN BLANK}]", regex.V1)


class Kind(models.TextChoices):
    FACT = "fact"
    PROCEDURE = "procedure"  # its text is its name, and its details are its steps
    SUMMARY = "summary"  # of its topic
    PROFILE = "profile"  # of the team


KINDS = Kind.values
STAND_INS = (Kind.SUMMARY.value, Kind.PROFILE.value)


@dataclass(frozen=True)
class Draft:
    """A fact's content after cleaning, with the names of the fields in which a secret was masked."""

    text: str
    topic: str
    details: str
    tags: list[str]
    kind: str = Kind.FACT.value
    pinned: bool = False
    ends_at: datetime | None = None
    review_at: datetime | None = None
    dated: datetime | None = field(default=None, compare=False)  # when it was learnt, if an import says
    masked: list[str] = field(default_factory=list, compare=False)

    @property
    def content(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CONTENT}

    @property
    def tag_keys(self) -> list[str]:
        return [fold_case(tag) for tag in self.tags]

    @property
    def name(self) -> str:
        """What a space has one of, for each kind but plain facts."""
        return {"procedure": fingerprint(self.text), "summary": fold_case(self.topic)}.get(self.kind, "")

    @cached_property
    def fingerprint(self) -> str:
        if self.kind == Kind.FACT:
            return fingerprint(self.text)
        wording = self.details if self.kind == Kind.PROCEDURE else self.text
        return text_hash(f"{self.kind} {self.name} {fingerprint(wording)}")


def accept_draft(
    *,
    text: str,
    topic: str = "",
    details: str = "",
    tags: Sequence[str] = (),
    kind: str = "",
    pinned: bool = False,
    ends_at: datetime | None = None,
    review_at: datetime | None = None,
    dated: datetime | None = None,
) -> Draft:
    intake, kind = Intake(), accept_kind(kind)
    limit = PROCEDURE_NAME_LIMIT if kind == Kind.PROCEDURE else TEXT_LIMIT
    text = without_bullet(intake.line("text", text.removeprefix("- "), limit=limit, required=True))
    if not _SAYS_SOMETHING.search(text):
        raise Invalid("text", "This needs a letter, a digit or a symbol.")
    draft = Draft(
        text=text,
        topic=intake.line("topic", topic, limit=TOPIC_LIMIT) or DEFAULT_TOPIC,
        details=intake.paragraphs("details", details, limit=DETAILS_LIMIT),
        tags=_accept_tags(intake, tags),
        kind=kind,
        pinned=pinned,
        ends_at=ends_at and _accept_moment("ends_at", ends_at),
        review_at=review_at and _accept_moment("review_at", review_at),
        dated=dated and _accept_moment("date", dated),
        masked=intake.masked,
    )
    if kind == Kind.PROCEDURE and not draft.details:
        raise Invalid("details", "A procedure needs its steps.")
    return draft


def accept_kind(kind: str) -> str:
    if kind and kind not in KINDS:
        raise Invalid("kind", f"Choose one of: {', '.join(KINDS)}.")
    return str(kind or Kind.FACT)


def accept_tag_keys(tags: str) -> tuple[str, ...]:
    """Tags to filter by, with commas between."""
    return tuple(map(fold_case, _accept_tags(Intake(), [tags])))


def _accept_moment(field: str, moment: datetime) -> datetime:
    """A time without a zone is in UTC."""
    if not 1900 <= moment.year < 9000:
        raise Invalid(field, "Give a date from the year 1900 to 8999.")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def accept_topic_key(topic: str) -> str:
    """A topic to filter by."""
    return fold_case(Intake().line("topic", topic, limit=TOPIC_LIMIT))


def _accept_tags(intake: Intake, given: Sequence[str]) -> list[str]:
    """People type tags with commas between, so a comma separates them through every door."""
    tags: dict[str, str] = {}
    for part in intake.line("tags", ",".join(given), limit=2 * MOST_TAGS * TAG_LIMIT).split(","):
        if tag := intake.line("tags", part, limit=TAG_LIMIT):
            tags.setdefault(fold_case(tag), tag)
    if len(tags) > MOST_TAGS:
        raise Invalid("tags", f"A fact can have {MOST_TAGS} tags at most.")
    return list(tags.values())


def merged_content(older: Draft, newer: Draft) -> dict[str, Any]:
    """A start for an admin's own wording: it is not checked against the limits."""
    stop = "" if older.text[-1] in ".!?。" else "."
    return {
        **newer.content,
        "pinned": older.pinned,
        "text": f"{older.text}{stop} {newer.text}",
        "topic": newer.topic if older.topic == DEFAULT_TOPIC else older.topic,
        "details": f"{older.details}\n\n{newer.details}".strip(),
        "tags": list(dict.fromkeys([*older.tags, *newer.tags])),
    }
