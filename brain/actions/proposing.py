from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.utils import timezone

from accounts.actors import Actor
from accounts.models import Scope
from brain.actions.caps import require_free_slot
from brain.actions.changes import writing
from brain.actions.twins import Outcome, Twin, find_twin
from brain.models import Chat, Echo, Fact, Source, State
from brain.models.sources import CHAT_TITLE_LIMIT, QUOTE_LIMIT
from brain.recall.facts import known_fact
from brain.recall.proposals import own_proposals
from brain.recall.similar import Similar, similar_facts
from brain.text.chats import chat_key, is_named
from brain.text.drafts import accept_draft
from foundation.refusals import Conflict, NotFound
from foundation.text.intake import Intake


@dataclass(frozen=True)
class Answer:
    """What a proposer may be told."""

    outcome: Outcome
    masked: Sequence[str]
    id: UUID | None = None
    reason: str = ""
    near_matches: Sequence[Similar] = ()


def propose_fact(
    actor: Actor, *, chat: str = "", chat_title: str = "", quote: str = "", corrects: UUID | None = None, **content: Any
) -> Answer:
    actor.require_scope(Scope.PROPOSE)
    draft, intake = accept_draft(**content), Intake()
    key = chat_key(chat, actor.agent_id)
    chat_title = intake.line("chat_title", chat_title, limit=CHAT_TITLE_LIMIT)
    quote = intake.paragraphs("quote", quote, limit=QUOTE_LIMIT)
    masked = draft.masked + intake.masked
    (similar,) = similar_facts(actor, [draft.text], under_review=False)  # before the lock: it runs the model
    with writing(actor) as writer:
        corrected = known_fact(actor, corrects) if corrects else None
        if twin := find_twin(writer.space, draft):
            return _answer_repeat(actor, twin, masked)
        chat_row, _ = Chat.objects.get_or_create(
            team=writer.team,
            person_id=actor.person_id,
            key=key,
            defaults={"agent_id": actor.agent_id, "is_named": is_named(chat)},
        )
        require_free_slot(writer, chat_row)
        # A default chat stands for many conversations, so it keeps no title from one to the next.
        if chat_row.is_named and chat_title:
            chat_row.title = chat_title
        chat_row.last_call_at = timezone.now()
        chat_row.save()
        (fact,) = writer.create([draft], state=State.WAITING, action="fact.proposed")
        source = Source.objects.create(
            fact=fact,
            team=writer.team,
            person_id=actor.person_id,
            agent_id=actor.agent_id,
            chat=chat_row,
            chat_title=chat_title or chat_row.title,
            quote=quote,
        )
        if corrected:
            source.corrects.add(corrected.versions.get(number=corrected.version))
    return Answer(
        Outcome.PENDING,
        masked,
        fact.uuid,
        near_matches=[old for old in similar if old.is_near_match and old.id != corrects],
    )


def withdraw_proposal(actor: Actor, proposal_id: UUID) -> Fact:
    own = own_proposals(actor)
    with writing(actor) as writer:
        fact = own.filter(uuid=proposal_id).first()
        if fact is None:
            raise NotFound("proposal")
        if fact.state != State.WAITING:
            raise Conflict(f"This is no longer waiting: it is {fact.state}.", code="stale_version")
        writer.change(fact, state=State.WITHDRAWN, action="fact.withdrawn")
    return fact


def _answer_repeat(actor: Actor, twin: Twin, masked: list[str]) -> Answer:
    own = None if twin.reworded else Source.objects.filter(fact=twin.fact, person=actor.person_id).first()
    if twin.outcome == Outcome.ALREADY_PENDING and not own:
        Echo.objects.get_or_create(team_id=actor.team_id, fact=twin.fact, person_id=actor.person_id)
    may_see = own or twin.outcome == Outcome.ALREADY_KNOWN
    reason = own.dismissal_reason if own and twin.outcome == Outcome.DISMISSED_BEFORE else ""
    return Answer(twin.outcome, masked, twin.fact.uuid if may_see else None, reason)
