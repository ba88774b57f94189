import warnings
from pathlib import Path
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import task_prerun, worker_ready
from django.core.management import CommandParser

from brain.embeddings.model import current_embedder
from commonbrain.celery import app
from commonbrain.management.base import ProductCommand
from commonbrain.operating.pulse import Pulse

THREADS = 6  # so that long work, which brain.tasks rations, leaves one for the rest


class Command(ProductCommand):
    help = "Runs a Celery worker, which computes vectors, runs imports, capture and upkeep, and sends mail."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--alive-file", type=Path, help="touched while it takes tasks, for a health check")

    def handle(self, *args: Any, alive_file: Path | None, **options: Any) -> None:
        pulse = Pulse("worker", alive_file)
        for signal in (worker_ready, task_prerun):
            signal.connect(pulse.beat, weak=False)
        current_embedder()  # now, so that the first fact does not wait for it
        warnings.simplefilter("ignore", SecurityWarning)  # about root and pickles; our messages are JSON
        # The model releases the interpreter's lock, so threads run it side by side and share one copy.
        pool = ["--pool=threads", f"--concurrency={THREADS}"]
        app.start(["--quiet", "worker", *pool, "--without-gossip", "--without-mingle", "--without-heartbeat"])
