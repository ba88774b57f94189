from celery import shared_task

from brain.actions import ageing, notebook
from brain.alerts import sending
from brain.embeddings import graphs, indexing, reviewing, tending
from brain.embeddings.model import current_embedder
from foundation.waking import wake

TURN_SECONDS = 5


@shared_task(name="brain.tend_model")
def tend_model() -> None:
    if tending.tend_model():
        wake("brain.compute_vectors")


@shared_task(name="brain.compute_vectors")
def compute_vectors() -> None:
    """Runs when woken and on a schedule. It gives up its thread now and then, so that other work goes on."""
    embedder = current_embedder()
    if embedder is None:
        return
    indexing.adopt_model(embedder.name)
    if indexing.compute_vectors(embedder, seconds=TURN_SECONDS):
        graphs.tend_graphs(embedder.name)
    else:
        wake("brain.compute_vectors")


@shared_task(name="brain.compute_review_vectors")
def compute_review_vectors() -> None:
    if embedder := current_embedder():
        reviewing.catch_up(embedder.name)


@shared_task(name="brain.send_alerts")
def send_alerts() -> None:
    sending.send_alerts()


@shared_task(name="brain.clear_expired")
def clear_expired() -> None:
    notebook.clear_expired()
    ageing.let_reports_lapse()
    ageing.delete_left_spaces()
