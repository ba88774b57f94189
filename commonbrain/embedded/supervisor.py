"""Runs child processes, restarts those that die, and leaves none behind."""

import ctypes
import fcntl
import logging
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandError

logger = logging.getLogger(__name__)

STOP_SECONDS = 10
RESTART_PAUSE_SECONDS = 2
_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)


class FolderInUse(CommandError):
    pass


@dataclass
class Child:
    name: str
    command: Sequence[str | Path]
    stop_signal: signal.Signals = signal.SIGTERM
    keep_open: Sequence[int] = ()
    log: Path | None = None
    options: dict[str, Any] = field(default_factory=dict)
    process: subprocess.Popen[bytes] = field(init=False)
    started_at: float = 0


class Supervisor(ExitStack):
    """Owns a data folder while it is entered. Children stop in reverse order when it is left."""

    def __init__(self, data: Path) -> None:
        super().__init__()
        self.data = data
        self.children: list[Child] = []

    def __enter__(self) -> "Supervisor":
        super().__enter__()
        if not _try_lock(self.enter_context((self.data / "serve.lock").open("w"))):
            self.close()
            raise FolderInUse(f"Commonbrain is already running on {self.data}.")
        # Every child inherits this one, so holding it proves that the children of a killed run are gone.
        self._children_lock = self.enter_context((self.data / "children.lock").open("w"))
        if not wait_until(lambda: _try_lock(self._children_lock), seconds=30):
            self.close()
            raise CommandError(f"Processes of an earlier run are still using {self.data}. Stop them first.")
        return self

    def start(self, *children: Child) -> None:
        """Starts children that don't depend on one another, and so can be stopped together."""
        started: list[Child] = []
        self.callback(_stop, started)
        for child in children:
            self._spawn(child)
            started.append(child)
        self.children += children

    def await_ready(self, child: Child, is_ready: Callable[[], bool]) -> None:
        # No deadline: Postgres may be replaying a long log.
        wait_until(lambda: child.process.poll() is not None or is_ready(), seconds=float("inf"))
        if child.process.poll() is not None:
            last_lines = child.log.read_text(errors="replace").splitlines()[-5:] if child.log else []
            raise CommandError("\n".join([f"The {child.name} did not start.", *last_lines]))

    def watch(self) -> None:
        while True:
            time.sleep(0.2)
            for child in self.children:
                if child.process.poll() is not None and time.monotonic() > child.started_at + RESTART_PAUSE_SECONDS:
                    logger.warning(
                        "The %s stopped (status %s); starting it again.", child.name, child.process.returncode
                    )
                    self._spawn(child)

    def _spawn(self, child: Child) -> None:
        def stop_with_parent() -> None:
            if sys.platform == "linux":
                _libc.prctl(_PR_SET_PDEATHSIG, int(child.stop_signal))

        with ExitStack() as files:
            log = files.enter_context(child.log.open("ab")) if child.log else None
            child.started_at = time.monotonic()
            child.process = subprocess.Popen(
                child.command,
                stdin=subprocess.DEVNULL,
                stdout=log or subprocess.DEVNULL,  # our own log to stderr; this is only Celery's chatter
                stderr=log,
                pass_fds=[self._children_lock.fileno(), *child.keep_open],
                process_group=0,  # Ctrl-C reaches this process alone, which then stops the others in order
                preexec_fn=stop_with_parent,
                **child.options,
            )


def wait_until(condition: Callable[[], bool], *, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.03)
    return True


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _stop(children: list[Child]) -> None:
    for child in children:
        child.process.send_signal(child.stop_signal)
    for child in children:
        try:
            child.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            child.process.kill()
            child.process.wait()
