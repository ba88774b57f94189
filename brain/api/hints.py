"""The review card, and the same hints for a fact that an admin is about to add."""

from typing import TypedDict
from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from brain.api import inputs, outputs
from brain.api.endpoint import Endpoint
from brain.api.schema import documented
from brain.models import State
from brain.recall import cards
from brain.recall.proposals import proposal
from brain.recall.similar import Similar
from brain.text.cautions import Caution
from brain.text.differences import differing_words


class Difference(TypedDict):
    text: str
    kind: str


class Differences(TypedDict):
    this: list[Difference]
    other: list[Difference]


class SimilarFact(outputs.NearMatch):
    topic: str
    version: int
    state: State
    space: str
    similarity: float
    differences: Differences


class PushedOut(TypedDict):
    id: UUID
    text: str


class PromptEffect(TypedDict):
    facts: int
    characters: int
    pushes_out: list[PushedOut]


class Hints(TypedDict):
    similar: list[SimilarFact]
    suggested_topic: str | None
    suggested_tags: list[str]
    cautions: list[Caution]
    prompt: PromptEffect


class Card(outputs.Proposal, Hints):
    others_who_said_it: int


class Added(outputs.SavedFact, Hints):
    pass


class OneProposal(Endpoint):
    @documented("get_proposal", "Fetch a proposal's card", "admin", {200: Card})
    def get(self, request: Request, id: UUID) -> Response:
        """`similar` has the closest known, waiting and dismissed facts, those that need a decision first."""
        (card,) = cards.cards_for(self.actor, [proposal(self.actor, id)])
        return Response(
            {**outputs.proposal(self.access, card.fact), **rendered(card.hints), "others_who_said_it": card.echoes}
        )


class Preview(Endpoint):
    @documented(
        "get_hints", "Get the hints for a fact, without adding it", "admin", {200: Hints}, request=inputs.FactInput
    )
    def post(self, request: Request) -> Response:
        return Response(rendered(cards.hints_for(self.actor, **self.parsed(inputs.FactInput))))


def rendered(hints: cards.Hints) -> Hints:
    then = hints.effect.prompt
    return {
        "similar": [_similar(hints.draft.text, other) for other in hints.similar],
        "suggested_topic": hints.suggested_topic,
        "suggested_tags": hints.suggested_tags,
        "cautions": hints.cautions,
        "prompt": {
            "facts": len(then.chosen),
            "characters": len(then.text),
            "pushes_out": [{"id": fact.id, "text": fact.text} for fact in hints.effect.pushed_out],
        },
    }


def _similar(text: str, other: Similar) -> SimilarFact:
    return {
        **outputs.near_match(other),
        "topic": other.topic,
        "version": other.version,
        "state": State(other.state),
        "space": other.space.handle,
        "similarity": round(other.similarity, 3),
        "differences": {"this": _differences(text, other.text), "other": _differences(other.text, text)},
    }


def _differences(text: str, other: str) -> list[Difference]:
    return [{"text": text[start:end], "kind": str(kind)} for start, end, kind in differing_words(text, other)]
