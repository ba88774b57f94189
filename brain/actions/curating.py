"""Changes to what is known by those who keep a space: admins, and each person in their own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from accounts.actors import Actor
from accounts.models import Scope
from brain.actions.changes import Saved, Writer, writing
from brain.actions.placing import make_known, put
from brain.actions.twins import Outcome, Twin, find_twins
from brain.actions.versions import Seen, facts_as_seen, in_place_of, redraft, require_as_seen
from brain.models import Fact, State
from brain.recall.proposals import kept_fact
from brain.recall.spaces import SpaceState, access_of
from brain.text.drafts import Draft, Kind, accept_draft
from foundation.refusals import Conflict, Invalid, Refusal

MOST_IN_BULK = 1000


@dataclass(frozen=True)
class BulkResult:
    outcome: Outcome
    fact: Fact | None = None
    masked: Sequence[str] = ()
    error: Refusal | None = None


def add_fact(actor: Actor, *, space: str = "", replaces: Sequence[Seen] = (), **content: Any) -> Saved:
    actor.require_scope(Scope.ADMIN)
    with writing(actor) as writer:
        target, draft = writer.access.kept_space(space), accept_draft(**content)
        replaced = facts_as_seen(actor, replaces, within=[target.key])
        fact = put(writer, target, in_place_of(replaced, draft, chosen=content.keys() - {"topic"}))
        writer.retire(replaced, replaced_by=fact)
    return Saved(fact, draft.masked)


def add_facts(actor: Actor, entries: Sequence[dict[str, Any] | Invalid], *, space: str = "") -> list[BulkResult]:
    """A result for each entry, in order. An entry may name a space of its own."""
    actor.require_scope(Scope.ADMIN)
    require_bulk_size(entries)
    access = access_of(actor)
    default = access.kept_space(space)
    results: dict[int, BulkResult] = {}
    by_space: dict[str, dict[int, Draft]] = {}
    for position, entry in enumerate(entries):
        try:
            if isinstance(entry, Invalid):
                raise entry
            target = access.kept_space(name) if (name := entry.get("space")) else default
            draft = accept_draft(**{field: value for field, value in entry.items() if field != "space"})
            by_space.setdefault(target.handle, {})[position] = draft
        except Refusal as refusal:
            results[position] = BulkResult(Outcome.INVALID, error=refusal)
    with writing(actor) as writer:
        for handle, drafts in by_space.items():
            added = add_drafts(writer, writer.access.kept_space(handle), list(drafts.values()))
            results.update(zip(drafts, added, strict=True))
    return [results[position] for position in range(len(entries))]


def add_drafts(
    writer: Writer, space: SpaceState, drafts: Sequence[Draft], *, state: State = State.KNOWN
) -> list[BulkResult]:
    """Nobody looked at them one by one, so none brings a fact back, and none is let in past a limit."""
    action = "fact.added" if state == State.KNOWN else "fact.proposed"
    twins = find_twins(space.key, drafts)
    new: dict[str, Draft] = {}
    for draft in drafts:
        if draft.fingerprint not in twins:
            new.setdefault(draft.fingerprint, draft)
    plain = [draft for draft in new.values() if state != State.KNOWN or (draft.kind == Kind.FACT and not draft.pinned)]
    added = {fact.fingerprint: fact for fact in writer.create(space, plain, state=state, action=action)}
    refused: dict[str, Conflict] = {}
    for draft in [draft for draft in new.values() if draft.fingerprint not in added]:
        try:
            with writing(writer.actor) as alone:
                (fact,) = alone.create(space, [draft], state=state, action=action)
            added[draft.fingerprint] = fact
        except Conflict as refusal:
            refused[draft.fingerprint] = refusal

    def result(draft: Draft) -> BulkResult:
        if draft.fingerprint in refused:
            return BulkResult(Outcome.INVALID, error=refused[draft.fingerprint])
        if draft.fingerprint in twins or new[draft.fingerprint] is not draft:
            twin = twins.get(draft.fingerprint) or Twin(added[draft.fingerprint], reworded=False)
            return BulkResult(twin.outcome, twin.fact, draft.masked)
        outcome = Outcome.ADDED if state == State.KNOWN else Outcome.PENDING
        return BulkResult(outcome, added[draft.fingerprint], draft.masked)

    return [result(draft) for draft in drafts]


def require_bulk_size(entries: Sequence[object]) -> None:
    if len(entries) > MOST_IN_BULK:
        raise Invalid("facts", f"There are {len(entries):,}; send {MOST_IN_BULK:,} at most in one call.")


def edit_fact(actor: Actor, fact_id: UUID, *, version: int, space: str = "", **edits: Any) -> Saved:
    """With `space`, it moves there."""
    with writing(actor) as writer:
        fact = kept_fact(actor, fact_id)
        require_as_seen(fact, state=State.KNOWN, version=version)
        here = writer.access.by_key[fact.space_id]
        target = writer.access.kept_space(space) if space else here
        draft = redraft(fact, edits, space_key=target.key)
        if target != here:
            fact = make_known(writer, fact, draft, to=target, action="fact.moved")
        elif draft != fact.draft:
            only_the_pin = replace(draft, pinned=fact.pinned) == fact.draft
            action = "fact.edited" if not only_the_pin else "fact.pinned" if draft.pinned else "fact.unpinned"
            writer.change(fact, state=State.KNOWN, action=action, draft=draft)
    return Saved(fact, draft.masked)
