"""Reads of proposals, which are for those who decide them and for their proposers."""

from uuid import UUID

from django.db.models import QuerySet

from accounts.actors import ONLY_ADMINS, Actor
from accounts.models import Scope
from brain.models import Fact, State
from brain.recall.spaces import access_of, keys_of
from brain.text.chats import chat_key
from brain.text.drafts import accept_topic_key
from foundation.refusals import Forbidden, NotFound
from foundation.sql import fetch_prepared

_FATES = """
    SELECT fact.uuid, fact.state, CASE WHEN fact.state = 'dismissed' THEN source.dismissal_reason ELSE '' END
    FROM brain_chat chat
    JOIN brain_source source ON source.chat_id = chat.id
    JOIN brain_fact fact ON fact.id = source.fact_id
    WHERE chat.team_id = %s AND chat.person_id = %s AND chat.key = %s
    ORDER BY source.fact_id DESC LIMIT 20
"""


def facts_under_review(actor: Actor) -> QuerySet[Fact]:
    """Facts in every state, in the spaces whose proposals the actor decides."""
    actor.require_scope(Scope.ADMIN)
    return Fact.objects.filter(space__in=keys_of(access_of(actor).reviewed))


def fact_under_review(actor: Actor, fact_id: UUID) -> Fact:
    return _one(actor, facts_under_review(actor), fact_id, "fact")


def kept_fact(actor: Actor, fact_id: UUID) -> Fact:
    """A fact in any state that the actor may change."""
    actor.require_scope(Scope.ADMIN)
    return _one(actor, Fact.objects.filter(space__in=keys_of(access_of(actor).kept)), fact_id, "fact")


def proposals(actor: Actor) -> QuerySet[Fact]:
    """Everything that was ever proposed, with where it came from."""
    proposed = facts_under_review(actor).filter(source__isnull=False)
    return proposed.select_related("source__person", "source__agent", "source__chat", "source__batch").prefetch_related(
        "source__corrects__fact", "source__grounds__fact"
    )


def waiting_proposals(
    actor: Actor,
    *,
    person: UUID | None = None,
    agent: UUID | None = None,
    topic: str = "",
    space: str = "",
    batch: UUID | None = None,
) -> QuerySet[Fact]:
    waiting = proposals(actor).filter(state=State.WAITING).order_by("id")
    wanted = {
        "source__person": person,
        "source__agent": agent,
        "source__batch__uuid": batch,
        "topic_key": accept_topic_key(topic),
        "space": space and access_of(actor).reviewed_space(space).key,
    }
    return waiting.filter(**{name: value for name, value in wanted.items() if value})


def proposal(actor: Actor, proposal_id: UUID) -> Fact:
    return _one(actor, proposals(actor), proposal_id, "proposal")


def fates_in_chat(actor: Actor, chat: str) -> list[tuple[UUID, str, str]]:
    """The id, the state and any reason for dismissal of the chat's latest proposals. Their words stay out of it."""
    return fetch_prepared(_FATES, [actor.team_id, actor.person_id, chat_key(chat, actor.agent_id)])


def own_proposals(actor: Actor, *, chat: str | None = None) -> QuerySet[Fact]:
    """What the actor's person proposed, in every state; with `chat`, in that chat alone."""
    actor.require_scope(Scope.PROPOSE)
    own = Fact.objects.filter(source__team=actor.team_id, source__person=actor.person_id, source__batch=None)
    if chat is not None:
        own = own.filter(source__chat__key=chat_key(chat, actor.agent_id))
    return own.select_related("source").prefetch_related("versions").order_by("-id")


def _one(actor: Actor, facts: QuerySet[Fact], id: UUID, noun: str) -> Fact:
    """A member is told the same of every id that is not theirs to decide, whether or not it exists."""
    if fact := facts.filter(uuid=id).first():
        return fact
    raise NotFound(noun) if actor.is_admin else Forbidden(ONLY_ADMINS)
