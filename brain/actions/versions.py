"""A decision or an edit holds only for what the admin saw."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from uuid import UUID

from accounts.actors import Actor
from brain.actions.twins import refuse_rewording_into_twin
from brain.models import Fact, State
from brain.recall.proposals import fact_under_review
from brain.text.drafts import DEFAULT_TOPIC, Draft, Kind, accept_draft
from foundation.refusals import Conflict, Invalid

MOST_REPLACED = 20


class Seen(NamedTuple):
    id: UUID
    version: int


def require_as_seen(fact: Fact, *, version: int, state: State | None = None, noun: str = "This") -> None:
    if state and fact.state != state:
        message = f"{noun} is {fact.state}, not {state}: someone may have got there first."
    elif fact.version != version:
        message = f"{noun} has changed since you saw it."
    else:
        return
    raise Conflict(f"{message} It reads: {fact.text}", code="stale_version", current=as_it_stands(fact))


def as_it_stands(fact: Fact) -> dict[str, Any]:
    return {"id": fact.uuid, "state": fact.state, "version": fact.version, **fact.content}


def redraft(fact: Fact, edits: dict[str, Any], *, space_key: int = 0) -> Draft:
    """The fact's content with some fields replaced. In another space that it goes to, `make_known` sees to twins."""
    draft = accept_draft(**fact.content | edits) if edits else fact.draft
    if draft.fingerprint != fact.fingerprint and space_key in (0, fact.space_id):
        refuse_rewording_into_twin(fact, draft)
    return draft


def facts_as_seen(actor: Actor, seen: Sequence[Seen], *, within: Collection[int]) -> list[Fact]:
    """Known facts that are to be replaced, each still at the version that the admin saw."""
    if len(seen) > MOST_REPLACED:
        raise Invalid("replaces", f"A fact can replace {MOST_REPLACED} at most.")
    facts = {}
    for id, version in seen:
        facts[id] = fact_under_review(actor, id)
        require_as_seen(facts[id], state=State.KNOWN, version=version, noun="The fact to be replaced")
        if facts[id].space_id not in within:
            raise Invalid("replaces", "A fact can replace only facts of its own space.")
    return list(facts.values())


def in_place_of(replaced: Sequence[Fact], draft: Draft, *, chosen: Collection[str] = ()) -> Draft:
    """Takes over the pin of what it replaces and, if it has none, the topic, unless those fields were `chosen`."""
    if replaced and draft.topic == DEFAULT_TOPIC and draft.kind != Kind.SUMMARY and "topic" not in chosen:
        draft = replace(draft, topic=replaced[0].topic)
    return replace(draft, pinned=True) if any(old.pinned for old in replaced) and "pinned" not in chosen else draft
