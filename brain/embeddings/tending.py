"""Gets the model into use: installs it, reaches its server, and does as the operator asks."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from brain.embeddings.files import Stopped, download, local_files
from brain.embeddings.model import local_slot
from brain.embeddings.providers import pull_into_ollama
from brain.embeddings.remote import forget_remote, measure_centre
from brain.embeddings.state import LEASE, Work, is_remote, model_state, note_failure, own_row, take_over
from brain.models import ModelState, ReviewVector, VectorJob
from foundation.endpoints import CallFailed
from foundation.refusals import Conflict


def is_installable() -> bool:
    if is_remote():
        return settings.EMBEDDING_PROVIDER == "ollama"
    model = settings.EMBEDDING_MODEL
    return bool(model) and not Path(model).is_absolute() and not local_files(model)


def tend_model() -> bool:
    """Does what is due, unless another process is at it. Returns whether there was anything."""
    if not (is_remote() or is_installable()):
        return False
    state, now = model_state(), timezone.now()
    if not own_row().filter(turn=state.turn, due_at__lte=now).update(turn=state.turn + 1, due_at=now + LEASE):
        return False
    held = own_row().filter(turn=state.turn + 1)
    try:
        with suppress(Stopped):
            (_reach if is_remote() else _download)(state, held)
    except CallFailed as failure:
        note_failure(held, failure)
    forget_remote()
    return True


def ask_to_install() -> None:
    if not is_installable():
        raise Conflict("There is nothing that Commonbrain could install.")
    if model_state().work != Work.INSTALLING:
        take_over(work=Work.INSTALLING, percent=0, due_at=timezone.now())


def cancel_install() -> None:
    """A download stays off until it is asked for again. Ollama is still watched, in case it gets the model anyway."""
    if model_state().work == Work.INSTALLING:
        take_over(work="", cause="The download was cancelled.", due_at=timezone.now() if is_remote() else None)


def ask_to_retry() -> None:
    VectorJob.objects.filter(due_at=None).update(due_at=timezone.now(), failures=0)
    ReviewVector.objects.filter(embedding=None).delete()
    local_slot().forget_failure()
    if is_remote() and model_state().work != Work.INSTALLING:
        take_over(work=Work.CONNECTING, due_at=timezone.now())


REQUESTS = {"install": ask_to_install, "cancel": cancel_install, "retry": ask_to_retry}


def _download(state: ModelState, held: QuerySet[ModelState]) -> None:
    download(settings.EMBEDDING_MODEL, partial(_report, held))
    held.update(work="", trouble="", cause="")


def _reach(state: ModelState, held: QuerySet[ModelState]) -> None:
    if state.work == Work.INSTALLING:
        pull_into_ollama(partial(_report, held))
    held.update(centre=measure_centre(bytes(state.centre)), work="", trouble="", cause="", due_at=None)


def _report(held: QuerySet[ModelState], share: float) -> None:
    if not held.update(work=Work.INSTALLING, percent=int(100 * share), due_at=timezone.now() + LEASE):
        raise Stopped
