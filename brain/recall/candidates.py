"""One statement that fetches the facts worth ranking: the nearest vectors, and the best keyword matches."""

from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from pgvector import HalfVector

from brain.embeddings.graphs import graph_condition, indexed_vector
from brain.embeddings.words import Floats
from brain.recall.keywords import Keyword
from brain.recall.spaces import Spaces, keys_of
from foundation.sql import Encoded, fetch_prepared


class Candidate(NamedTuple):
    key: int
    uuid: UUID
    text: str
    topic: str
    topic_key: str
    tags: list[str]
    version: int
    entry: str
    cosine: float | None
    words: bytes | None


class Nearest(NamedTuple):
    model: str
    vector: Floats
    facts: int


# OFFSET 0 keeps each look-up a probe of one index, whatever the planner believes of the tables' sizes.
_CANDIDATES = """
    SELECT fact.id, uuid, text, topic, topic_key, tags, version, terms, cosine, words
    FROM (
        (
            SELECT fact_id
            FROM unnest(string_to_array(%(terms)s, ' '), %(shares)s::float8[]) AS asked (term, share),
            LATERAL (
                SELECT fact_id, weight FROM brain_posting
                WHERE space_id = ANY(%(spaces)s::int8[]) AND term = asked.term LIMIT %(postings)s::int
            ) posting
            GROUP BY fact_id ORDER BY sum(share * weight) DESC, fact_id LIMIT %(best)s::int
        )
        {nearest}
    ) chosen
    CROSS JOIN LATERAL (SELECT * FROM brain_fact WHERE id = chosen.fact_id OFFSET 0) fact
    LEFT JOIN LATERAL (
        SELECT -(embedding <#> %(vector)s::halfvec) AS cosine, words FROM brain_vector
        WHERE fact_id = chosen.fact_id AND model = %(model)s OFFSET 0
    ) vector ON true
    WHERE state = 'known' AND space_id = ANY(%(spaces)s::int8[])
"""
_NEAREST = "UNION (SELECT fact_id FROM brain_vector WHERE {condition} ORDER BY {distance} LIMIT %(nearest)s::int)"


def fetch_candidates(
    spaces: Spaces, keywords: list[Keyword], *, best: int, postings: int, nearest: Nearest | None
) -> list[Candidate]:
    """Reads `postings` postings at most, the rarest terms' first, so a large space costs what a small one does."""
    affordable: list[Keyword] = []
    spent = 0
    for keyword in keywords:
        spent += keyword.facts
        if spent <= postings or not affordable:
            affordable.append(keyword)
    parameters: dict[str, Any] = {
        "spaces": keys_of(spaces),
        "terms": " ".join(keyword.term for keyword in affordable),
        "shares": [keyword.share for keyword in affordable],
        "postings": postings,
        "best": best,
        "model": None,
        "vector": None,
    }
    statement = _CANDIDATES.format(nearest="")
    if nearest:
        vector = Encoded(HalfVector(nearest.vector).to_binary())
        parameters |= {"model": nearest.model, "vector": vector, "nearest": nearest.facts}
        graphs = tuple(space.key if space.graph_model == nearest.model else None for space in spaces)
        statement = _with_nearest(graphs, nearest.model, len(nearest.vector))
    return [Candidate(*row) for row in fetch_prepared(statement, parameters)]


@lru_cache(maxsize=256)
def _with_nearest(graphs: tuple[int | None, ...], model: str, width: int) -> str:
    """A space's HNSW index is used only where the statement names the space. Small spaces share one exact scan."""
    parts = [
        _NEAREST.format(
            condition=graph_condition(key, model).replace("%", "%%"),
            distance=f"{indexed_vector(width)} <#> %(vector)s::halfvec",
        )
        if key
        else _NEAREST.format(
            condition=f"space_id = (%(spaces)s::int8[])[{position}] AND model = %(model)s",
            distance="embedding <#> %(vector)s::halfvec, fact_id",
        )
        for position, key in enumerate(graphs, start=1)
    ]
    return _CANDIDATES.format(nearest=" ".join(parts))
