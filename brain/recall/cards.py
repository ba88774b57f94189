"""Everything that an admin wants to know before making a text known."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from accounts.actors import Actor
from brain.models import Echo, Fact, Source, State
from brain.recall.prompt import Effect, effects_on_prompt
from brain.recall.similar import Similar, similar_facts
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
    echoes: int  # other people who said the same

    @property
    def corrected(self) -> list[Similar]:
        """What the proposer meant it to replace, while that still stands."""
        meant = {old.fact.uuid for old in self.fact.source.corrects.all() if old.is_in_force}
        return [other for other in self.hints.similar if other.id in meant]


def hints_for(actor: Actor, **content: Any) -> Hints:
    """For a fact that an admin is about to add."""
    actor.require_admin()
    draft = accept_draft(**content)
    return _hints(actor, [draft], similar_facts(actor, [draft.text], under_review=True), [[]])[0]


def cards_for(actor: Actor, facts: Sequence[Fact]) -> list[Card]:
    """`facts` are rows of `proposals(actor)`. The number of queries does not depend on how many there are."""
    actor.require_admin()
    corrected = [_corrected_by(fact) for fact in facts]
    nearby = similar_facts(
        actor, [fact.text for fact in facts], under_review=True, own_ids=[fact.uuid for fact in facts]
    )
    similar = [
        [*meant, *(other for other in found if other.id not in {old.id for old in meant})]
        for fact, meant, found in zip(facts, corrected, nearby, strict=True)
    ]
    hints = _hints(actor, [fact.draft for fact in facts], similar, corrected)
    same = [
        [fact.uuid, *(o.id for o in found if o.relation == Relation.SAME and o.state == State.WAITING)]
        for fact, found in zip(facts, similar, strict=True)
    ]
    speakers = _speakers([id for ids in same for id in ids])
    return [
        Card(fact, own_hints, len(set().union(*(speakers[id] for id in ids)) - {fact.source.person_id, None}))
        for fact, own_hints, ids in zip(facts, hints, same, strict=True)
    ]


def _hints(
    actor: Actor, drafts: list[Draft], similar: list[list[Similar]], replaced: list[list[Similar]]
) -> list[Hints]:
    effects = effects_on_prompt(
        actor, [(draft, {old.id for old in olds}) for draft, olds in zip(drafts, replaced, strict=True)]
    )
    return [
        Hints(draft, found, _suggested_topic(draft, found), cautions_about(draft), effect)
        for draft, found, effect in zip(drafts, similar, effects, strict=True)
    ]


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


def _speakers(ids: list[Any]) -> dict[Any, set[Any]]:
    speakers = defaultdict(set)
    proposers, repeaters = (
        table.objects.filter(fact__uuid__in=ids).values_list("fact__uuid", "person") for table in (Source, Echo)
    )
    for id, person in proposers.union(repeaters):
        speakers[id].add(person)
    return speakers
