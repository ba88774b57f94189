"""How a new fact stands to an older one, by where their words differ. It informs a person, and decides nothing."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from django.db import models

from brain.text.terms import stems
from brain.text.tokens import Kind, Token, tokens, word_set

Words = Sequence[Token]


class Relation(models.TextChoices):
    CONFLICT = "conflict", "may conflict"
    SAME = "same", "says the same"
    RELATED = "related", "related"


class Swap(NamedTuple):
    """Two sentences as a shared beginning, a stretch of each that differs, and a shared end."""

    before: Words
    new: Words
    old: Words
    after: Words


# Cosines.
SAME_FIELD, SAME_MATTER, REWORDED = 0.45, 0.62, 0.85
MOST_SHARED = 0.65
LONGEST_VALUE = 4

_FILLERS = word_set("a an the some there do does did also just our their its his her")
_CLAUSE_MARKS = word_set("is are was were be been being has have had can will would should , ; : ?")
_PARTICULARS = (Kind.NAME, Kind.NUMBER, Kind.DATE)
_OPPOSITE_WORDS = """
    before/after above/below over/under up/down in/out into/out on/off onto/off near/far to/from inside/outside
    more/less more/fewer most/least minimum/maximum min/max high/low large/small big/small long/short early/late
    open/closed start/stop start/end add/remove include/exclude allow/forbid allow/forbidden allow/ban allow/deny
    accept/reject enable/disable required/optional mandatory/optional must/may public/private internal/external
    free/paid manual/automatic increase/decrease raise/lower win/lose full/empty true/false always/sometimes gross/net
"""
_OPPOSITES = [set(stems(pair.split("/"))) for pair in _OPPOSITE_WORDS.split()]


@lru_cache(maxsize=2048)  # a card is drawn many times while it waits
def relation(new_text: str, old_text: str, cosine: float) -> Relation:
    new, old = _meaningful(new_text), _meaningful(old_text)
    swap = _swap(new, old)
    if not swap.new and not swap.old:
        return Relation.SAME if new else Relation.RELATED
    shared = len(_content(new) & _content(old)) / max(min(len(_content(new)), len(_content(old))), 1)
    alike = shared >= MOST_SHARED or cosine >= SAME_MATTER

    if _is_negated(new) != _is_negated(old):
        # With another name or figure, it denies something else.
        return Relation.CONFLICT if alike and not _each_has_own(new, old, *_PARTICULARS) else Relation.RELATED
    if _gives_other_value(swap) or _trades_places(swap):
        return Relation.CONFLICT
    announces_change = any(token.kind == Kind.CHANGE for token in tokens(new_text))
    if (
        announces_change
        and shared >= 0.5
        and cosine >= SAME_FIELD
        and _each_has_own(new, old, Kind.WORD, *_PARTICULARS)
    ):
        return Relation.CONFLICT
    if _has_other_subject(swap):
        return Relation.RELATED
    if alike and shared >= 0.5 and _contradicts(new, old):
        return Relation.CONFLICT
    return Relation.SAME if cosine >= REWORDED and _is_rewording(new, old) else Relation.RELATED


def plainly_conflict(text: str, other: str) -> bool:
    """The same words, but for a "not", an opposite, or another name or figure.

    Among thousands of facts that nobody offered as an update, any looser sign is nearly always wrong.
    """
    one, two = _meaningful(text), _meaningful(other)
    if _is_negated(one) != _is_negated(two):
        return _content(one) == _content(two)
    swap = _swap(one, two)
    if _trades_places(swap) or _keys(swap.new) | _keys(swap.old) in _OPPOSITES:
        return True
    return _gives_other_value(swap) and _each_has_own(swap.new, swap.old, *_PARTICULARS)


def word_overlap(new_text: str, old_text: str) -> float:
    """Stands in for the cosine where there is no model."""
    new, old = _content(tokens(new_text)), _content(tokens(old_text))
    return len(new & old) / max(len(new) * len(old), 1) ** 0.5


def _gives_other_value(swap: Swap) -> bool:
    """Both say the same thing of the same subject, up to one short phrase: "Our courier is Redwing", "... Bluefin"."""
    differing = [*swap.new, *swap.old]
    if not (_content(swap.new) and _content(swap.old) and _says_something(swap.before)):
        return False
    if max(len(swap.new), len(swap.old)) > LONGEST_VALUE or _starts_clause(differing):
        return False
    if _has_other_subject(swap):
        return False
    if all(token.kind in (Kind.NUMBER, Kind.DATE) for token in differing):
        return True
    if all(token.kind == Kind.NAME for token in swap.after):
        return True
    return bool(_keys(differing, Kind.NAME)) and swap.after[0].kind == Kind.LINK and not _starts_clause(swap.after)


def _is_rewording(new: Words, old: Words) -> bool:
    """The model puts "black" as near to "white" as a synonym, so other words pass only around the same particulars."""
    particulars = _keys(new, *_PARTICULARS)
    if particulars != _keys(old, *_PARTICULARS):
        return False
    if not _each_has_own(new, old, Kind.WORD):
        return len(_content(new) ^ _content(old)) <= 1
    return new[-1].key in particulars and old[-1].key in particulars and len(new) != len(old)


def _has_other_subject(swap: Swap) -> bool:
    """A name or label differs before the verb: "Locker 4 is blue" and "Locker 5 is red" can both hold."""
    if not swap.new or not swap.old:
        return False
    named = any(first.kind in (Kind.NAME, Kind.NUMBER) for first in (swap.new[0], swap.old[0]))
    if not swap.before:
        return _each_has_own([*swap.new, *swap.after], [*swap.old, *swap.after], Kind.NAME) or all(
            own[0].kind == Kind.WORD and own[0].key not in _content(other) and len(own) <= LONGEST_VALUE
            for own, other in ((swap.new, swap.old), (swap.old, swap.new))
        )
    is_amount = swap.new[0].kind == Kind.NUMBER and swap.before[-1].kind == Kind.LINK
    rest = [*swap.new, *swap.after]
    verb_follows = not _starts_clause(swap.before) and _starts_clause(rest)
    verb_follows |= bool(_keys(swap.new, Kind.NAME) and _keys(swap.new, Kind.WORD) & _keys(swap.old))
    return named and not is_amount and (verb_follows or not _says_something(swap.before))


def _trades_places(swap: Swap) -> bool:
    """As in "Imke reports to Tomas" and "Tomas reports to Imke"."""
    new, old = [token.key for token in swap.new], [token.key for token in swap.old]
    return len(new) > 2 and old == [new[-1], *new[1:-1], new[0]] and new[1:-1] not in (["is"], ["are"])


def _contradicts(new: Words, old: Words) -> bool:
    """For sentences that are built differently: other figures, opposite words, or another name at the end."""
    own_new, own_old = _keys(new) - _keys(old), _keys(old) - _keys(new)
    if _each_has_own(new, old, Kind.NAME):
        return (own_new & _content(new), own_old & _content(old)) == ({new[-1].key}, {old[-1].key})
    prefixed = ({word, prefix + word} for word in own_new | own_old for prefix in ("un", "dis", "non", "in", "im"))
    opposed = any(pair & own_new and pair & own_old for pair in (*_OPPOSITES, *prefixed))
    return opposed or _each_has_own(new, old, Kind.NUMBER, Kind.DATE)


def _swap(new: Words, old: Words) -> Swap:
    start, end, shorter = 0, 0, min(len(new), len(old))
    while start < shorter and new[start].key == old[start].key:
        start += 1
    while start + end < shorter and new[-1 - end].key == old[-1 - end].key:
        end += 1
    return Swap(new[:start], new[start : len(new) - end], old[start : len(old) - end], new[len(new) - end :])


def _meaningful(text: str) -> Words:
    return [token for token in tokens(text) if token.kind != Kind.CHANGE and token.key not in _FILLERS]


def _keys(words: Words, *kinds: Kind) -> set[str]:
    return {token.key for token in words if not kinds or token.kind in kinds}


def _content(words: Words) -> set[str]:
    return _keys(words, Kind.WORD, *_PARTICULARS)


def _each_has_own(new: Words, old: Words, *kinds: Kind) -> bool:
    return bool(_keys(new, *kinds) - _keys(old) and _keys(old, *kinds) - _keys(new))


def _is_negated(words: Words) -> bool:
    return bool(_keys(words, Kind.NEGATION))


def _says_something(words: Words) -> bool:
    """More than a subject's name."""
    return bool(_content(words) and _keys(words[1:], Kind.WORD, Kind.LINK))


def _starts_clause(words: Words) -> bool:
    return not _CLAUSE_MARKS.isdisjoint(_keys(words))
