"""Everything that an admin wants to know before making a text known."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from accounts.actors import Actor
from brain.models import Echo, Fact, Source, State
from brain.recall.prompt import Effect, effect_on_prompt
from brain.recall.similar import Similar, similar_facts
from brain.recall.spaces import Spaces, visible_spaces
from brain.text.cautions import Caution, cautions_about
from brain.text.drafts import DEFAULT_TOPIC, Draft, accept_draft
from brain.text.fingerprints import fold_case
from brain.text.relations import Relation


@dataclass(frozen=True)
class Hints:
    draft: Draft
    similar: list[Similar]
    suggested_topic: str | None
    cautions: list[Caution]
    effect: Effect


@dataclass(frozen=True)
class Card:
    fact: Fact
    hints: Hints
    corrected: list[Similar]  # what the proposer meant it to replace, while that still stands
    echoes: int  # other people who said the same


def hints_for(actor: Actor, **content: Any) -> Hints:
    """For a fact that an admin is about to add."""
    actor.require_admin()
    draft = accept_draft(**content)
    (similar,) = similar_facts(actor, [draft.text], under_review=True)
    return _hints(visible_spaces(actor), draft, similar, replaced=[])


def cards_for(actor: Actor, facts: Sequence[Fact]) -> list[Card]:
    """`facts` are rows of `proposals(actor)`. The number of queries does not depend on how many there are."""
    actor.require_admin()
    texts, ids = [fact.text for fact in facts], [fact.uuid for fact in facts]
    nearby = similar_facts(actor, texts, under_review=True, own_ids=ids)
    spaces, speakers = visible_spaces(actor), _speakers(ids + [other.id for found in nearby for other in found])
    cards = []
    for fact, found in zip(facts, nearby, strict=True):
        corrected = _corrected_by(fact)
        same = [other.id for other in found if other.relation == Relation.SAME and other.state == State.WAITING]
        others = speakers[fact.uuid].union(*(speakers[id] for id in same)) - {fact.source.person_id, None}
        cards.append(Card(fact, _hints(spaces, fact.draft, found, replaced=corrected), corrected, len(others)))
    return cards


def _hints(spaces: Spaces, draft: Draft, nearby: list[Similar], *, replaced: list[Similar]) -> Hints:
    replaced_ids = {old.id for old in replaced}
    similar = [*replaced, *(other for other in nearby if other.id not in replaced_ids)]
    effect = effect_on_prompt(spaces, draft, replaced_ids)
    return Hints(draft, similar, _suggested_topic(draft, similar), cautions_about(draft), effect)


def _corrected_by(fact: Fact) -> list[Similar]:
    return [
        Similar(old.fact.uuid, old.fact.text, old.fact.topic, old.fact.version, State.KNOWN, 1, Relation.CONFLICT)
        for old in fact.source.corrects.all()
        if old.is_in_force
    ]


def _suggested_topic(draft: Draft, similar: list[Similar]) -> str | None:
    votes: Counter[str] = Counter()
    for other in similar:
        if other.state == State.KNOWN and other.topic != DEFAULT_TOPIC:
            votes[other.topic] += round(100 * other.similarity)
    already_among_them = fold_case(draft.topic) in map(fold_case, votes)
    return votes.most_common(1)[0][0] if votes and not already_among_them else None


def _speakers(ids: list[UUID]) -> dict[UUID, set[UUID | None]]:
    speakers: dict[UUID, set[UUID | None]] = defaultdict(set)
    proposers, repeaters = (
        table.objects.filter(fact__uuid__in=ids).values_list("fact__uuid", "person") for table in (Source, Echo)
    )
    for id, person in proposers.union(repeaters):
        speakers[id].add(person)
    return speakers
