"""A decision or an edit holds only for what the admin saw."""

from typing import Any

from brain.actions.twins import refuse_rewording_into_twin
from brain.models import Fact, State
from brain.text.drafts import Draft, accept_draft
from foundation.refusals import Conflict


def require_as_seen(fact: Fact, *, state: State, version: int) -> None:
    if fact.state != state:
        message = f"This is {fact.state}, not {state}: someone may have got there first."
    elif fact.version != version:
        message = "This has changed since you saw it."
    else:
        return
    current = {"id": fact.uuid, "state": fact.state, "version": fact.version, **fact.content}
    raise Conflict(f"{message} It reads: {fact.text}", code="stale_version", current=current)


def redraft(fact: Fact, edits: dict[str, Any]) -> Draft:
    """The fact's content with some fields replaced."""
    draft = accept_draft(**fact.content | edits) if edits else fact.draft
    if draft.fingerprint != fact.fingerprint:
        refuse_rewording_into_twin(fact, draft)
    return draft
