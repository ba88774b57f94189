from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.utils import timezone

from accounts.actors import Actor
from accounts.models import Scope
from brain.actions.caps import require_free_slot
from brain.actions.changes import Writer, writing
from brain.actions.limits import namesake_of
from brain.actions.twins import Outcome, Twin, find_twin
from brain.models import Chat, Echo, Fact, Source, SpaceKind, State
from brain.models.sources import CHAT_TITLE_LIMIT, QUOTE_LIMIT
from brain.recall.facts import known_fact
from brain.recall.proposals import own_proposals
from brain.recall.similar import Similar, similar_facts
from brain.recall.spaces import access_of
from brain.text.chats import chat_key, is_named
from brain.text.drafts import accept_draft
from foundation.refusals import Conflict, Invalid, NotFound
from foundation.text.intake import Intake


@dataclass(frozen=True)
class Answer:
    """What a proposer may be told."""

    outcome: Outcome
    masked: Sequence[str]
    id: UUID | None = None
    reason: str = ""
    near_matches: Sequence[Similar] = ()
    is_personal: bool = False

    @property
    def detail(self) -> str:
        if self.is_personal and self.outcome == Outcome.PENDING:
            return "It is waiting for its person to confirm it on the memory page, and is not known yet."
        return self.outcome.label


def propose_fact(
    actor: Actor,
    *,
    space: str = "",
    chat: str | Chat = "",
    chat_title: str = "",
    quote: str = "",
    corrects: UUID | None = None,
    **content: Any,
) -> Answer:
    """A correction waits in the space of what it corrects. New steps for a known procedure correct that."""
    actor.require_scope(Scope.PROPOSE)
    access = access_of(actor)
    access.require_unpaused()
    draft, intake = replace(accept_draft(**content), pinned=False), Intake()
    chat_title = intake.line("chat_title", chat_title, limit=CHAT_TITLE_LIMIT)
    quote = intake.paragraphs("quote", quote, limit=QUOTE_LIMIT)
    masked = draft.masked + intake.masked
    target = access.by_key[known_fact(actor, corrects).space_id] if corrects and not space else access.named(space)
    (similar,) = similar_facts(access, target, [draft.text], under_review=False)  # before the lock: it runs the model
    with writing(actor) as writer:
        target, corrected = writer.access.named(target.handle), known_fact(actor, corrects) if corrects else None
        if corrected and corrected.space_id != target.key:
            raise Invalid("space", "A correction goes to the space of the fact that it corrects. Leave this out.")
        if corrected and corrected.kind != draft.kind:
            raise Invalid("kind", f"This corrects a {corrected.kind}, so give that as its kind.")
        if twin := find_twin(target.key, draft):
            return _answer_repeat(actor, twin, masked)
        chat_row = open_chat(writer, chat)
        require_free_slot(writer.team, chat_row)
        # A default chat stands for many conversations, so it keeps no title. Admins see a chat's title.
        if chat_row.is_named and chat_title and not target.is_personal:
            chat_row.title = chat_title
            chat_row.save(update_fields=["title"])
        (fact,) = writer.create(target, [draft], state=State.WAITING, action="fact.proposed")
        source = Source.objects.create(
            fact=fact,
            team=writer.team,
            person_id=actor.person_id,
            agent_id=actor.agent_id,
            chat=chat_row,
            chat_title=chat_title or ("" if target.kind == SpaceKind.GROUP else chat_row.title),  # reviewers see it
            quote=quote,
        )
        if corrected := corrected or namesake_of(fact):
            source.corrects.add(corrected.versions.get(number=corrected.version))
    return Answer(
        Outcome.PENDING,
        masked,
        fact.uuid,
        near_matches=[old for old in similar if old.is_near_match and old.id != (corrected and corrected.uuid)],
        is_personal=target.is_personal,
    )


def open_chat(writer: Writer, chat: str | Chat) -> Chat:
    """The actor's own, by their id for it."""
    actor = writer.actor
    key, named = (
        (chat_key(chat, actor.agent_id), is_named(chat)) if isinstance(chat, str) else (chat.key, chat.is_named)
    )
    return Chat.objects.update_or_create(
        team=writer.team,
        person_id=actor.person_id,
        key=key,
        defaults={"last_call_at": timezone.now()},
        create_defaults={"agent_id": actor.agent_id, "is_named": named},
    )[0]


def suggest_fact(actor: Actor, fact_id: UUID, *, space: str = "") -> Answer:
    """Proposes a copy of a known fact, such as a personal one, to the team or another space. Its past stays behind."""
    return propose_fact(actor, space=space, **known_fact(actor, fact_id).content)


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
