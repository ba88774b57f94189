import warnings
from typing import Any

from celery.exceptions import SecurityWarning

from commonbrain.celery import app
from commonbrain.management.base import ProductCommand

THREADS = 2


class Command(ProductCommand):
    help = "Runs a Celery worker, which computes vectors and sends mail."

    def handle(self, *args: Any, **options: Any) -> None:
        warnings.simplefilter("ignore", SecurityWarning)  # about root and pickles; our messages are JSON
        # The model releases the interpreter's lock, so threads run it side by side and share one copy.
        pool = ["--pool=threads", f"--concurrency={THREADS}"]
        app.start(["--quiet", "worker", *pool, "--without-gossip", "--without-mingle", "--without-heartbeat"])
