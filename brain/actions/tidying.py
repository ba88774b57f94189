"""An admin's decisions on the changes that upkeep proposes."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from accounts.actors import Actor
from brain.actions.changes import Saved, writing
from brain.actions.versions import Seen, redraft, require_as_seen
from brain.models import Change, State
from brain.recall.upkeep import waiting_change
from brain.text.drafts import DEFAULT_TOPIC, merged_content
from foundation.refusals import Invalid


def approve_change(
    actor: Actor, change_id: UUID, *, seen: Sequence[Seen], keep: UUID | None = None, text: str = ""
) -> Saved:
    """Of two facts, `keep` (the newer by default) replaces the other, as `text` if that is given.

    Where they say the same or are merged, it takes over the other's details and tags.
    """
    with writing(actor) as writer:
        change = waiting_change(actor, change_id)
        facts = [fact for fact in (change.fact, change.other) if fact]
        if {fact.uuid for fact in facts} != {each.id for each in seen}:
            raise Invalid("seen", "Name each of its facts, with the version that you saw.")
        for fact in facts:
            require_as_seen(fact, version=dict(seen)[fact.uuid])
        if keep and keep not in dict(seen):
            raise Invalid("keep", "Name one of its facts.")
        kept, *gone = sorted(facts, key=lambda fact: fact.uuid != keep)
        edits: dict[str, Any] = {"text": text or kept.text, "topic": change.topic or kept.topic}
        for other in gone:
            merged = merged_content(other.draft, kept.draft)
            edits |= {
                "pinned": kept.pinned or other.pinned,
                "topic": other.topic if kept.topic == DEFAULT_TOPIC else kept.topic,
            }
            if text or change.kind == Change.Kind.DUPLICATE:
                edits |= {
                    "tags": merged["tags"],
                    "details": kept.details if other.details in kept.details else merged["details"],
                }
        draft = redraft(kept, edits)
        if draft != kept.draft:
            writer.change(kept, state=State.KNOWN, action="fact.merged" if gone else "fact.refiled", draft=draft)
        writer.retire(gone, replaced_by=kept)
        Change.objects.filter(id=change.id).update(is_waiting=False)
    return Saved(kept, draft.masked)


def dismiss_change(actor: Actor, change_id: UUID) -> None:
    """It is not proposed again while its facts keep their wording."""
    with writing(actor):
        Change.objects.filter(id=waiting_change(actor, change_id).id).update(is_waiting=False)
        actor.event("upkeep.dismissed", change_id).save()
