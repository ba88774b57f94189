"""The shapes of answers. They are typed dicts, which give the schema and cost nothing to build."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, NotRequired, TypedDict, cast
from uuid import UUID

from django.utils import timezone

from brain.actions import serving
from brain.actions.curating import BulkResult
from brain.actions.proposing import Answer
from brain.actions.twins import Outcome
from brain.models import Fact, State, Use
from brain.recall.candidates import Candidate
from brain.recall.reports import placing_of
from brain.recall.search import Hit, Mode
from brain.recall.similar import Similar
from brain.recall.spaces import Access
from brain.recall.status import Similarity
from brain.text.drafts import Kind
from brain.text.ratings import Tier, Verdict
from brain.text.relations import Relation


class Brief(TypedDict):
    id: UUID
    text: str
    topic: str
    tags: list[str]
    version: int


class Placed(Brief):
    kind: Kind
    space: str
    space_name: str
    pinned: bool
    ends_at: datetime | None
    tier: Tier
    verdict: Verdict | None
    warning: NotRequired[str]


class Whole(Placed):
    details: str
    review_at: datetime | None
    created_at: datetime
    updated_at: datetime


class KnownFact(Whole):
    used: int
    last_used_at: datetime | None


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
    batch: UUID | None


class NearMatch(TypedDict):
    id: UUID
    text: str
    relation: Relation


class Proposal(Whole):
    source: SourceIds
    state: State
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


class Found(Placed):
    score: float
    matched: list[Literal["keyword", "vector"]]


class SearchResults(TypedDict):
    mode: Mode
    results: list[Found]
    paused: NotRequired[bool]
    retractions: NotRequired[list[Retraction]]


class Prompt(TypedDict):
    text: str
    facts: list[UUID]
    omitted: int
    paused: NotRequired[bool]
    retractions: NotRequired[list[Retraction]]


class Status(TypedDict):
    known: int
    unindexed: int
    refused: int
    similarity: Similarity
    cause: str
    install_percent: int | None
    provider: str
    model: str
    gaps: bool
    capture: bool
    incognito: bool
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


def placed(access: Access, fact: Fact | Candidate, now: datetime) -> Placed:
    space, tier, warning = placing_of(access, fact, now)
    told = {
        "id": fact.uuid,
        "text": fact.text,
        "topic": fact.topic,
        "tags": fact.tags,
        "version": fact.version,
        "kind": fact.kind,
        "space": space.handle,
        "space_name": space.name,
        "pinned": fact.pinned,
        "ends_at": fact.ends_at,
        "tier": tier,
        "verdict": fact.verdict or None,
    }
    return cast(Placed, told | {"warning": warning} if warning else told)


def whole(access: Access, fact: Fact) -> Whole:
    more = {
        "details": fact.details,
        "review_at": fact.review_at,
        "created_at": fact.created_at,
        "updated_at": fact.updated_at,
    }
    return cast(Whole, {**placed(access, fact, timezone.now()), **more})


def known_fact(access: Access, fact: Fact, use: Use | None) -> KnownFact:
    return {**whole(access, fact), "used": use.times if use else 0, "last_used_at": use.last_at if use else None}


def proposal(access: Access, fact: Fact) -> Proposal:
    source = fact.source
    return {
        **whole(access, fact),
        "state": State(fact.state),
        "proposed_by": source.person.email if source.person else None,
        "agent": source.agent.name if source.agent else None,
        "chat_title": source.chat_title,
        "source": {
            "person": source.person_id,
            "agent": source.agent_id,
            "chat": source.chat.uuid if source.chat else None,
            "batch": source.batch.uuid if source.batch else None,
        },
        "quote": source.quote,
        "corrects": [{"id": old.fact.uuid, "text": old.text, "in_force": old.is_in_force} for old in source.corrected],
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
        "detail": answer.detail,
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
    told: BulkOutcome = {
        "outcome": result.outcome,
        "id": result.fact.uuid if result.fact else None,
        "masked": list(result.masked),
    }
    if result.error:
        told["detail"] = result.error.message
    return told


def near_match(other: Similar) -> NearMatch:
    return {"id": other.id, "text": other.text, "relation": other.relation}


def news(access: Access, retractions: list[serving.Retraction]) -> dict[str, Any]:
    """Left out when there is none, so that the same memory gives the same bytes."""
    told = {"retractions": [{**vars(each), "notice": each.notice} for each in retractions], "paused": access.is_paused}
    return {name: value for name, value in told.items() if value}


def found(access: Access, hits: list[Hit]) -> list[Found]:
    now = timezone.now()
    return [
        cast(Found, {**placed(access, hit.fact, now), "score": round(hit.score, 4), "matched": hit.matched})
        for hit in hits
    ]
