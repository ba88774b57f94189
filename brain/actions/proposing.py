from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from accounts.actors import Actor
from accounts.models import Scope
from brain.actions.caps import require_free_slot
from brain.actions.changes import writing
from brain.actions.twins import Outcome, Twin, find_twin
from brain.models import Chat, Fact, Source, State
from brain.models.sources import CHAT_TITLE_LIMIT, QUOTE_LIMIT
from brain.recall.facts import known_fact
from brain.recall.proposals import own_proposals
from brain.text.chats import chat_key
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


def propose_fact(
    actor: Actor, *, chat: str = "", chat_title: str = "", quote: str = "", corrects: UUID | None = None, **content: Any
) -> Answer:
    actor.require_scope(Scope.PROPOSE)
    draft, intake = accept_draft(**content), Intake()
    key = chat_key(chat, actor.agent_id)
    chat_title = intake.line("chat_title", chat_title, limit=CHAT_TITLE_LIMIT)
    quote = intake.paragraphs("quote", quote, limit=QUOTE_LIMIT)
    masked = draft.masked + intake.masked
    with writing(actor) as writer:
        corrected = known_fact(actor, corrects) if corrects else None
        if twin := find_twin(writer.space, draft):
            return _answer_repeat(actor, twin, masked)
        chat_row, _ = Chat.objects.get_or_create(team=writer.team, person_id=actor.person_id, key=key)
        require_free_slot(writer, chat_row)
        # A default chat stands for many conversations, so it keeps no title from one to the next.
        if chat and chat_title:
            chat_row.title = chat_title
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
    return Answer(Outcome.PENDING, masked, fact.uuid)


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
    may_see = own or twin.outcome == Outcome.ALREADY_KNOWN
    reason = own.dismissal_reason if own and twin.outcome == Outcome.DISMISSED_BEFORE else ""
    return Answer(twin.outcome, masked, twin.fact.uuid if may_see else None, reason)
