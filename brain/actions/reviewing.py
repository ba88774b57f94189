"""An admin's decisions on proposals."""

from typing import Any
from uuid import UUID

from accounts.actors import Actor
from brain.actions.changes import Saved, writing
from brain.actions.versions import redraft, require_as_seen
from brain.models import State
from brain.models.sources import REASON_LIMIT
from brain.recall.proposals import proposal
from foundation.text.intake import Intake


def approve_proposal(actor: Actor, proposal_id: UUID, *, version: int, **edits: Any) -> Saved:
    actor.require_admin()
    with writing(actor) as writer:
        fact = proposal(actor, proposal_id)
        require_as_seen(fact, state=State.WAITING, version=version)
        draft = redraft(fact, edits)
        for corrected in fact.source.corrects.all():
            # A fact that has changed since is not the one that the proposer meant to correct.
            if corrected.is_in_force:
                writer.change(corrected.fact, state=State.FORGOTTEN, action="fact.replaced")
        writer.change(fact, state=State.KNOWN, action="fact.approved", draft=draft)
    return Saved(fact, draft.masked)


def dismiss_proposal(actor: Actor, proposal_id: UUID, *, version: int, reason: str = "") -> Saved:
    actor.require_admin()
    intake = Intake()
    with writing(actor) as writer:
        fact = proposal(actor, proposal_id)
        require_as_seen(fact, state=State.WAITING, version=version)
        fact.source.dismissal_reason = intake.line("reason", reason, limit=REASON_LIMIT)
        fact.source.save()
        writer.change(fact, state=State.DISMISSED, action="fact.dismissed")
    return Saved(fact, intake.masked)
