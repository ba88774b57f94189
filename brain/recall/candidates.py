"""One statement that fetches the facts worth ranking: the nearest vectors, and the best keyword matches."""

from bisect import bisect
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple
from uuid import UUID

from pgvector import HalfVector

from brain.embeddings.graphs import LARGE_SPACE, graph_condition, indexed_vector
from brain.embeddings.words import Floats
from brain.recall.filters import EVERYTHING, Only, known_facts_in
from brain.recall.keywords import WHOLE_QUERY, Keyword
from brain.recall.spaces import Spaces, keys_of
from foundation.sql import Encoded, fetch_prepared


class Candidate(NamedTuple):
    """The columns of a known fact that ranking and the doors need, under the same names."""

    id: int
    uuid: UUID
    text: str
    topic: str
    topic_key: str
    tags: list[str]
    version: int
    space_id: int
    kind: str
    pinned: bool
    standing: float
    verdict: str
    proved_until: datetime | None
    dead_since: datetime | None
    ends_at: datetime | None
    terms: str
    cosine: float | None = None
    words: bytes | None = None


FACT_COLUMNS = Candidate._fields[:-2]
# However common a query's words are, this many facts with its rarest one are checked for the others.
MOST_CHECKED = 2000


class Nearest(NamedTuple):
    model: str
    vector: Floats
    facts: int


class Worded(NamedTuple):
    keywords: Sequence[Keyword] = ()
    facts: int = 0
    partial_matches: int = 0  # how many of them may hold less than the whole query
    postings: int = 0  # how many may be read, the rarest terms' first, so a large space costs what a small one does


_ASKED = "unnest(string_to_array(%({0})s, ' '), string_to_array(%({0}_shares)s, ' ')::float8[]) AS {0} (term, share)"
# The rare terms' postings are read. A common term is looked up only for a fact that may then hold the whole query.
# OFFSET 0 keeps each look-up a probe of one index, whatever the planner believes of the tables' sizes.
_CANDIDATES = f"""
    SELECT {", ".join(Candidate._fields)}
    FROM (
        SELECT fact_id FROM (
            SELECT *, row_number() OVER () AS place FROM (
                SELECT fact_id, CASE WHEN sum(rare.share) >= %(promising)s::float8 THEN sum(rare.share) + (
                    SELECT coalesce(sum(share), 0) FROM {_ASKED.format("common")} WHERE EXISTS (
                        SELECT FROM brain_posting
                        WHERE space_id = space AND term = common.term AND fact_id = posting.fact_id OFFSET 0
                    )
                ) >= {WHOLE_QUERY} ELSE false END AS is_whole
                FROM {_ASKED.format("rare")}, unnest(%(spaces)s::int8[]) space, LATERAL (
                    SELECT fact_id, weight FROM brain_posting WHERE space_id = space AND term = rare.term {{among}}
                    ORDER BY fact_id DESC LIMIT %(postings)s::int
                ) posting
                GROUP BY fact_id, space ORDER BY is_whole DESC, sum(share * weight) DESC, fact_id LIMIT %(worded)s::int
            ) best
        ) placed
        WHERE place <= %(partial_matches)s::int OR is_whole
        {{nearest}}
    ) chosen
    CROSS JOIN LATERAL (SELECT * FROM brain_fact WHERE id = chosen.fact_id OFFSET 0) fact
    LEFT JOIN LATERAL (
        SELECT -(embedding <#> %(vector)s::halfvec) AS cosine, words FROM brain_vector
        WHERE fact_id = chosen.fact_id AND model = %(model)s OFFSET 0
    ) vector ON true
    WHERE state = 'known' AND space_id = ANY(%(spaces)s::int8[])
"""
_NEAREST = "UNION (SELECT fact_id FROM brain_vector WHERE {condition} ORDER BY {distance} LIMIT %(nearest)s::int)"


# IS TRUE keeps this a test of each row against one hash table, and out of the planner's choice of joins.
_AMONG = "AND (fact_id IN (SELECT unnest(%(only)s::int8[]))) IS TRUE"
_NEAREST_OF_FEW = """
    UNION (
        SELECT fact_id FROM unnest(%(only)s::int8[]) key,
        LATERAL (SELECT * FROM brain_vector WHERE fact_id = key AND model = %(model)s OFFSET 0) vector
        ORDER BY embedding <#> %(vector)s::halfvec, fact_id LIMIT %(nearest)s::int
    )
"""


def fetch_candidates(spaces: Spaces, only: Only, worded: Worded, nearest: Nearest | None) -> list[Candidate]:
    affordable = max(bisect(list(accumulate(keyword.facts for keyword in worded.keywords)), worded.postings), 1)
    rare, common = worded.keywords[:affordable], worded.keywords[affordable:]
    parameters = {
        "spaces": keys_of(spaces),
        **_asked("rare", rare),
        **_asked("common", common),
        "promising": WHOLE_QUERY - sum(keyword.share for keyword in common),
        "postings": max(worded.postings, MOST_CHECKED) if common else worded.postings,
        "worded": worded.facts,
        "partial_matches": worded.partial_matches,
        "model": nearest and nearest.model,
        "vector": nearest and Encoded(HalfVector(nearest.vector).to_binary()),
        "nearest": nearest and nearest.facts,
    }
    among, are_few = "", False
    if only != EVERYTHING:
        among, (parameters["only"], are_few) = _AMONG, _keys_within(spaces, only)
    if nearest is None:
        by_vector = ""
    elif are_few:
        by_vector = _NEAREST_OF_FEW
    else:
        by_vector = nearest_known(spaces, nearest.model, len(nearest.vector), "%(vector)s::halfvec", among)
    return list(map(Candidate._make, fetch_prepared(_CANDIDATES.format(nearest=by_vector, among=among), parameters)))


def _asked(name: str, keywords: Sequence[Keyword]) -> dict[str, Any]:
    shares = " ".join([f"{keyword.share:.4f}" for keyword in keywords])
    return {name: " ".join([keyword.term for keyword in keywords]), f"{name}_shares": shares}


@lru_cache(maxsize=32)
def _keys_within(spaces: Spaces, only: Only) -> tuple[str, bool]:
    """The facts that pass a filter, as an array's text, and whether they are too few for an index to find."""
    keys = known_facts_in(spaces, only).values_list("id", flat=True)
    return f"{{{','.join(map(str, keys))}}}", len(keys) < 2 * LARGE_SPACE


@lru_cache(maxsize=256)
def nearest_known(spaces: Spaces, model: str, width: int, vector: str, among: str = "") -> str:
    """SQL that adds each space's nearest facts to a union.

    A space's HNSW index is used only where the statement names the space. Small spaces share one exact scan.
    """
    return " ".join(
        _NEAREST.format(
            condition=f"{graph_condition(space.key, model).replace('%', '%%')} {among}",
            distance=f"{indexed_vector(width)} <#> {vector}",
        )
        if space.graph_model == model
        else _NEAREST.format(
            condition=f"space_id = (%(spaces)s::int8[])[{position}] AND model = %(model)s {among}",
            distance=f"embedding <#> {vector}, fact_id",
        )
        for position, space in enumerate(spaces, start=1)
    )
