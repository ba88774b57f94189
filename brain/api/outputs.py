"""The shapes of answers. They are typed dicts, which give the schema and cost nothing to build."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, NotRequired, TypedDict, cast
from uuid import UUID

from brain.actions import serving
from brain.actions.changes import Saved
from brain.actions.curating import BulkResult
from brain.actions.proposing import Answer
from brain.actions.twins import Outcome
from brain.models import Fact, State
from brain.recall.candidates import Candidate
from brain.recall.search import Hit, Mode
from brain.recall.similar import Similar
from brain.recall.status import Similarity
from brain.text.relations import Relation


class Brief(TypedDict):
    id: UUID
    text: str
    topic: str
    tags: list[str]
    version: int


class KnownFact(Brief):
    details: str
    updated_at: datetime


class SavedFact(KnownFact):
    masked: list[str]


class Corrected(TypedDict):
    id: UUID
    text: str
    in_force: bool


class SourceIds(TypedDict):
    person: UUID | None
    agent: UUID | None
    chat: UUID | None


class NearMatch(TypedDict):
    id: UUID
    text: str
    relation: Relation


class Proposal(KnownFact):
    source: SourceIds
    state: State
    created_at: datetime
    proposed_by: str | None
    agent: str | None
    chat_title: str
    quote: str
    corrects: list[Corrected]


class OwnProposal(Brief):
    state: State
    created_at: datetime
    reason: str


class Proposed(TypedDict):
    outcome: Outcome
    detail: str
    masked: list[str]
    id: UUID | None
    reason: NotRequired[str]
    near_matches: list[NearMatch]


class Decided(TypedDict):
    id: UUID
    state: State
    masked: list[str]


class BulkOutcome(TypedDict):
    outcome: Outcome
    id: UUID | None
    masked: list[str]
    detail: NotRequired[str]


class BulkOutcomes(TypedDict):
    results: list[BulkOutcome]


class Decision(TypedDict):
    id: UUID
    outcome: str
    masked: NotRequired[list[str]]
    detail: NotRequired[str]


class Decisions(TypedDict):
    results: list[Decision]


class Forgotten(TypedDict):
    forgotten: int


class Retraction(TypedDict):
    id: UUID
    was: str | None
    now: str | None
    notice: str


class Found(Brief):
    score: float
    matched: list[Literal["keyword", "vector"]]


class SearchResults(TypedDict):
    mode: Mode
    results: list[Found]
    retractions: NotRequired[list[Retraction]]


class Prompt(TypedDict):
    text: str
    facts: list[UUID]
    omitted: int
    retractions: NotRequired[list[Retraction]]


class Status(TypedDict):
    known: int
    unindexed: int
    similarity: Similarity
    gaps: bool
    waiting: NotRequired[int]
    detail: str


class Team(TypedDict):
    id: UUID
    slug: str
    name: str


class Me(TypedDict):
    email: str
    name: str
    team: Team
    agent: str
    role: str
    scope: str


class Problem(TypedDict):
    type: str
    title: str
    status: int
    code: str
    detail: str
    errors: NotRequired[dict[str, list[str]]]


def brief(fact: Fact | Candidate) -> Brief:
    return {"id": fact.uuid, "text": fact.text, "topic": fact.topic, "tags": fact.tags, "version": fact.version}


def known_fact(fact: Fact) -> KnownFact:
    return {**brief(fact), "details": fact.details, "updated_at": fact.updated_at}


def saved_fact(saved: Saved) -> SavedFact:
    return {**known_fact(saved.fact), "masked": saved.masked}


def proposal(fact: Fact) -> Proposal:
    source = fact.source
    return {
        **known_fact(fact),
        "state": State(fact.state),
        "created_at": fact.created_at,
        "proposed_by": source.person.email if source.person else None,
        "agent": source.agent.name if source.agent else None,
        "chat_title": source.chat_title,
        "source": {
            "person": source.person_id,
            "agent": source.agent_id,
            "chat": source.chat.uuid if source.chat else None,
        },
        "quote": source.quote,
        "corrects": [
            {"id": old.fact.uuid, "text": old.text, "in_force": old.is_in_force} for old in source.corrects.all()
        ],
    }


def own_proposal(fact: Fact) -> OwnProposal:
    proposed = fact.as_proposed
    return {
        "id": fact.uuid,
        "text": proposed.text,
        "topic": proposed.topic,
        "tags": proposed.tags,
        "version": proposed.number,
        "state": State(fact.state),
        "created_at": fact.created_at,
        "reason": fact.source.dismissal_reason if fact.state == State.DISMISSED else "",
    }


def proposed(answer: Answer) -> Proposed:
    told: Proposed = {
        "outcome": answer.outcome,
        "detail": answer.outcome.label,
        "masked": list(answer.masked),
        "id": answer.id,
        "near_matches": [near_match(other) for other in answer.near_matches],
    }
    if answer.reason:
        told["reason"] = answer.reason
    return told


def decided(fact: Fact, masked: Sequence[str] = ()) -> Decided:
    return {"id": fact.uuid, "state": State(fact.state), "masked": list(masked)}


def bulk_outcome(result: BulkResult) -> BulkOutcome:
    told: BulkOutcome = {"outcome": result.outcome, "id": result.id, "masked": list(result.masked)}
    if result.error:
        told["detail"] = result.error.message
    return told


def near_match(other: Similar) -> NearMatch:
    return {"id": other.id, "text": other.text, "relation": other.relation}


def retracted(retractions: list[serving.Retraction]) -> dict[str, Any]:
    """Left out when there is none, so that the same memory gives the same bytes."""
    return {"retractions": [{**vars(each), "notice": each.notice} for each in retractions]} if retractions else {}


def found(hit: Hit) -> Found:
    return cast(Found, {**brief(hit.fact), "score": round(hit.score, 4), "matched": hit.matched})
