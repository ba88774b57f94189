"""What a fact may say: the limits, applied once for every door."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import regex

from brain.text.fingerprints import fingerprint, fold_case, without_bullet
from foundation.refusals import Invalid
from foundation.text.intake import Intake

TEXT_LIMIT = 500
TOPIC_LIMIT = 60
DETAILS_LIMIT = 8000
TAG_LIMIT = 40
MOST_TAGS = 20
DEFAULT_TOPIC = "General"
_SAYS_SOMETHING = regex.compile(r"[\p{L}\p{N}\p{S}--\N{BRAILLE PATTERN BLANK}]", regex.V1)


@dataclass(frozen=True)
class Draft:
    """A fact's content after cleaning, with the names of the fields in which a secret was masked."""

    text: str
    topic: str
    details: str
    tags: list[str]
    masked: list[str] = field(default_factory=list, compare=False)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.text)


def accept_draft(*, text: str, topic: str = "", details: str = "", tags: Sequence[str] = ()) -> Draft:
    intake = Intake()
    text = without_bullet(intake.line("text", text.removeprefix("- "), limit=TEXT_LIMIT, required=True))
    if not _SAYS_SOMETHING.search(text):
        raise Invalid("text", "This needs a letter, a digit or a symbol.")
    return Draft(
        text=text,
        topic=intake.line("topic", topic, limit=TOPIC_LIMIT) or DEFAULT_TOPIC,
        details=intake.paragraphs("details", details, limit=DETAILS_LIMIT),
        tags=_accept_tags(intake, tags),
        masked=intake.masked,
    )


def accept_topic_key(topic: str) -> str:
    """A topic to filter by."""
    return fold_case(Intake().line("topic", topic, limit=TOPIC_LIMIT))


def _accept_tags(intake: Intake, given: Sequence[str]) -> list[str]:
    """People type tags with commas between, so a comma separates them through every door."""
    tags: dict[str, str] = {}
    for part in intake.line("tags", ",".join(given), limit=2 * MOST_TAGS * TAG_LIMIT).split(","):
        if tag := intake.line("tags", part, limit=TAG_LIMIT):
            tags.setdefault(tag.casefold(), tag)
    if len(tags) > MOST_TAGS:
        raise Invalid("tags", f"A fact can have {MOST_TAGS} tags at most.")
    return list(tags.values())


def merged_content(older: Draft, newer: Draft) -> dict[str, Any]:
    """A start for an admin's own wording: it is not checked against the limits."""
    stop = "" if older.text[-1] in ".!?。" else "."
    return {
        "text": f"{older.text}{stop} {newer.text}",
        "topic": newer.topic if older.topic == DEFAULT_TOPIC else older.topic,
        "details": f"{older.details}\n\n{newer.details}".strip(),
        "tags": list(dict.fromkeys([*older.tags, *newer.tags])),
    }
