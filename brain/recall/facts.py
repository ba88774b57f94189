"""Reads of known facts."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Min, QuerySet

from accounts.actors import Actor
from brain.models import Fact, State
from brain.recall.spaces import Spaces, keys_of, visible_spaces
from brain.text.drafts import accept_topic_key
from foundation.refusals import NotFound

MOST_TOPICS = 200


class Topic(NamedTuple):
    name: str
    facts: int


@dataclass(frozen=True)
class Shelf:
    """A stretch of the facts in topic order, newest first within a topic."""

    facts: list[Fact]
    has_more: bool


def known_facts_in(spaces: Spaces) -> QuerySet[Fact]:
    return Fact.objects.filter(space__in=keys_of(spaces), state=State.KNOWN).defer("terms")


def known_facts(actor: Actor, *, topic: str = "") -> QuerySet[Fact]:
    facts = known_facts_in(visible_spaces(actor))
    topic_key = accept_topic_key(topic)
    return facts.filter(topic_key=topic_key) if topic_key else facts


def known_fact(actor: Actor, fact_id: UUID) -> Fact:
    if fact := known_facts(actor).filter(uuid=fact_id).first():
        return fact
    raise NotFound("fact")


def shelf(actor: Actor, *, topic: str = "", after: UUID | None = None, size: int) -> Shelf:
    """Continues from a fact and not from an offset, so the last stretch costs what the first does."""
    facts = known_facts(actor, topic=topic).order_by("topic_key", "-id")
    # The fact to continue from may have been forgotten since it was shown.
    last = after and Fact.objects.filter(space__in=keys_of(visible_spaces(actor)), uuid=after).first()
    if last:
        rows = list(facts.filter(topic_key=last.topic_key, id__lt=last.id)[: size + 1])
        rows += facts.filter(topic_key__gt=last.topic_key)[: size + 1 - len(rows)]
    else:
        rows = list(facts[: size + 1])
    return Shelf(rows[:size], has_more=len(rows) > size)


def topics(actor: Actor) -> tuple[Topic, ...]:
    """The topics in use, largest first."""
    return _topics(visible_spaces(actor))


@lru_cache(maxsize=256)
def _topics(spaces: Spaces) -> tuple[Topic, ...]:
    counted = known_facts_in(spaces).values("topic_key").annotate(name=Min("topic"), facts=Count("*"))
    largest = counted.order_by("-facts", "topic_key")[:MOST_TOPICS]
    return tuple(Topic(row["name"], row["facts"]) for row in largest)
