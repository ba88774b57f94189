"""The facts closest to some texts, and how each stands to its text. One statement serves any number of texts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

import orjson

from brain.embeddings.model import current_embedder
from brain.embeddings.reviewing import vector_of, vectors_of
from brain.models import State
from brain.recall.candidates import nearest_known
from brain.recall.spaces import Access, Spaces, SpaceState, keys_of
from brain.text.drafts import DEFAULT_TOPIC, Draft
from brain.text.fingerprints import fold_case
from brain.text.relations import Relation, relation, word_overlap
from brain.text.terms import terms
from foundation.sql import fetch_prepared

CLOSE = 0.4
MOST_SIMILAR, MOST_MERELY_RELATED = 5, 3
_NEAREST = 10
_LATEST_UNDER_REVIEW = 2000

# Words find the known facts that have no vector yet, and are all there is without a model.
_SIMILAR = f"""
    WITH under_review AS MATERIALIZED (
        SELECT fact_id, embedding FROM brain_reviewvector
        WHERE space_id = ANY(%(reviewed)s::int8[]) AND model = %(model)s
        ORDER BY fact_id DESC LIMIT {_LATEST_UNDER_REVIEW}
    )
    SELECT position - 1, uuid, text, topic, tags, version, state, space_id, -(stored.embedding <#> asked.vector)
    FROM unnest(%(vectors)s::text[]::halfvec[], %(terms)s::text[]) WITH ORDINALITY asked (vector, terms, position)
    CROSS JOIN LATERAL (
        (
            SELECT fact_id FROM (
                SELECT * FROM brain_term
                WHERE space_id = ANY(%(spaces)s::int8[]) AND term = ANY(string_to_array(asked.terms, ' '))
                ORDER BY facts, term LIMIT 4
            ) rare,
            LATERAL (
                SELECT fact_id FROM brain_posting WHERE space_id = rare.space_id AND term = rare.term
                ORDER BY fact_id DESC LIMIT 50
            ) posting
            GROUP BY fact_id ORDER BY sum(1.0 / rare.facts) DESC, fact_id DESC LIMIT 3
        )
        UNION (SELECT fact_id FROM under_review ORDER BY embedding <#> asked.vector LIMIT {_NEAREST})
        {{nearest}}
    ) chosen
    CROSS JOIN LATERAL (SELECT * FROM brain_fact WHERE id = chosen.fact_id OFFSET 0) fact
    LEFT JOIN LATERAL (
        SELECT embedding FROM brain_vector WHERE fact_id = fact.id AND model = %(model)s
        UNION ALL SELECT embedding FROM brain_reviewvector WHERE fact_id = fact.id AND model = %(model)s LIMIT 1
    ) stored ON true
    WHERE state = 'known' AND space_id = ANY(%(spaces)s::int8[])
        OR state IN ('waiting', 'dismissed') AND space_id = ANY(%(reviewed)s::int8[])
"""


@dataclass(frozen=True)
class Similar:
    id: UUID
    text: str
    topic: str
    tags: list[str]
    version: int
    state: str
    space: SpaceState
    similarity: float
    relation: Relation

    @property
    def is_near_match(self) -> bool:
        return self.state == State.KNOWN and (self.relation != Relation.RELATED or self.similarity >= 0.8)


def spaces_around(access: Access, space: SpaceState) -> Spaces:
    """What a space's facts are compared with: all who see them see these."""
    return tuple(dict.fromkeys([access.named("team"), space]))


def similar_facts(
    access: Access, space: SpaceState, texts: Sequence[str], *, under_review: bool, own_ids: Sequence[UUID] = ()
) -> list[list[Similar]]:
    """For each text, the closest facts, the telling ones first. Only reviewers get waiting and dismissed ones."""
    spaces, embedder, vectors = spaces_around(access, space), current_embedder(), vectors_of(texts)
    widths = {len(vector) for vector in vectors if vector is not None}
    nearest = nearest_known(spaces, embedder.name, widths.pop(), "asked.vector") if embedder and widths else ""
    parameters = {
        "spaces": keys_of(spaces),
        "reviewed": [each.key for each in spaces if under_review and each in access.reviewed],
        "model": embedder and embedder.name,
        "vectors": [None if vector is None else orjson.dumps(vector.tolist()).decode() for vector in vectors],
        "terms": [" ".join(terms(text)) for text in texts],
        "nearest": _NEAREST,
    }
    found = defaultdict(list)
    for position, id, text, topic, tags, version, state, key, cosine in fetch_prepared(
        _SIMILAR.format(nearest=nearest), parameters
    ):
        similarity = similarity_of(texts[position], text) if cosine is None else cosine
        if similarity >= CLOSE and not (own_ids and id == own_ids[position]):
            related = relation(texts[position], text, similarity)
            found[position].append(
                Similar(id, text, topic, tags, version, state, access.by_key[key], similarity, related)
            )
    return [_worth_showing(found[position]) for position in range(len(texts))]


def suggested_topic(draft: Draft, similar: list[Similar]) -> str | None:
    votes: Counter[str] = Counter()
    for other in similar:
        if other.state == State.KNOWN and other.topic != DEFAULT_TOPIC:
            votes[other.topic] += round(100 * other.similarity)
    already_among_them = fold_case(draft.topic) in map(fold_case, votes)
    return votes.most_common(1)[0][0] if votes and not already_among_them else None


def similarity_of(text: str, other: str) -> float:
    vector, other_vector = vector_of(text), vector_of(other)
    return word_overlap(text, other) if vector is None or other_vector is None else float(vector @ other_vector)


def _worth_showing(similar: list[Similar]) -> list[Similar]:
    closest = sorted(similar, key=lambda other: (other.state != State.KNOWN, -other.similarity, other.id))
    telling = [other for other in closest if other.relation != Relation.RELATED]
    related = sorted((other for other in closest if other not in telling), key=lambda other: -other.similarity)
    return [*telling, *related[:MOST_MERELY_RELATED]][:MOST_SIMILAR]
