import time
from collections.abc import Callable
from typing import TypeVar

from commonbrain_client.terminal import progress

PATIENCE = 120  # seconds

T = TypeVar("T")


def follow(state: T, ask_again: Callable[[], T], doing: Callable[[T], str]) -> T:
    """Shows what the server is doing until that is nothing, or has stood still for too long."""
    pause, changed_at = 0.05, time.monotonic()
    try:
        while (line := doing(state)) and time.monotonic() - changed_at < PATIENCE:
            progress(line)
            time.sleep(pause := min(2 * pause, 1))
            if (newer := ask_again()) != state:
                state, changed_at = newer, time.monotonic()
    finally:
        progress("")
    return state
