"""Weighs a query's terms against what the spaces hold, and mends those that they don't."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from brain.recall.spaces import Spaces, keys_of, known_in
from brain.text.entries import ASIDE
from brain.text.spelling import respellings, stems_within
from brain.text.terms import WORD, fold, terms, word_terms
from foundation.sql import fetch_prepared

# A fact that holds this much of the query comes before all that don't, however far its vector lies.
WHOLE_QUERY = 0.8
MOST_TERMS = 64
MOST_MENDED_WORDS = 4
MOST_STAND_INS = 5
# The model can't tell E4417 from E4418, so a rare code outweighs the rest of a query. Years and "20th" are no codes.
CODE = re.compile(r"(?!\d{1,4}[a-z]{0,2}$).*\d")
RARE_CODE_FACTS, RARE_CODE_WEIGHT = 5, 20
# A last word that is a word already ("car") may also be the start of another ("cardboard").
MAYBE_HALF_TYPED = 0.7

_COUNTS = "SELECT term, facts FROM brain_term WHERE space_id = ANY(%s::int8[]) AND term = ANY(string_to_array(%s, ' '))"
_COMPLETIONS = f"""
    SELECT term, facts FROM brain_term
    WHERE space_id = ANY(%(spaces)s::int8[]) AND term > %(start)s AND term < %(start)s || chr(1114111)
    ORDER BY facts DESC, term LIMIT {MOST_STAND_INS}
"""


class Keyword(NamedTuple):
    term: str
    facts: int
    share: float  # of the whole query's weight
    asked_as: str  # the query's own term, which differs where it was mended


@dataclass(frozen=True)
class Keywords:
    found: list[Keyword]  # rarest first
    counts: Counter[str]
    known: int
    asked: int  # how many terms the query has

    @cached_property
    def _needles(self) -> list[tuple[str, Keyword]]:
        return [(f" {keyword.term} ", keyword) for keyword in self.found]

    def rarity(self, word: str) -> float:
        return _rarity(min((self.counts[term] for term in word_terms(word)), default=self.known), self.known)

    def held_by(self, entry: str) -> tuple[float, list[str]]:
        """The share of the query that a fact's entry holds, and by which terms."""
        shares: dict[str, float] = {}
        held = []
        for needle, (term, _, share, asked_as) in self._needles:
            if needle in entry:
                held.append(term)
                credit = share if entry.index(needle) < entry.index("|") else share * ASIDE
                shares[asked_as] = max(credit, shares.get(asked_as, 0))
        total = sum(shares.values())
        # One word in a topic or the details says little. All of several words there are no accident.
        is_whole = len(shares) > 1 and len(shares) == self.asked
        return max(total, WHOLE_QUERY) if is_whole else total, held


def weigh_keywords(spaces: Spaces, query: str, *, is_word: Callable[[str], bool]) -> Keywords:
    asked, known = list(dict.fromkeys(terms(query))), known_in(spaces)
    counts = _counts(spaces, asked)
    stand_ins = {term: ({term: counts[term]}, 1.0) for term in asked if counts[term]}
    # One slip in a long query is outweighed by its other words, and not worth a look-up.
    if 3 * (len(asked) - len(stand_ins)) >= len(asked):
        stand_ins |= _mend(spaces, query, counts, is_word)

    weights = {term: _rarity(0, known) for term in asked}
    for term, (others, _) in stand_ins.items():
        facts = max(others.values())
        weights[term] = _rarity(facts, known) * (
            RARE_CODE_WEIGHT if facts <= RARE_CODE_FACTS and CODE.match(term) else 1
        )
    total = sum(weights.values())
    found = [
        Keyword(other, facts, credit * weights[term] / total, term)
        for term, (others, credit) in stand_ins.items()
        for other, facts in others.items()
    ]
    found.sort(key=lambda keyword: (keyword.facts, keyword.term))
    return Keywords(found[:MOST_TERMS], counts, known, len(asked))


def _mend(
    spaces: Spaces, query: str, counts: Counter[str], is_word: Callable[[str], bool]
) -> dict[str, tuple[dict[str, int], float]]:
    """For words that no fact holds: the terms that may have been meant, and how much a match with one counts."""
    written = WORD.findall(query)
    mended = {}
    for word in written[-MOST_MENDED_WORDS:]:
        whole = (word_terms(word) or [fold(word)])[0]
        if counts[whole] or not (word_terms(word) or len(written) == 1):
            continue
        real = is_word(fold(word))
        others = Counter[str]() if real else _counts(spaces, respellings(fold(word)) | stems_within(whole))
        if query.endswith(word) and len(word) > 1:
            others.update(dict(fetch_prepared(_COMPLETIONS, {"spaces": keys_of(spaces), "start": fold(word)})))
        if others:
            likeliest = sorted(others.items(), key=lambda other: (-other[1], other[0]))[:MOST_STAND_INS]
            mended[whole] = dict(likeliest), MAYBE_HALF_TYPED if real else 1.0
    return mended


def _counts(spaces: Spaces, wanted: Iterable[str]) -> Counter[str]:
    counts = Counter[str]()
    for term, facts in fetch_prepared(_COUNTS, [keys_of(spaces), " ".join(wanted)]):
        counts[term] += facts
    return counts


def _rarity(facts: int, known: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (max(known - facts, 0) + 0.5) / (facts + 0.5))
