"""Deleting a person, a team or an agent. Each has a preview, in the words of docs/signing-in.md."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet, Value

from accounts import directory
from accounts.actions.leaving import NOBODY, end_connections, remove_traces
from accounts.actions.teams import is_last_owner
from accounts.actors import Actor, team_transaction
from accounts.models import Agent, AuditEvent, Connection, Person, Team
from brain.actions.changes import writing
from brain.actions.spaces import clear_space
from brain.alerts.sending import take_back_unsent
from brain.models import Chat, Fact, Import, Receipt, Report, Source, Space, State, Use, VectorJob
from brain.recall.groups import contents_of
from foundation.purging import purge
from foundation.refusals import Conflict, Forbidden, Invalid

Lines = dict[str, int | None]  # each with its count, unless that is private or would tell little


@dataclass(frozen=True)
class Preview:
    name: str
    goes: Lines
    stays: Lines
    obstacle: str = ""
    mark: str = ""

    @property
    def parts(self) -> list[tuple[str, Lines]]:
        return [("What goes", self.goes), ("What stays", self.stays)]


def preview_person(person: Person) -> Preview:
    """For the person themselves, or the operator."""
    if person.is_demo:
        raise Forbidden("The demo's accounts go with the demo.")
    approved = Fact.objects.filter(versions__number=1, versions__author=person, space__person=None, state=State.KNOWN)
    owned = ", ".join(each.team.name for each in person.memberships.order_by("team__name") if is_last_owner(each))
    goes: Lines = {
        "The account: name, address, password, second factor, single sign-on and sessions": None,
        "Places in teams, and in their groups": person.memberships.count(),
        "API tokens and connections": Connection.objects.filter(membership__person=person).count(),
        "Personal spaces, with all that they hold": None,
        "Waiting and withdrawn proposals": _undecided(person).count(),
        "Chats, captures, quoted words, notes on ratings, and private or unconfirmed imports": None,
        "Invitations and unsent mail, to or from the person": None,
    }
    stays: Lines = {
        "Approved facts, unnamed": approved.count(),
        "Versions, decisions, ratings, shared imports and the audit log, unnamed": None,
        "A name that is written in a fact's own text": None,
        "In a team that removed the person, hashes that keep them from rejoining by domain": None,
    }
    obstacle = owned and f"This is the only owner of {owned}. Make someone else an owner, or delete the team, first."
    return Preview(person.email, goes, stays, obstacle)


@transaction.atomic
def delete_person(person: Person, *, typed: str) -> None:
    _require_typed(typed.lower(), person.email)
    # In key order, so that two deletions can't deadlock. A team that they left may still hold their words.
    teams = Q(id__in=person.memberships.values("team")) | Q(id__in=Source.objects.filter(person=person).values("team"))
    team_ids = list(
        Team.objects.filter(teams).order_by("id").select_for_update(no_key=True).values_list("id", flat=True)
    )
    end_connections(Connection.objects.filter(membership__person=person))
    account = Person.objects.filter(id=person.id)
    _lock(person.memberships.all(), _chats(person=person), account)
    if obstacle := preview_person(person).obstacle:
        raise Conflict(obstacle, code="last_owner")
    _purge_spaces(Space.objects.filter(person=person))
    for team_id in team_ids:
        with writing(Actor.system(team_id)) as writer:
            writer.erase(list(_undecided(person).filter(team=team_id)))
            take_back_unsent(team_id)  # an alert names its proposers
            if person.memberships.filter(team=team_id).exists():
                writer.actor.event("member.account_deleted", NOBODY).save()
    unconfirmed = Q(state__in=[Import.State.CHECKING, Import.State.PREVIEW])
    purge(Import.objects.filter(unconfirmed | Q(is_private=True), person=person))
    Source.objects.filter(person=person).update(quote="", chat_title="")
    Report.objects.filter(person=person).update(note="")
    remove_traces(person)
    purge(account)


def preview_team(actor: Actor) -> Preview:
    _require_owner_or_operator(actor)
    shared = Fact.objects.filter(team=actor.team_id, space__person=None)
    goes: Lines = {
        "Known facts": shared.filter(state=State.KNOWN).count(),
        "Proposals, and forgotten and dismissed facts": shared.exclude(state=State.KNOWN).count(),
        "Every member's personal space in the team": None,
        "Versions, sources, ratings, chats, captures, imports, gaps and the audit log": None,
        "Agents": directory.agents(actor).count(),
        "API tokens and connections": Connection.objects.filter(membership__team=actor.team_id).count(),
        "Roles, groups, invitations, settings and unsent mail": None,
    }
    stays: Lines = {"Its people's accounts, and their other teams": None}
    return Preview(Team.objects.get(id=actor.team_id).name, goes, stays)


def delete_team(actor: Actor, *, typed: str) -> None:
    _require_owner_or_operator(actor)
    # Committed first, so that its agents are refused at once and don't queue behind the long transaction.
    with team_transaction(actor) as team:
        _require_typed(typed, team.name)
        end_connections(Connection.objects.filter(membership__team=team))
    with team_transaction(actor):
        row = Team.objects.filter(id=team.id)
        _lock(team.memberships.all(), _chats(team=team), team.invitations.all(), team.agents.all(), row)
        _purge_spaces(Space.objects.filter(team=team))
        AuditEvent.objects.filter(team=team).delete()  # before the agents, or each row would first be rewritten
        purge(row)
        # No constraint holds these, and they are written without the team's lock.
        Receipt.objects.filter(team=team).delete()
        Use.objects.filter(team=team).delete()
        if team.is_demo:
            purge(Person.objects.filter(is_demo=True))


def delete_demo(actor: Actor) -> None:
    """Any of its admins may, with one click."""
    actor.require_admin()
    if not (team := Team.objects.filter(id=actor.team_id, is_demo=True).first()):
        raise Forbidden("This team is not the demo.")
    delete_team(Actor.system(team.id), typed=team.name)


def preview_agent(actor: Actor, agent_id: UUID) -> Preview:
    actor.require_admin()
    agent = directory.agent(actor, agent_id)
    contents = contents_of(actor, str(agent.space.uuid))
    goes: Lines = {
        "Everyone's API tokens and connections for it": agent.connections.count(),
        "Known facts in its space": contents.known,
        "Proposals, and forgotten and dismissed facts, in its space": contents.waiting + contents.past,
        "Its page, its recall settings and the record of who used it": None,
    }
    stays: Lines = {
        "What it proposed to other spaces, approved or waiting": None,
        "Chats, ratings and the audit log, without its name": None,
    }
    return Preview(agent.name, goes, stays, mark=contents.mark)


def delete_agent(actor: Actor, agent_id: UUID, *, mark: str) -> None:
    actor.require_admin()
    agent = directory.agent(actor, agent_id)
    clear_space(actor, str(agent.space.uuid), mark=mark, erase=True)
    with writing(actor):
        if Fact.objects.filter(space=agent.space).exists():
            raise Conflict("Something came into its space while that was cleared. Look again.", code="stale_version")
        end_connections(agent.connections.all())
        row = Agent.objects.filter(id=agent_id)
        _lock(_chats(agent=agent), row)
        purge(row)
        actor.event("team.agent_deleted", agent_id).save()


def _undecided(person: Person) -> QuerySet[Fact]:
    """A batch that waits is the team's to review, as it is when its importer is removed."""
    proposed = Fact.objects.filter(source__person=person, source__batch=None, space__person=None)
    return proposed.filter(state__in=[State.WAITING, State.WITHDRAWN])


def _lock(*in_order: QuerySet[Any]) -> None:
    """Keeps out new rows that refer to these, which receipts, usage and joining write without the team's lock.

    Such a writer holds its chat or its invitation while it waits to refer to the rest, so those come first.
    Receipts pass over a membership that is locked.
    """
    for rows in in_order:
        list(rows.select_for_update().values_list(Value(1)))


def _chats(**of: Any) -> QuerySet[Chat]:
    """In the order in which the notebook locks them."""
    return Chat.objects.filter(**of).order_by("team", "person", "key")


def _purge_spaces(spaces: QuerySet[Space]) -> None:
    # The jobs first: a worker stores a vector only while its job is there.
    purge(VectorJob.objects.filter(space__in=spaces))
    purge(spaces)


def _require_owner_or_operator(actor: Actor) -> None:
    if not actor.is_system:
        actor.require_owner()


def _require_typed(typed: str, name: str) -> None:
    if typed.strip() != name:
        raise Invalid("typed", f"Type “{name}” to confirm.")
