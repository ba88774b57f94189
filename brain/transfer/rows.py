"""What an import reads and what an export writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from brain.text.drafts import Draft
from foundation.text.cleaning import one_line, visible_text
from foundation.text.intake import ROOM_FOR_SECRETS
from foundation.text.masking import mask_secrets

EXCERPT_LENGTH = 80


@dataclass(frozen=True)
class Row:
    """Has a draft, or else the reason why it was skipped or failed."""

    place: str  # a zip's member or a sheet; empty for a single file
    line: int
    draft: Draft | None = None
    skipped: str = ""
    failed: str = ""
    excerpt: str = ""
    space: str = ""


class Exported(NamedTuple):
    text: str
    topic: str
    details: str = ""
    tags: Sequence[str] = ()
    kind: str = ""
    space: str = ""
    pinned: bool = False
    dated: datetime | None = None
    ends_at: datetime | None = None
    review_at: datetime | None = None


def excerpt_of(text: str, length: int = EXCERPT_LENGTH) -> str:
    """Masks before it cuts: half a secret would no longer be recognised."""
    text = mask_secrets(one_line(visible_text(text[:ROOM_FOR_SECRETS])))
    return text if len(text) <= length else f"{text[: length - 1]}…"


def skipped_row(place: str, line: int, reason: str, text: str = "") -> Row:
    return Row(place, line, skipped=reason, excerpt=excerpt_of(text))


def failed_row(place: str, line: int, reason: str, text: str = "") -> Row:
    return Row(place, line, failed=reason, excerpt=excerpt_of(text))
