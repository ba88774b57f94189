"""Reads about a team: its people, agents, connections and invitations."""

from typing import Any
from uuid import UUID

from django.db.models import Max, Q, QuerySet
from django.db.models.functions import Lower, Now

from accounts.actors import Actor
from accounts.models import Agent, Connection, Invitation, Membership, Team, Usage
from foundation.refusals import NotFound


def members(actor: Actor) -> QuerySet[Membership]:
    return (
        Membership.objects.filter(team_id=actor.team_id)
        .select_related("person", "team")
        .order_by(Lower("person__name"), "person__email")
    )


def members_with_last_use(actor: Actor) -> QuerySet[Membership]:
    here = Q(person__usage__agent__team=actor.team_id)
    return members(actor).annotate(
        last_call_at=Max("person__usage__last_call_at", filter=here),
        last_recall_at=Max("person__usage__last_recall_at", filter=here),
    )


def agents_members(actor: Actor, agent_id: UUID) -> list[tuple[Membership, Usage | None]]:
    """Each member, with their use of the agent if they have ever called through it."""
    usage = {row.person_id: row for row in agent(actor, agent_id).usage.all()}
    return sorted(((each, usage.get(each.person_id)) for each in members(actor)), key=lambda pair: pair[1] is None)


def member(actor: Actor, membership_id: UUID) -> Membership:
    if found := members(actor).filter(id=membership_id).first():
        return found
    raise NotFound("member")


def own_membership(actor: Actor) -> Membership:
    return members(actor).get(person_id=actor.person_id)


def team_settings(actor: Actor) -> dict[str, Any]:
    actor.require_admin()
    return dict(Team.objects.values("name", "waiting_limit").get(id=actor.team_id))


def agents(actor: Actor) -> QuerySet[Agent]:
    return Agent.objects.filter(team_id=actor.team_id).order_by(Lower("name"))


def agents_with_last_use(actor: Actor) -> QuerySet[Agent]:
    return agents(actor).annotate(last_used_at=Max("usage__last_call_at"))


def agent(actor: Actor, agent_id: UUID) -> Agent:
    if found := agents(actor).filter(id=agent_id).first():
        return found
    raise NotFound("agent")


def connections(actor: Actor) -> QuerySet[Connection]:
    """One's own or, for an admin, the team's."""
    rows = Connection.objects.filter(membership__team_id=actor.team_id)
    if not actor.is_admin:
        rows = rows.filter(membership__person_id=actor.person_id)
    return rows.select_related("agent", "membership__person").order_by("-created_at")


def open_invitations(actor: Actor) -> QuerySet[Invitation]:
    actor.require_admin()
    return Invitation.objects.filter(team_id=actor.team_id, expires_at__gt=Now()).order_by("email")
