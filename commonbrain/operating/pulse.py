"""The worker and the scheduler say in Postgres that they are at work, so that any process on any machine can ask."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.cache import cache
from django.db import Error, connection

EVERY_SECONDS, LASTS_SECONDS = 8, 30


class Pulse:
    """Receives the Celery signals that show a process to be doing its job, and not merely running."""

    def __init__(self, part: str, alive_file: Path | None) -> None:
        self.part, self.alive_file, self.next_at = part, alive_file, 0.0

    def beat(self, **signal: Any) -> None:
        if time.monotonic() < self.next_at:
            return
        self.next_at = time.monotonic() + EVERY_SECONDS
        if self.alive_file:
            self.alive_file.touch()
        with suppress(Error):
            cache.set(f"pulse-{self.part}", True, LASTS_SECONDS)
        connection.close()  # the scheduler has no other use for one, and would not notice that it broke


def has_pulse(part: str) -> bool:
    return bool(cache.get(f"pulse-{part}"))
