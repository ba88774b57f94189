from pathlib import Path
from typing import Any

from celery.signals import after_task_publish
from django.core.management import CommandParser

from commonbrain.celery import app
from commonbrain.management.base import ProductCommand


class Command(ProductCommand):
    help = "Runs Celery's scheduler, which sweeps up work that a lost wake-up left waiting."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--alive-file", type=Path, help="touched at every sweep, for a health check")

    def handle(self, *args: Any, alive_file: Path | None, **options: Any) -> None:
        if alive_file:
            after_task_publish.connect(lambda **signal: alive_file.touch(), weak=False)
        # The sweeps are frequent and harmless to repeat, so no schedule file is kept.
        app.start(["--quiet", "beat", "--scheduler=celery.beat:Scheduler"])
