"""Why each fact is in an agent's prompt, or out of it."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from uuid import UUID

from django.db import models
from django.db.models import QuerySet

from accounts import directory
from accounts.actors import Actor
from brain.models import Fact
from brain.recall.filters import known_facts_in
from brain.recall.prompt import Made, Why, make_prompt
from brain.recall.spaces import Access, access_of, keys_of
from brain.recall.stock import is_in_force
from brain.text.drafts import STAND_INS
from brain.text.ratings import Tier


class WhyNot(models.TextChoices):
    PAUSED = "paused", "Memory is paused."
    OTHER_SPACE = "other_space", "It is for a group that you are not in, or for another agent."
    DEAD_END = "dead_end", "It is a dead end."
    ENDED = "ended", "Its end date has passed."
    NOT_NEEDED = "not_needed", "It goes in only when the facts that it stands in for don't fit."
    NOT_RELEVANT = "not_relevant", "Only relevant facts go in, and it is not among them."
    FADED = "faded", "It has faded, so it is last in line, and the prompt is full."
    NO_ROOM = "no_room", "The prompt is full. A query that makes it relevant brings it in."


class Reason(NamedTuple):
    fact: Fact
    why: Why | WhyNot


@dataclass(frozen=True)
class Explanation:
    access: Access
    made: Made
    has_query: bool

    @property
    def inside(self) -> list[Reason]:
        """In the order in which they got in."""
        facts = known_facts_in(self.made.view.spaces).in_bulk([fact.key for fact in self.made.prompt.chosen])
        return [Reason(facts.pop(fact.key), why) for why, line in self.made.line for fact in line if fact.key in facts]

    @property
    def outside(self) -> QuerySet[Fact]:
        inside = [fact.key for fact in self.made.prompt.chosen]
        return known_facts_in(self.access.visible, self.made.view.only).exclude(id__in=inside).order_by("-id")

    def why_not(self, fact: Fact) -> Reason:
        view = self.made.view
        is_selective = view.recall.relevant or (view.recall.min_relevance and self.has_query)
        waited = any(each.key == fact.id for _, line in self.made.line for each in line)
        causes = {
            WhyNot.PAUSED: self.made.is_paused,
            WhyNot.OTHER_SPACE: fact.space_id not in keys_of(view.spaces),
            WhyNot.DEAD_END: fact.dead_since,
            WhyNot.ENDED: not is_in_force(fact, view.moment),
            WhyNot.NOT_RELEVANT: is_selective and not waited,
            WhyNot.NOT_NEEDED: fact.kind in STAND_INS and not waited,
            WhyNot.FADED: view.tier_of(fact) == Tier.FADED,
        }
        return Reason(fact, next((why for why, holds in causes.items() if holds), WhyNot.NO_ROOM))


def explain_prompt(actor: Actor, *, agent_id: UUID | None = None, query: str = "", **asked: Any) -> Explanation:
    """As the agent gets it in the actor's own chats. A person at a browser could connect it, and so may look."""
    if agent_id and agent_id != actor.agent_id:
        if actor.agent_id:
            actor.require_admin()
        actor = replace(actor, agent_id=directory.agent(actor, agent_id).id)
    access = access_of(actor)
    return Explanation(access, make_prompt(access, query=query, **asked), bool(query.strip()))
