"""An admin's own changes to what is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from accounts.actors import Actor
from brain.actions.changes import Saved, writing
from brain.actions.twins import Outcome, find_twin, find_twins
from brain.actions.versions import Seen, facts_as_seen, in_topic_of, redraft, require_as_seen
from brain.models import State
from brain.recall.proposals import fact_under_review
from brain.text.drafts import Draft, accept_draft
from foundation.refusals import Invalid

MOST_IN_BULK = 1000


@dataclass(frozen=True)
class BulkResult:
    outcome: Outcome
    id: UUID | None = None
    masked: Sequence[str] = ()
    error: Invalid | None = None


def add_fact(actor: Actor, *, replaces: Sequence[Seen] = (), **content: Any) -> Saved:
    """Approves a waiting twin or brings back one that was put away, but only with what the admin typed."""
    actor.require_admin()
    draft = accept_draft(**content)
    with writing(actor) as writer:
        replaced = facts_as_seen(actor, replaces)
        draft = in_topic_of(replaced, draft)
        twin = find_twin(writer.space, draft)
        if twin is None or twin.reworded:
            (fact,) = writer.create([draft], state=State.KNOWN, action="fact.added")
        elif twin.fact.state == State.KNOWN:
            raise twin.refusal()
        else:
            fact = twin.fact
            action = "fact.approved" if fact.state == State.WAITING else "fact.brought_back"
            writer.change(fact, state=State.KNOWN, action=action, draft=draft)
        writer.retire(replaced, replaced_by=fact)
    return Saved(fact, draft.masked)


def add_facts(actor: Actor, entries: Sequence[dict[str, Any] | Invalid]) -> list[BulkResult]:
    """A result for each entry, in order. Nobody looked at them one by one, so none brings a fact back."""
    actor.require_admin()
    require_bulk_size(entries)
    checked = [_check(entry) for entry in entries]
    drafts = [draft for draft in checked if isinstance(draft, Draft)]
    with writing(actor) as writer:
        twins = find_twins(writer.space, drafts)
        new: dict[str, Draft] = {}
        for draft in drafts:
            if draft.fingerprint not in twins:
                new.setdefault(draft.fingerprint, draft)
        facts = writer.create(list(new.values()), state=State.KNOWN, action="fact.added")
    added = dict(zip(new, facts, strict=True))

    def result(draft: Draft | Invalid) -> BulkResult:
        if isinstance(draft, Invalid):
            return BulkResult(Outcome.INVALID, error=draft)
        if twin := twins.get(draft.fingerprint):
            return BulkResult(twin.outcome, twin.fact.uuid, draft.masked)
        outcome = Outcome.ADDED if new[draft.fingerprint] is draft else Outcome.ALREADY_KNOWN
        return BulkResult(outcome, added[draft.fingerprint].uuid, draft.masked)

    return [result(draft) for draft in checked]


def require_bulk_size(entries: Sequence[object]) -> None:
    if len(entries) > MOST_IN_BULK:
        raise Invalid("facts", f"There are {len(entries):,}; send {MOST_IN_BULK:,} at most in one call.")


def edit_fact(actor: Actor, fact_id: UUID, *, version: int, **edits: Any) -> Saved:
    actor.require_admin()
    with writing(actor) as writer:
        fact = fact_under_review(actor, fact_id)
        require_as_seen(fact, state=State.KNOWN, version=version)
        draft = redraft(fact, edits)
        if draft != fact.draft:
            writer.change(fact, state=State.KNOWN, action="fact.edited", draft=draft)
    return Saved(fact, draft.masked)


def _check(entry: dict[str, Any] | Invalid) -> Draft | Invalid:
    try:
        return entry if isinstance(entry, Invalid) else accept_draft(**entry)
    except Invalid as error:
        return error
