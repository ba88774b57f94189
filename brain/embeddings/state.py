"""The configured model's row, through which processes tell each other how it is."""

import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone

from brain.models import ModelState
from foundation.endpoints import CallFailed, Fault

logger = logging.getLogger(__name__)

# How long a worker may be silent before its work is given to another.
LEASE = timedelta(seconds=30)
PAUSE_SECONDS = 30

Trouble, Work = ModelState.Trouble, ModelState.Work
_TROUBLES = {Fault.UNREACHABLE: Trouble.UNREACHABLE, Fault.MISSING: Trouble.MODEL_MISSING}


def is_remote() -> bool:
    return bool(settings.EMBEDDING_URL)


def model_state() -> ModelState:
    return ModelState.objects.get_or_create(key=_key())[0]


def own_row() -> QuerySet[ModelState]:
    return ModelState.objects.filter(key=_key())


def take_over(**changes: Any) -> None:
    """Whoever is working on the model stops at their next report, and stores nothing."""
    ModelState.objects.filter(key=model_state().key).update(turn=F("turn") + 1, **changes)


def note_failure(row: QuerySet[ModelState], failure: CallFailed) -> None:
    """Nobody calls the model from now until a worker has found it well."""
    if row.exclude(cause=str(failure)).exists():
        logger.warning("The embedding model is out of use. %s", failure)
    row.update(
        trouble=_TROUBLES.get(failure.fault, Trouble.FAILING),
        cause=str(failure),
        work="",
        due_at=timezone.now() + timedelta(seconds=max(failure.retry_after, PAUSE_SECONDS)),
    )


def _key() -> str:
    return f"{settings.EMBEDDING_PROVIDER} {settings.EMBEDDING_URL} {settings.EMBEDDING_MODEL}"
