"""Reads of ratings, and of the facts that need a ruling."""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Case, F, Prefetch, Q, QuerySet, Value, When
from django.utils import timezone

from accounts.actors import Actor
from accounts.models import Scope
from brain.models import Fact, Report
from brain.recall.candidates import Candidate
from brain.recall.facts import known_fact
from brain.recall.filters import known_facts_in
from brain.recall.spaces import Access, SpaceState, access_of, keys_of
from brain.recall.stock import is_in_force
from brain.text.ratings import DOUBTED, Tier, tier_of
from foundation.refusals import NotFound


class Placing(NamedTuple):
    """Where a fact stands, as every door shows it."""

    space: SpaceState
    tier: Tier
    warning: str  # for an agent that finds or fetches it


def placing_of(access: Access, fact: Fact | Candidate, now: datetime) -> Placing:
    if fact.space_id not in access.by_key:  # it was deleted, or the caller shut out, since the fact was read
        raise NotFound("fact")
    return Placing(access.by_key[fact.space_id], tier_of(fact, now, access.fade_days), warning_about(fact, now))


def warning_about(fact: Fact | Candidate, now: datetime) -> str:
    if fact.dead_since:
        return "People have marked this as a dead end. Don't rely on it."
    if not is_in_force(fact, now):
        return f"This ended on {fact.ends_at:%Y-%m-%d}."
    return (
        "This is contested, since someone reported it as outdated. Check it before relying on it."
        if fact.verdict in DOUBTED
        else ""
    )


def needing_a_ruling(now: datetime) -> Q:
    return Q(reported_at__isnull=False) | Q(review_at__lte=now)


def facts_to_check(actor: Actor, *, space: str = "") -> QuerySet[Fact]:
    """Reported as outdated, or due for review."""
    actor.require_scope(Scope.ADMIN)
    against = Report.objects.filter(is_open=True, is_helpful=False).select_related("person", "agent").order_by("-id")
    access = access_of(actor)
    due = known_facts_in((access.kept_space(space),) if space else access.kept).filter(needing_a_ruling(timezone.now()))
    return due.prefetch_related(Prefetch("reports", against, to_attr="objections")).order_by("id")


def reports_on(actor: Actor, fact_id: UUID) -> QuerySet[Report]:
    """Newest first. Nobody approved a note, so `shown_note` has it only for its writer and the space's reviewers."""
    actor.require_scope(Scope.ADMIN)
    fact = known_fact(actor, fact_id)
    reviews = fact.space_id in keys_of(access_of(actor).reviewed)
    shown = F("note") if reviews else Case(When(person=actor.person_id, then="note"), default=Value(""))
    return fact.reports.annotate(shown_note=shown).select_related("person", "agent").order_by("-id")
