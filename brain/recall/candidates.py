"""One statement that fetches the facts worth ranking: the nearest vectors, and the best keyword matches."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple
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


class Nearest(NamedTuple):
    model: str
    vector: Floats
    facts: int


class Worded(NamedTuple):
    keywords: Sequence[Keyword] = ()
    facts: int = 0
    partial_matches: int = 0  # how many of them may hold less than the whole query
    postings: int = 0  # how many may be read, the rarest terms' first, so a large space costs what a small one does


# OFFSET 0 keeps each look-up a probe of one index, whatever the planner believes of the tables' sizes.
_CANDIDATES = f"""
    SELECT {", ".join(Candidate._fields)}
    FROM (
        SELECT fact_id FROM (
            SELECT *, row_number() OVER () AS place FROM (
                SELECT fact_id, sum(share) AS held
                FROM unnest(string_to_array(%(terms)s, ' '), string_to_array(%(shares)s, ' ')::float8[])
                    AS asked (term, share),
                unnest(%(spaces)s::int8[]) space,
                LATERAL (
                    SELECT fact_id, weight FROM brain_posting
                    WHERE space_id = space AND term = asked.term {{among}} LIMIT %(postings)s::int
                ) posting
                GROUP BY fact_id ORDER BY sum(share * weight) DESC, fact_id LIMIT %(worded)s::int
            ) best
        ) placed
        WHERE place <= %(partial_matches)s::int OR held >= {WHOLE_QUERY}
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
    affordable: list[Keyword] = []
    spent = 0
    for keyword in worded.keywords:
        spent += keyword.facts
        if spent <= worded.postings or not affordable:
            affordable.append(keyword)
    parameters = {
        "spaces": keys_of(spaces),
        "terms": " ".join(keyword.term for keyword in affordable),
        "shares": " ".join(f"{keyword.share:.4f}" for keyword in affordable),
        "postings": worded.postings,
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
