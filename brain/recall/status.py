from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.db.models import Count, Min, Sum
from django.utils import timezone

from accounts.actors import Actor
from accounts.models import Person
from brain.embeddings.condition import Similarity, model_condition
from brain.embeddings.indexing import HEARTBEAT
from brain.embeddings.model import current_embedder
from brain.embeddings.state import LEASE
from brain.models import Space, VectorJob
from brain.recall.spaces import keys_of, known_in, visible_spaces
from foundation.refusals import Forbidden


@dataclass(frozen=True)
class Status:
    known: int
    unindexed: int
    refused: int  # of the unindexed
    similarity: Similarity
    detail: str
    cause: str
    install_percent: int | None
    provider: str
    model: str


def memory_status(actor: Actor) -> Status:
    spaces = visible_spaces(actor)
    similarity, cause, percent = model_condition()
    # Until a worker has seen that the model changed, no job stands for these facts.
    behind = Space.objects.none()
    if embedder := current_embedder():
        behind = Space.objects.filter(id__in=keys_of(spaces)).exclude(vector_model__in=["", embedder.name])
    jobs = VectorJob.objects.filter(team=actor.team_id, space__in=keys_of(spaces)).exclude(space__in=behind)
    owed = jobs.aggregate(all=Count("*"), due=Count("due_at"), since=Min("due_at", default=timezone.now()))
    waiting = owed["due"] + behind.aggregate(facts=Sum("known", default=0))["facts"]
    refused = owed["all"] - owed["due"]
    if similarity == Similarity.READY and waiting:
        is_stalled = owed["since"] < timezone.now() - LEASE and not cache.get(HEARTBEAT)
        similarity = Similarity.STALLED if is_stalled else Similarity.INDEXING
    elif similarity == Similarity.READY and refused:
        similarity = Similarity.REFUSED
    model = Path(settings.EMBEDDING_MODEL)
    return Status(
        known=known_in(spaces),
        unindexed=waiting + refused,
        refused=refused,
        similarity=similarity,
        detail=_in_words(similarity, waiting or refused),
        cause=cause,
        install_percent=percent,
        provider=settings.EMBEDDING_PROVIDER,
        model=model.name if model.is_absolute() else settings.EMBEDDING_MODEL,
    )


def is_operator(actor: Actor) -> bool:
    """In person: no token carries this."""
    return actor.agent_id is None and Person.objects.filter(id=actor.person_id, is_operator=True).exists()


def require_operator(actor: Actor) -> None:
    if not is_operator(actor):
        raise Forbidden("Only the person who runs this server can do this.")


def _in_words(similarity: Similarity, count: int) -> str:
    facts, them = ("1 fact", "it") if count == 1 else (f"{count:,} facts", "them")
    return similarity.label.format(facts=facts, them=them)
