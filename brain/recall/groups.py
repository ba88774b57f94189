"""Reads about spaces: who is in a group, what is pinned, and what clearing would take."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Max, Q, QuerySet
from django.db.models.functions import Lower

from accounts.actors import Actor
from accounts.models import Scope
from brain.models import Fact, Seat, Space, State
from brain.recall.filters import known_facts_in
from brain.recall.spaces import SpaceState, access_of
from brain.text.fingerprints import text_hash


@dataclass(frozen=True)
class Contents:
    space: SpaceState
    facts: QuerySet[Fact]  # the known ones
    known: int
    pinned: int
    waiting: int
    past: int
    mark: str  # changes with any of them, so that a confirmation is of what was shown


def seats_in(actor: Actor, space: str) -> QuerySet[Seat]:
    seats = Seat.objects.filter(space=access_of(actor).named(space).key).select_related("membership__person")
    return seats.order_by("-is_reviewer", Lower("membership__person__name"), "membership__person__email")


def pinned_in(actor: Actor, space: str) -> list[Fact]:
    return list(known_facts_in((access_of(actor).named(space),)).filter(pinned=True).order_by("id"))


def contents_of(actor: Actor, space: str) -> Contents:
    actor.require_scope(Scope.ADMIN)
    found = access_of(actor).kept_space(space)
    is_known = Q(state=State.KNOWN)
    counts = Fact.objects.filter(space=found.key).aggregate(
        known=Count("id", filter=is_known),
        pins=Count("id", filter=is_known & Q(pinned=True)),
        waiting=Count("id", filter=Q(state=State.WAITING)),
        past=Count("id", filter=~is_known & ~Q(state=State.WAITING)),
        changed=Max("updated_at"),
    )
    known, pinned, waiting, past, _ = counts.values()
    return Contents(found, known_facts_in((found,)), known, pinned, waiting, past, text_hash(str(counts)))


def settings_of(actor: Actor, space: str) -> dict[str, Any]:
    """The choices made for the team or for one agent."""
    actor.require_admin()
    return Space.objects.get(id=access_of(actor).named(space).key).settings
