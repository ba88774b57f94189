"""Vectors of waiting and dismissed facts, for an admin's hints. They are kept apart, out of any search's reach."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from django.db import IntegrityError

from brain.embeddings.model import Embedder, current_embedder
from brain.embeddings.words import Floats
from brain.models import Fact, ReviewVector, State
from foundation.endpoints import CallFailed
from foundation.waking import wake_on_commit

UNDER_REVIEW = (State.WAITING, State.DISMISSED)
MOST_REMEMBERED = 4096

# By model and text, since a card is drawn many times while it waits. None stands for a text that was refused.
_remembered: dict[tuple[str, str], Floats | None] = {}


def vector_of(text: str) -> Floats | None:
    return vectors_of([text])[0]


def vectors_of(texts: Sequence[str]) -> list[Floats | None]:
    """This may call a remote model, so never hold a team's lock around it."""
    if embedder := current_embedder():
        with suppress(CallFailed):
            vectors = _recall(embedder, texts)
            vectors |= _compute(embedder, [text for text in texts if text not in vectors], patient=False)
            return [vectors[text] for text in texts]
    return [None] * len(texts)


def file_for_review(facts: Sequence[Fact]) -> None:
    """Runs under the team's lock, so whatever would take a call to a remote model is left to the worker."""
    if embedder := current_embedder():
        texts = [fact.text for fact in facts]
        vectors = _recall(embedder, texts)
        if (missing := [text for text in texts if text not in vectors]) and embedder.is_remote:
            wake_on_commit("brain.compute_review_vectors")
        else:
            vectors |= _compute(embedder, missing, patient=False)
        _store(embedder, facts, vectors)


def catch_up(model: str) -> None:
    """For proposals that came while the model was away, or under another model."""
    ReviewVector.objects.exclude(model=model).delete()
    facts = list(Fact.objects.filter(state__in=UNDER_REVIEW, review_vector=None)[:500])
    if facts and (embedder := current_embedder()):
        with suppress(CallFailed, IntegrityError):  # the latter if one was erased; the next sweep takes the rest
            vectors = _compute(embedder, [fact.text for fact in facts], patient=True)
            # A remote model takes long enough for some to be edited or decided meanwhile.
            _store(embedder, Fact.objects.filter(id__in=[fact.id for fact in facts], state__in=UNDER_REVIEW), vectors)


def _recall(embedder: Embedder, texts: Sequence[str]) -> dict[str, Floats | None]:
    held = _remembered  # which another thread may replace, but never empties
    return {text: held[embedder.name, text] for text in texts if (embedder.name, text) in held}


def _compute(embedder: Embedder, texts: Sequence[str], *, patient: bool) -> dict[str, Floats | None]:
    global _remembered
    embeddings = embedder.embed_all(texts, patient=patient)
    vectors = {text: embedding and embedding.vector for text, embedding in zip(texts, embeddings, strict=True)}
    if len(_remembered) > MOST_REMEMBERED:
        _remembered = {}
    _remembered.update({(embedder.name, text): vector for text, vector in vectors.items()})
    return vectors


def _store(embedder: Embedder, facts: Iterable[Fact], vectors: dict[str, Floats | None]) -> None:
    rows = [
        ReviewVector(
            fact=fact, team_id=fact.team_id, space_id=fact.space_id, model=embedder.name, embedding=vectors[fact.text]
        )
        for fact in facts
        if fact.text in vectors
    ]
    ReviewVector.objects.bulk_create(rows, ignore_conflicts=True)
