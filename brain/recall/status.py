from dataclasses import dataclass

from django.conf import settings
from django.core.cache import cache
from django.db import models
from django.db.models import Count, Min
from django.utils import timezone

from accounts.actors import Actor
from brain.embeddings.indexing import HEARTBEAT, LEASE
from brain.embeddings.model import current_embedder
from brain.models import VectorJob
from brain.recall.spaces import keys_of, known_in, visible_spaces


class Similarity(models.TextChoices):
    READY = "ready", "Search by meaning is ready."
    INDEXING = "indexing", "New facts are found by their words now, and by meaning in a moment."
    STALLED = "stalled", "The worker or Redis is not answering, so new facts are found by their words only."
    MODEL_MISSING = "model_missing", "The embedding model is not installed yet, so search uses keywords only."
    OFF = "off", "Search by meaning is turned off, so search uses keywords only."


@dataclass(frozen=True)
class Status:
    known: int
    unindexed: int
    similarity: Similarity


def memory_status(actor: Actor) -> Status:
    spaces = visible_spaces(actor)
    owed = VectorJob.objects.filter(space__in=keys_of(spaces)).aggregate(count=Count("*"), since=Min("due_at"))
    if not settings.EMBEDDING_MODEL:
        similarity = Similarity.OFF
    elif current_embedder() is None:
        similarity = Similarity.MODEL_MISSING
    elif not owed["count"]:
        similarity = Similarity.READY
    elif owed["since"] < timezone.now() - LEASE and not cache.get(HEARTBEAT):
        similarity = Similarity.STALLED
    else:
        similarity = Similarity.INDEXING
    return Status(known_in(spaces), owed["count"], similarity)
