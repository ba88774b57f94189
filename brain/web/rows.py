"""A fact as the pages list it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone

from accounts.actors import Actor
from brain.models import Fact, Use
from brain.recall.candidates import Candidate
from brain.recall.facts import uses_of
from brain.recall.prompt import make_prompt
from brain.recall.reports import placing_of
from brain.recall.search import Hit
from brain.recall.spaces import SpaceState, access_of
from brain.text.ratings import Tier, Verdict


class Row(NamedTuple):
    fact: Fact | Candidate
    hit: Hit | None
    space: SpaceState
    tier: Tier
    warning: str
    verdict: Verdict | None
    use: Use | None
    has_ended: bool
    is_left_out: bool
    is_kept: bool


def rows_for(actor: Actor, found: Sequence[Fact | Hit]) -> list[Row]:
    access, now = access_of(actor), timezone.now()
    facts = [each.fact if isinstance(each, Hit) else each for each in found]
    uses, in_prompt = uses_of(facts), set(make_prompt(access).prompt.facts)
    rows = []
    for fact, each in zip(facts, found, strict=True):
        if fact.space_id not in access.by_key:  # the actor left its group a moment ago
            continue
        placing = placing_of(access, fact, now)
        rows.append(
            Row(
                fact,
                each if isinstance(each, Hit) else None,
                *placing,
                verdict=Verdict(fact.verdict) if fact.verdict else None,
                use=uses.get(fact.id),
                has_ended=bool(fact.ends_at and fact.ends_at <= now),
                is_left_out=placing.space in access.drawn and fact.uuid not in in_prompt,
                is_kept=placing.space in access.kept,
            )
        )
    return rows
