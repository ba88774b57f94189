"""Chats, what they were given, and what came from them. Admins see the team's; others, their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts import directory
from accounts.actors import Actor
from accounts.models import AuditEvent, Scope
from brain.models import Chat, Fact, Receipt, Version
from brain.recall.facts import known_facts
from brain.recall.proposals import kept_fact
from brain.recall.spaces import access_of, keys_of
from foundation.refusals import Invalid, NotFound


@dataclass(frozen=True)
class Given:
    receipt: Receipt
    text: str | None  # None where the actor may no longer see it
    still_holds: bool


@dataclass(frozen=True)
class Origin:
    name: str
    facts: QuerySet[Fact]


def chats(actor: Actor) -> QuerySet[Chat]:
    actor.require_scope(Scope.ADMIN)  # titles are not for agents
    own = Q() if actor.is_admin else Q(person=actor.person_id)
    return (
        Chat.objects.filter(own, team=actor.team_id).select_related("person", "agent").order_by("-last_call_at", "-id")
    )


def chat(actor: Actor, chat_id: UUID) -> Chat:
    if found := chats(actor).filter(uuid=chat_id).first():
        return found
    raise NotFound("chat")


def receipts_of_chat(actor: Actor, chat_id: UUID) -> QuerySet[Receipt]:
    found = chat(actor, chat_id)
    theirs = Q() if found.person_id == actor.person_id else Q(is_private=False)
    return found.receipts.filter(theirs).order_by("-given_at", "fact_uuid")


def receipts_of_fact(actor: Actor, fact_id: UUID) -> QuerySet[Receipt]:
    given = Receipt.objects.filter(fact_uuid=kept_fact(actor, fact_id).uuid)
    return given.select_related("chat__person", "chat__agent").order_by("-given_at")


def with_texts(actor: Actor, receipts: Sequence[Receipt]) -> list[Given]:
    """As the chat had them. A member sees only the wording that is still known."""
    access = access_of(actor)
    facts = Q(fact__space__in=keys_of(access.visible), fact__uuid__in=[each.fact_uuid for each in receipts])
    versions = {(each.fact.uuid, each.number): each for each in Version.objects.filter(facts).select_related("fact")}
    given = []
    for receipt in receipts:
        version = versions.get((receipt.fact_uuid, receipt.version))
        holds = bool(version and version.is_in_force)
        may_see = version and (holds or version.fact.space_id in keys_of(access.reviewed))
        given.append(Given(receipt, version.text if version and may_see else None, holds))
    return given


def origin(actor: Actor, **one: UUID) -> Origin:
    """The known facts that were proposed or added in one `chat`, by one `person` or through one `agent`."""
    actor.require_admin()
    if len(one) != 1:
        raise Invalid("body", "Name exactly one of: chat, person, agent.")
    ((kind, id),) = one.items()
    if kind == "chat":
        source = chat(actor, id)
        return Origin(f"the chat “{source}”", known_facts(actor).filter(source__chat=source))
    events = AuditEvent.objects.filter(team=actor.team_id, is_private=False, **one)
    if kind == "agent":
        name = directory.agent(actor, id).name
    elif event := events.select_related("person").first():  # they may have left the team since
        name = str(event.person)
    else:
        raise NotFound("person")
    brought = events.filter(action__in=["fact.proposed", "fact.added"]).values("subject")
    return Origin(name, known_facts(actor).filter(uuid__in=brought))
