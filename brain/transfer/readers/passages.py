"""A passage as rows. What a fact's text can't hold goes to its details, and what they can't to further facts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from brain.text.drafts import DETAILS_LIMIT, TEXT_LIMIT, Draft, accept_draft
from brain.transfer.readers.entries import Passage
from brain.transfer.rows import Row, excerpt_of, failed_row
from brain.transfer.wrapping import NOT_AN_ABBREVIATION
from foundation.refusals import Invalid
from foundation.text.cleaning import one_line, visible_text
from foundation.text.masking import mask_secrets

SENTENCE_END = re.compile(rf"""{NOT_AN_ABBREVIATION}[.!?][)"”’]? (?![a-z])|[。！？]""")
_BREAKS = (re.compile("\n"), SENTENCE_END, re.compile(" "))
# Cutting can make a secret of what was none, and its mask may be the longer.
_MARGIN = 20


def passage_rows(passage: Passage) -> Iterator[Row]:
    try:
        for draft in _drafts(passage):
            yield Row(passage.place, passage.line, draft)
    except Invalid as refusal:
        yield failed_row(passage.place, passage.line, refusal.message, passage.text)


def _drafts(passage: Passage) -> Iterable[Draft]:
    try:
        return [accept_draft(text=passage.text, topic=passage.topic, details=passage.details)]
    except Invalid:
        return _overflowing(passage)


def _overflowing(passage: Passage) -> Iterator[Draft]:
    given = {"text": one_line(visible_text(passage.text)), "details": visible_text(passage.details)}
    whole = {field: mask_secrets(value) for field, value in given.items()}
    masked = [field for field in given if whole[field] != given[field]]
    text, rest = whole["text"], ""
    if len(text) > TEXT_LIMIT:
        end = _break_before(text, 0, TEXT_LIMIT - _MARGIN)
        text, rest = text[:end].rstrip(), text[end:]
        if not SENTENCE_END.search(f"{text[-4:]} "):
            text += "…"
    for part, details in enumerate(_parts(f"{rest}\n\n{whole['details']}".strip()), 1):
        label = text if part == 1 else f"{excerpt_of(text, TEXT_LIMIT // 2)} (part {part})"
        draft = accept_draft(text=label, topic=passage.topic, details=details)
        yield replace(draft, masked=list(dict.fromkeys(masked + draft.masked)))


def _parts(details: str) -> Iterator[str]:
    start = 0
    while len(details) - start > DETAILS_LIMIT:
        end = _break_before(details, start, start + DETAILS_LIMIT - _MARGIN)
        yield details[start:end]
        start = end
    yield details[start:]


def _break_before(text: str, start: int, limit: int) -> int:
    """The last line end, or else sentence end, or else space that leaves a piece of some length."""
    for pattern in _BREAKS:
        if ends := [found.end() for found in pattern.finditer(text, start + (limit - start) // 8, limit)]:
            return ends[-1]
    return limit
