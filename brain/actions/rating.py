"""Reports that a fact is helpful or outdated, and the rulings that settle them."""

from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.actors import Actor
from accounts.models import Scope
from brain.actions.changes import Saved, writing
from brain.actions.proposing import Answer, propose_fact
from brain.actions.standing import freshen, rejudge
from brain.actions.versions import require_as_seen
from brain.models import Fact, State
from brain.models.reports import NOTE_LIMIT
from brain.recall.facts import known_fact
from brain.recall.proposals import kept_fact
from brain.recall.spaces import access_of, keys_of
from brain.text.drafts import Kind
from brain.text.ratings import Rating
from foundation.refusals import Conflict, Invalid
from foundation.text.intake import Intake


@dataclass(frozen=True)
class Rated:
    fact: Fact
    masked: list[str]
    correction: Answer | Conflict | None  # the report stands even if no slot was free for it

    @property
    def fate_of_correction(self) -> str:
        if isinstance(self.correction, Conflict):
            return f"Your report is saved, but not its correction. {self.correction.message.partition('. ')[0]}."
        return f"As for your correction: {self.correction.detail}" if self.correction else ""


@transaction.atomic
def rate_fact(
    actor: Actor,
    fact_id: UUID,
    *,
    rating: str,
    note: str = "",
    correction: str = "",
    chat: str = "",
    version: int | None = None,
) -> Rated:
    """From someone who keeps the space, Outdated is a ruling. A correction is a proposal, under the caps."""
    actor.require_scope(Scope.PROPOSE)
    if rating not in Rating.values:
        raise Invalid("rating", f"Choose one of: {', '.join(Rating.values)}.")
    intake, is_helpful = Intake(), rating == Rating.HELPFUL
    note = intake.line("note", note, limit=NOTE_LIMIT)
    access_of(actor).require_unpaused()
    answer = _propose_correction(actor, fact_id, correction, chat, note) if correction.strip() else None
    with writing(actor) as writer:
        fact = known_fact(actor, fact_id)
        require_as_seen(fact, version=fact.version if version is None else version)
        is_ruling = not is_helpful and fact.space_id in keys_of(writer.access.kept)
        reporter = {"person_id": actor.person_id, "agent_id": actor.agent_id}
        own = fact.reports.filter(is_open=True, **reporter)
        own.filter(is_helpful=is_helpful, note=note).delete()  # saying the same again only renews it
        (fact.reports if is_ruling else own).update(is_open=False)
        fact.reports.create(
            team=writer.team,
            on_page=actor.agent_id is None,
            is_helpful=is_helpful,
            is_ruling=is_ruling,
            note=note,
            **reporter,
        )
        if is_helpful:
            freshen(fact)
        elif is_ruling:
            writer.record([fact], "fact.ruled_a_dead_end")
        rejudge(fact)
        writer.revise(fact.space_id)
    return Rated(
        fact,
        [*intake.masked, *(["correction"] if isinstance(answer, Answer) and "text" in answer.masked else [])],
        answer,
    )


def confirm_fact(actor: Actor, fact_id: UUID, *, version: int) -> Saved:
    """Rules that it still holds: the reports against it are settled, a due review is done, and it is fresh again."""
    with writing(actor) as writer:
        fact = kept_fact(actor, fact_id)
        require_as_seen(fact, state=State.KNOWN, version=version)
        is_due = fact.review_at and fact.review_at <= timezone.now()
        draft = replace(fact.draft, review_at=None) if is_due else fact.draft
        writer.change(fact, state=State.KNOWN, action="fact.confirmed", draft=draft)
        fact.reports.filter(is_helpful=False).update(is_open=False)
        freshen(fact)
        rejudge(fact)
    return Saved(fact, [])


def _propose_correction(actor: Actor, fact_id: UUID, correction: str, chat: str, note: str) -> Answer | Conflict:
    fact = known_fact(actor, fact_id)
    field = "details" if fact.kind == Kind.PROCEDURE else "text"
    passed = {name: None for name in ("ends_at", "review_at") if (at := getattr(fact, name)) and at <= timezone.now()}
    content: dict[str, Any] = fact.content | passed | {field: correction}
    try:
        return propose_fact(actor, corrects=fact_id, chat=chat, quote=note, **content)
    except Conflict as refusal:
        return refusal
    except Invalid as refusal:
        raise Invalid("correction" if refusal.field == field else refusal.field, refusal.cause) from None
