"""Decisions on proposals, by an admin, a group's reviewer, or the owner of a personal space."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from accounts.actors import Actor
from accounts.models import AuditEvent, Scope
from brain.actions.caps import require_free_slot
from brain.actions.changes import Saved, writing
from brain.actions.placing import make_known
from brain.actions.twins import refuse_rewording_into_twin
from brain.actions.versions import Seen, as_it_stands, facts_as_seen, in_place_of, redraft, require_as_seen
from brain.models import Fact, SpaceKind, State
from brain.models.sources import REASON_LIMIT
from brain.recall.proposals import proposal
from brain.recall.spaces import keys_of
from brain.text.drafts import Kind
from foundation.refusals import Conflict, Forbidden, Invalid, Refusal
from foundation.text.intake import Intake

MOST_AT_ONCE = 200


def approve_proposal(
    actor: Actor,
    proposal_id: UUID,
    *,
    version: int,
    space: str = "",
    replaces: Sequence[Seen] | None = None,
    **edits: Any,
) -> Saved:
    """Without `replaces`, it replaces what the proposer said that it corrects. With an empty one, both are kept."""
    with writing(actor) as writer:
        fact = proposal(actor, proposal_id)
        require_as_seen(fact, state=State.WAITING, version=version)
        here = writer.access.by_key[fact.space_id]
        target = writer.access.reviewed_space(space) if space else here
        if target.is_personal and fact.source.person_id != actor.person_id:
            raise Invalid("space", "Someone else's proposal can't go into your own space.")
        # No fact is forgotten for people who can't see what took its place.
        within = (here.key, target.key) if target.kind == SpaceKind.TEAM and not here.is_personal else (target.key,)
        replaced = _corrected_by(fact) if replaces is None else facts_as_seen(actor, replaces, within=within)
        replaced = [old for old in replaced if old.space_id in within]
        draft = in_place_of(replaced, redraft(fact, edits, space_key=target.key), chosen=edits)
        # A procedure's versions count on from those of the steps that it replaces.
        after = max((old.version for old in replaced if old.kind == draft.kind == Kind.PROCEDURE), default=0)
        fact = make_known(writer, fact, draft, to=target, action="fact.approved", after_version=after)
        writer.retire(replaced, replaced_by=fact)
    return Saved(fact, draft.masked)


def dismiss_proposal(actor: Actor, proposal_id: UUID, *, version: int, reason: str = "") -> Saved:
    intake = Intake()
    with writing(actor) as writer:
        fact = proposal(actor, proposal_id)
        require_as_seen(fact, state=State.WAITING, version=version)
        fact.source.dismissal_reason = intake.line("reason", reason, limit=REASON_LIMIT)
        fact.source.save()
        writer.change(fact, state=State.DISMISSED, action="fact.dismissed")
    return Saved(fact, intake.masked)


def reopen_proposal(actor: Actor, proposal_id: UUID, *, version: int) -> Saved:
    """Undoes an approval or a dismissal: it waits again as it was proposed, and what it replaced comes back."""
    with writing(actor) as writer:
        fact = proposal(actor, proposal_id)
        last = AuditEvent.objects.filter(team=writer.team, subject=fact.uuid).latest("id")
        if last.action not in ("fact.approved", "fact.dismissed"):
            raise Conflict(
                "The last change to this was not an approval or a dismissal, so there is none to undo.",
                code="stale_version",
            )
        if last.person_id != actor.person_id and fact.space_id not in keys_of(writer.access.kept):
            raise Forbidden("A reviewer can undo only their own decisions.")
        require_as_seen(fact, version=version)
        if fact.source.chat:
            require_free_slot(writer.team, fact.source.chat)
        draft = fact.as_proposed.draft
        first = writer.access.reviewed_space(last.context["from"]) if "from" in last.context else None
        refuse_rewording_into_twin(fact, draft, space_key=first.key if first else 0)
        writer.change(fact, state=State.WAITING, action="fact.reopened", draft=draft, to=first)
        for replaced in fact.replaced.all():
            writer.change(replaced, state=State.KNOWN, action="fact.brought_back", keep_standing=True)
    return Saved(fact, [])


DECISIONS: dict[str, Any] = {"approve": approve_proposal, "dismiss": dismiss_proposal, "reopen": reopen_proposal}


def decide_proposals(
    actor: Actor, *, decision: str, proposals: Sequence[Seen], reason: str = ""
) -> list[Saved | Refusal]:
    """Each stands or falls alone, on the version that was seen."""
    actor.require_scope(Scope.ADMIN)
    if decision not in DECISIONS:
        raise Invalid("decision", f"Choose one of: {', '.join(DECISIONS)}.")
    if not 1 <= len(proposals) <= MOST_AT_ONCE:
        raise Invalid("proposals", f"Choose from 1 to {MOST_AT_ONCE}.")
    more = {"reason": reason} if decision == "dismiss" else {}
    results: list[Saved | Refusal] = []
    for seen in proposals:
        try:
            results.append(DECISIONS[decision](actor, seen.id, version=seen.version, **more))
        except Refusal as refusal:
            results.append(refusal)
    return results


def _corrected_by(fact: Fact) -> list[Fact]:
    outdated = [old.fact for old in fact.source.corrected if not old.is_in_force]
    if any(old.state == State.KNOWN or old.replaced_by_id for old in outdated):
        message = (
            "The fact that this corrects has been reworded or replaced since. Choose what it replaces, if anything."
        )
        raise Conflict(message, code="stale_version", current=as_it_stands(fact))
    return fact.source.would_replace
