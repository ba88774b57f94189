from pathlib import Path
from typing import Any

from celery.signals import after_task_publish, beat_init
from django.core.management import CommandParser

from commonbrain.celery import app
from commonbrain.management.base import ProductCommand
from commonbrain.operating.pulse import Pulse


class Command(ProductCommand):
    help = "Runs Celery's scheduler, which sweeps up work that a lost wake-up left waiting."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--alive-file", type=Path, help="touched while it sweeps, for a health check")

    def handle(self, *args: Any, alive_file: Path | None, **options: Any) -> None:
        pulse = Pulse("scheduler", alive_file)
        for signal in (beat_init, after_task_publish):
            signal.connect(pulse.beat, weak=False)
        # The sweeps are frequent and harmless to repeat, so no schedule file is kept.
        app.start(["--quiet", "beat", "--scheduler=celery.beat:Scheduler"])
