"""Everything that an admin wants to know before making a text known."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any
from uuid import UUID

from accounts.actors import Actor
from accounts.models import Scope
from brain.models import Echo, Fact, Source, State
from brain.recall.prompt import Effect, effect_on_prompt
from brain.recall.similar import Similar, similar_facts, spaces_around, suggested_topic
from brain.recall.spaces import Access, SpaceState, access_of, keys_of
from brain.text.cautions import Caution, cautions_about
from brain.text.drafts import Draft, accept_draft
from brain.text.fingerprints import fold_case
from brain.text.relations import Relation
from brain.text.terms import WORD
from foundation.sql import fetch_prepared

MOST_SUGGESTED_TAGS = 3

_TAGS_AMONG = """
    SELECT wanted, tag FROM unnest(%s::text[]) wanted, LATERAL (
        SELECT tags[array_position(tag_keys, wanted)] AS tag FROM brain_fact
        WHERE state = 'known' AND NOT tag_keys = '{}' AND tag_keys @> ARRAY[wanted] AND space_id + 0 = ANY(%s::int8[])
        OFFSET 0 LIMIT 1
    ) tagged
"""


@dataclass(frozen=True)
class Hints:
    draft: Draft
    space: SpaceState
    similar: list[Similar]
    suggested_topic: str | None
    suggested_tags: list[str]
    cautions: list[Caution]
    effect: Effect


@dataclass(frozen=True)
class Card:
    fact: Fact
    hints: Hints
    corrected: list[Similar]  # what the proposer meant it to replace, while that still stands
    echoes: int  # other people who said the same


def hints_for(actor: Actor, *, space: str = "", **content: Any) -> Hints:
    """For a fact that is about to be added."""
    actor.require_scope(Scope.ADMIN)
    access = access_of(actor)
    target, draft = access.reviewed_space(space), accept_draft(**content)
    (similar,) = similar_facts(access, target, [draft.text], under_review=True)
    return _hints(access, target, draft, similar, _tags_among(access, target, [draft]), replaced=[])


def cards_for(actor: Actor, facts: Sequence[Fact]) -> list[Card]:
    """`facts` are rows of `proposals(actor)`. The number of queries depends only on how many spaces they are in."""
    access = access_of(actor)
    cards: dict[int, Card] = {}
    for space in access.reviewed:
        if here := [fact for fact in facts if fact.space_id == space.key]:
            cards |= {card.fact.id: card for card in _cards_in(access, space, here)}
    return [cards[fact.id] for fact in facts if fact.id in cards]


def _cards_in(access: Access, space: SpaceState, facts: list[Fact]) -> list[Card]:
    texts, ids = [fact.text for fact in facts], [fact.uuid for fact in facts]
    nearby = similar_facts(access, space, texts, under_review=True, own_ids=ids)
    speakers = _speakers(ids + [other.id for found in nearby for other in found])
    vocabulary = _tags_among(access, space, [fact.draft for fact in facts])
    cards = []
    for fact, found in zip(facts, nearby, strict=True):
        corrected = _corrected_by(fact, space)
        same = [other.id for other in found if other.relation == Relation.SAME and other.state == State.WAITING]
        others = speakers[fact.uuid].union(*(speakers[id] for id in same)) - {fact.source.person_id, None}
        hints = _hints(access, space, fact.draft, found, vocabulary, replaced=corrected)
        cards.append(Card(fact, hints, corrected, len(others)))
    return cards


def _hints(
    access: Access,
    space: SpaceState,
    draft: Draft,
    nearby: list[Similar],
    vocabulary: dict[str, str],
    *,
    replaced: list[Similar],
) -> Hints:
    replaced_ids = {old.id for old in replaced}
    similar = [*replaced, *(other for other in nearby if other.id not in replaced_ids)]
    topic, tags = suggested_topic(draft, similar), _suggested_tags(draft, similar, vocabulary)
    effect = effect_on_prompt(access, space, draft, replaced_ids)
    return Hints(draft, space, similar, topic, tags, cautions_about(draft), effect)


def _corrected_by(fact: Fact, space: SpaceState) -> list[Similar]:
    return [
        Similar(old.uuid, old.text, old.topic, old.tags, old.version, State.KNOWN, space, 1, Relation.CONFLICT)
        for old in fact.source.would_replace
    ]


def _suggested_tags(draft: Draft, similar: list[Similar], vocabulary: dict[str, str]) -> list[str]:
    """The team's tags that the text names, then those of close facts."""
    named = [vocabulary[phrase] for phrase in _phrases(draft) if phrase in vocabulary]
    borrowed = [tag for other in similar if other.state == State.KNOWN and other.similarity > 0.5 for tag in other.tags]
    found = {fold_case(tag): tag for tag in [*named, *borrowed]}
    return [tag for key, tag in found.items() if key not in draft.tag_keys][:MOST_SUGGESTED_TAGS]


def _tags_among(access: Access, space: SpaceState, drafts: list[Draft]) -> dict[str, str]:
    phrases = list({phrase for draft in drafts for phrase in _phrases(draft)})
    return dict(fetch_prepared(_TAGS_AMONG, [phrases, keys_of(spaces_around(access, space))]))


def _phrases(draft: Draft) -> list[str]:
    words = WORD.findall(fold_case(draft.text))
    return [*map(" ".join, pairwise(words)), *words, *(word.removesuffix("s").rstrip("'’") for word in words)]


def _speakers(ids: list[UUID]) -> dict[UUID, set[UUID | None]]:
    speakers: dict[UUID, set[UUID | None]] = defaultdict(set)
    proposers, repeaters = (
        table.objects.filter(fact__uuid__in=ids).values_list("fact__uuid", "person") for table in (Source, Echo)
    )
    for id, person in proposers.union(repeaters):
        speakers[id].add(person)
    return speakers
