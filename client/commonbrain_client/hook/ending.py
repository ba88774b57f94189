"""Sends in a chat that has ended. A tool waits only a moment as it closes, so a process of its own does it."""

import sys
from pathlib import Path

from commonbrain_client.children import start_child
from commonbrain_client.signin.logins import signed_in
from commonbrain_client.transcripts import read_chat, why_not_capture


def capture_later(chat: str, log: str) -> None:
    start_child(__name__, chat, str(Path(log).expanduser().absolute()))


def _capture(chat: str, log: str) -> None:
    client = signed_in()
    if not why_not_capture(client) and (said := read_chat(Path(log)).said):
        client.capture(said, chat=chat)


if __name__ == "__main__":
    _capture(*sys.argv[1:])
