import threading
from collections import Counter
from collections.abc import Callable
from typing import Any

from celery import shared_task

from brain.actions import ageing, notebook, upkeep
from brain.alerts import sending
from brain.embeddings import graphs, indexing, reviewing, tending
from brain.embeddings.model import current_embedder
from brain.transfer import capturing, findings, importing
from foundation.waking import wake

TURN_SECONDS = 5


_running = Counter[str]()
_counting = threading.Lock()


def long_task(name: str, *, threads: Callable[[], int] = lambda: 1) -> Callable[[Callable[[], bool]], Any]:
    """For work that goes on while any is owed. It returns False to give up its thread, and is woken again.

    It gets only so many of a worker's threads. Further wake-ups end at once, so they never queue ahead of other work.
    """

    def decorate(work: Callable[[], bool]) -> Any:
        @shared_task(name=name)
        def task() -> None:
            with _counting:
                if _running[name] >= threads():
                    return
                _running[name] += 1
            try:
                is_done = work()
            finally:
                with _counting:
                    _running[name] -= 1
            if not is_done:
                wake(name)

        return task

    return decorate


@shared_task(name="brain.tend_model")
def tend_model() -> None:
    if tending.tend_model():
        wake("brain.compute_vectors")


# An import is left a core.
@long_task("brain.compute_vectors", threads=lambda: 2 - _running["brain.run_imports"])
def compute_vectors() -> bool:
    embedder = current_embedder()
    if embedder is None:
        return True
    indexing.adopt_model(embedder.name)
    if not indexing.compute_vectors(embedder, seconds=TURN_SECONDS):
        return False
    graphs.tend_graphs(embedder.name)
    return True


@long_task("brain.compute_review_vectors")
def compute_review_vectors() -> bool:
    if embedder := current_embedder():
        reviewing.catch_up(embedder.name)
    return True


@long_task("brain.run_imports")
def run_imports() -> bool:
    return importing.run_imports(seconds=12 * TURN_SECONDS)


@long_task("brain.run_captures")
def run_captures() -> bool:
    return findings.run_captures(seconds=TURN_SECONDS)


@long_task("brain.release_held")
def release_held() -> bool:
    findings.release_held()
    return True


@long_task("brain.run_upkeep")
def run_upkeep() -> bool:
    return upkeep.run_upkeep(seconds=TURN_SECONDS)


@shared_task(name="brain.send_alerts")
def send_alerts() -> None:
    sending.send_alerts()


@shared_task(name="brain.clear_expired")
def clear_expired() -> None:
    capturing.clear_old_captures()
    importing.clear_old_imports()
    notebook.clear_expired()
    ageing.let_reports_lapse()
    ageing.delete_left_spaces()
    upkeep.schedule_upkeep()
