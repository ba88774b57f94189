"""Vectors of waiting and dismissed facts, for an admin's hints. They are kept apart, out of any search's reach."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from django.db import IntegrityError

from brain.embeddings.model import Embedder, current_embedder
from brain.embeddings.onnx import unless_it_fails
from brain.embeddings.words import Floats
from brain.models import Fact, ReviewVector, State

UNDER_REVIEW = (State.WAITING, State.DISMISSED)


def vector_of(text: str) -> Floats | None:
    """Remembered, since a card is drawn many times while it waits."""
    embedder = current_embedder()
    return unless_it_fails(_remembered, embedder, text) if embedder else None


@lru_cache(maxsize=4096)
def _remembered(embedder: Embedder, text: str) -> Floats:
    return embedder.embed(text).vector


def file_for_review(facts: Iterable[Fact]) -> None:
    if embedder := current_embedder():
        rows = [
            ReviewVector(fact=fact, team_id=fact.team_id, space_id=fact.space_id, model=embedder.name, embedding=vector)
            for fact in facts
            if (vector := vector_of(fact.text)) is not None
        ]
        ReviewVector.objects.bulk_create(rows, ignore_conflicts=True)


def catch_up(model: str) -> None:
    """For proposals that came while the model was away, or under another model."""
    ReviewVector.objects.exclude(model=model).delete()
    with suppress(IntegrityError):  # one was erased meanwhile; the next sweep takes the rest
        file_for_review(Fact.objects.filter(state__in=UNDER_REVIEW, review_vector=None)[:500])
