"""What the API takes and answers. These are plain dicts, so a newer server's extra fields come through."""

from typing import Literal, TypedDict

Mode = Literal["hybrid", "keyword", "vector", "thorough", "name"]
Rating = Literal["helpful", "outdated"]
ExportFormat = Literal["markdown", "csv", "archive"]


class Content(TypedDict, total=False):
    text: str
    topic: str
    details: str
    tags: list[str]
    space: str
    kind: str
    pinned: bool
    ends_at: str | None
    review_at: str | None


class Brief(TypedDict):
    id: str
    text: str
    topic: str
    tags: list[str]
    version: int


class _Warned(TypedDict, total=False):
    warning: str


class Placed(Brief, _Warned):
    kind: str
    space: str
    space_name: str
    pinned: bool
    ends_at: str | None
    tier: str
    verdict: str | None


class Fact(Placed):
    details: str
    updated_at: str


class SavedFact(Fact):
    masked: list[str]


class Correction(TypedDict):
    outcome: str
    id: str | None
    detail: str


class RatedFact(SavedFact):
    correction: Correction | None


class Corrected(TypedDict):
    id: str
    text: str
    in_force: bool


class Proposal(Fact):
    state: str
    created_at: str
    proposed_by: str | None
    agent: str | None
    chat_title: str
    quote: str
    corrects: list[Corrected]


class Similar(TypedDict):
    id: str
    text: str
    state: str
    relation: str


class Card(Proposal):
    similar: list[Similar]
    cautions: list[str]


class OwnProposal(Brief):
    state: str
    created_at: str
    reason: str


class _Outcome(TypedDict):
    outcome: str
    id: str | None
    masked: list[str]


class Outcome(_Outcome, total=False):
    detail: str
    reason: str


class Decided(TypedDict):
    id: str
    state: str
    masked: list[str]


class Found(Placed):
    score: float
    matched: list[str]


class Retraction(TypedDict):
    id: str
    was: str | None
    now: str | None
    notice: str


class _ForAChat(TypedDict, total=False):
    retractions: list[Retraction]
    paused: bool


class SearchResults(_ForAChat):
    mode: Mode
    results: list[Found]


class Prompt(_ForAChat):
    text: str
    facts: list[str]
    omitted: int
    etag: str


class Status(TypedDict):
    known: int
    unindexed: int
    similarity: str
    detail: str
    capture: bool
    incognito: bool


class Row(TypedDict):
    place: str
    line: int
    outcome: str
    reason: str
    text: str
    topic: str
    fact: str | None


class Import(TypedDict):
    id: str
    name: str
    state: str
    review: bool
    total: int
    position: int
    added: int
    skipped: int
    failed: int
    masked: int
    kept: int
    error: str
    problems: list[Row]


class Finding(TypedDict):
    text: str
    personal: bool
    outcome: str
    proposal: str | None


class Receipt(TypedDict):
    id: str
    state: str
    turns: int
    proposed: int
    held: int
    findings: list[Finding]
    error: str


class Team(TypedDict):
    id: str
    slug: str
    name: str


class Me(TypedDict):
    email: str
    name: str
    team: Team
    agent: str | None
    role: str
    scope: Literal["read", "propose", "admin"]
