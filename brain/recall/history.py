"""Who did what, and when. It names proposers and wording that was turned down, so it is for those who decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts import directory
from accounts.actors import Actor
from accounts.models import AuditEvent, Person
from brain.models import Fact, State, Version
from brain.recall.proposals import fact_under_review, facts_under_review
from brain.recall.spaces import access_of, visible_spaces
from foundation.refusals import Invalid

AUDIT_KINDS = {
    "fact": "Facts",
    "import": "Imports",
    "space": "Spaces and recall",
    "member": "Members and roles",
    "connection": "Tokens and connections",
    "invitation": "Invitations",
    "team": "Settings",
}
PAST_STATES = (State.FORGOTTEN, State.DISMISSED)


@dataclass(frozen=True)
class Change:
    event: AuditEvent
    version: Version
    before: Version | None  # where this change made a new version


@dataclass(frozen=True)
class Entry:
    event: AuditEvent
    about: str  # looked up on reading, so that what was erased stays so


def fact_history(actor: Actor, fact_id: UUID) -> list[Change]:
    """Oldest first."""
    versions = {version.number: version for version in fact_under_review(actor, fact_id).versions.all()}
    changes: list[Change] = []
    events = AuditEvent.objects.filter(team=actor.team_id, subject=fact_id).select_related("person", "agent")
    for event in events.order_by("id"):
        version = versions[event.context["version"]]
        is_new = changes and changes[-1].version != version
        changes.append(Change(event, version, changes[-1].version if is_new else None))
    return changes


def past_facts(actor: Actor, *, state: str, space: str = "") -> QuerySet[Fact]:
    facts = facts_under_review(actor)
    if space:
        facts = facts.filter(space=access_of(actor).reviewed_space(space).key)
    if state not in PAST_STATES:
        raise Invalid("state", f"Choose one of: {', '.join(PAST_STATES)}.")
    return facts.filter(state=state).order_by("-updated_at", "-id")


def audit_events(
    actor: Actor, *, kind: str = "", person: UUID | None = None, agent: UUID | None = None
) -> QuerySet[AuditEvent]:
    actor.require_admin()
    if kind and kind not in AUDIT_KINDS:
        raise Invalid("kind", f"Choose one of: {', '.join(AUDIT_KINDS)}.")
    wanted = Q(
        team=actor.team_id,
        is_private=False,
        **{name: id for name, id in {"person": person, "agent": agent}.items() if id},
    )
    if kind:
        wanted &= Q(action__startswith=f"{kind}.")
    return AuditEvent.objects.filter(wanted).select_related("person", "agent").order_by("-id")


def described(actor: Actor, events: Sequence[AuditEvent]) -> list[Entry]:
    subjects = [event.subject for event in events]
    versions = Version.objects.filter(fact__in=facts_under_review(actor).filter(uuid__in=subjects))
    texts = {(id, number): text for id, number, text in versions.values_list("fact__uuid", "number", "text")}
    names = {person.id: str(person) for person in Person.objects.filter(id__in=subjects)}
    names |= {space.id: space.name for space in visible_spaces(actor)}
    agents = {str(agent.id): agent.name for agent in directory.agents(actor)}

    def about(event: AuditEvent) -> str:
        if event.action.startswith("fact."):
            return texts.get((event.subject, event.context["version"]), "")
        parts = [
            names.get(event.subject),
            agents.get(event.context.get("agent")),
            *map(event.context.get, ("role", "scope")),
        ]
        return ", ".join(filter(None, parts))

    return [Entry(event, about(event)) for event in events]
