"""Which words of a text another does not have."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from brain.text.tokens import Kind, tokens

_BETWEEN_SPACES = re.compile(r"\S+")
LONGEST_COMPARED = 300  # words; the comparison is quadratic, and details can have thousands


class Span(NamedTuple):
    start: int
    end: int
    kind: str


def differing_words(text: str, other: str) -> list[Span]:
    """Another form or spelling of a word is no difference, and nor is a function word."""
    own = tokens(text)
    unmatched = _unmatched([token.key for token in own], [token.key for token in tokens(other)])
    return [Span(own[n].start, own[n].end, own[n].kind) for n in unmatched if own[n].kind != Kind.LINK]


def edited_words(text: str, other: str) -> list[Span]:
    """Between two versions, every character counts."""
    own = list(_BETWEEN_SPACES.finditer(text))
    return [Span(*own[n].span(), Kind.WORD) for n in _unmatched([word[0] for word in own], other.split())]


def _unmatched(own: list[str], other: list[str]) -> list[int]:
    matcher = SequenceMatcher(None, own, other, autojunk=len(other) > LONGEST_COMPARED)
    return [n for step, start, end, _, _ in matcher.get_opcodes() if step != "equal" for n in range(start, end)]
