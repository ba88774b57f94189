"""Making a text known in a space: as a new fact, through its twin, or by moving it there."""

from typing import Any

from brain.actions.changes import Writer
from brain.actions.twins import find_twin
from brain.models import Fact, State
from brain.recall.spaces import SpaceState
from brain.text.drafts import Draft


def put(writer: Writer, space: SpaceState, draft: Draft) -> Fact:
    """Approves a waiting twin or brings back one that was put away, but only with what the person typed."""
    twin = find_twin(space.key, draft)
    if twin is None or twin.reworded:
        return writer.create(space, [draft], state=State.KNOWN, action="fact.added")[0]
    if twin.fact.state == State.KNOWN:
        raise twin.refusal()
    action = "fact.approved" if twin.fact.state == State.WAITING else "fact.brought_back"
    writer.change(twin.fact, state=State.KNOWN, action=action, draft=draft)
    return twin.fact


def make_known(writer: Writer, fact: Fact, draft: Draft, *, to: SpaceState, **how: Any) -> Fact:
    """Returns the fact that is then known, which is another if it went into or out of a personal space.

    Its versions, quotes and reports stay where they were made: a personal past must not reach admins, nor the
    team's be hidden from them.
    """
    here = writer.access.by_key[fact.space_id]
    if to == here or not (to.is_personal or here.is_personal or find_twin(to.key, draft)):
        writer.change(fact, state=State.KNOWN, draft=draft, to=to, **how)
        return fact
    if fact.state == State.KNOWN:
        writer.retire([fact])
    else:
        writer.change(fact, state=State.WITHDRAWN, action="fact.withdrawn")
    return put(writer, to, draft)
