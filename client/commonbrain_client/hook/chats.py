"""What each chat has been given: ids and a count, never a fact or a message."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from commonbrain_client.files import read_text, state_file, write_text

KEPT_SECONDS = 30 * 24 * 3600


class Given(NamedTuple):
    etag: str
    messages_since: int = 0
    extras: Sequence[str] = ()  # "id:version" of the facts added since that prompt


def chat_file(url: str, chat: str) -> Path:
    return state_file("chats", url, chat)


def load_given(path: Path) -> Given | None:
    try:
        return Given(**json.loads(read_text(path) or ""))
    except (ValueError, TypeError):
        return None


def save_given(path: Path, given: Given) -> None:
    write_text(path, json.dumps(given._asdict()))


def sweep(folder: Path) -> None:
    for path in folder.iterdir():
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > KEPT_SECONDS:
                path.unlink()
