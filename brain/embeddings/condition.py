"""Why the model can't be used, if it can't. Teams share this; what each is still owed is in brain.recall.status."""

from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.utils import timezone

from brain.embeddings.model import local_slot
from brain.embeddings.state import LEASE, is_remote, model_state
from brain.embeddings.tending import is_installable


class Similarity(models.TextChoices):
    READY = "ready", "Search by meaning is ready."
    INDEXING = "indexing", "Indexing {facts}. Until that is done, only words find {them}."
    REFUSED = "refused", "The embedding model refused {facts}, so only words find {them}."
    STALLED = "stalled", "The worker or Redis is not answering, so new facts are found by their words only."
    CONNECTING = "connecting", "Connecting to the embedding model."
    INSTALLING = "installing", "Installing the embedding model. Meanwhile, search uses keywords only."
    MODEL_MISSING = "model_missing", "The embedding model is not installed, so search uses keywords only."
    UNREACHABLE = "unreachable", "The embedding model's server can't be reached, so search uses keywords only."
    FAILING = "failing", "Calls to the embedding model are failing, so search uses keywords only."
    OFF = "off", "Search by meaning is turned off, so search uses keywords only."


class Condition(NamedTuple):
    similarity: Similarity
    cause: str = ""
    percent: int | None = None


def model_condition() -> Condition:
    if not settings.EMBEDDING_MODEL:
        return Condition(Similarity.OFF)
    if not is_remote():
        if local_slot().get(look_now=True):
            return Condition(Similarity.READY)
        if local_slot().has_failed:
            return Condition(Similarity.FAILING, "Its files could not be loaded. The server's log says why.")
        if not is_installable():
            return Condition(Similarity.MODEL_MISSING, "Its folder lacks tokenizer.json or model.onnx.")
    state = model_state()
    at_rest = Similarity.READY if state.centre else Similarity.CONNECTING if is_remote() else Similarity.MODEL_MISSING
    similarity = Similarity(state.work or state.trouble or at_rest)
    if similarity not in (Similarity.CONNECTING, Similarity.INSTALLING):
        return Condition(similarity, state.cause)
    if state.due_at and state.due_at < timezone.now() - LEASE:
        return Condition(Similarity.STALLED)
    return Condition(similarity, percent=state.percent if similarity == Similarity.INSTALLING else None)
