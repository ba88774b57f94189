from typing import Any

from commonbrain.celery import app
from commonbrain.management.base import ProductCommand


class Command(ProductCommand):
    help = "Runs Celery's scheduler, which sweeps up work that a lost wake-up left waiting."

    def handle(self, *args: Any, **options: Any) -> None:
        # The sweeps are frequent and harmless to repeat, so no schedule file is kept.
        app.start(["--quiet", "beat", "--scheduler=celery.beat:Scheduler"])
