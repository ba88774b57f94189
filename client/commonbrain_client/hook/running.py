"""`brain hook`. Whatever goes wrong, the chat goes on: exit status 2 would block the person's message."""

import argparse
import json
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from commonbrain_client.errors import BrainError
from commonbrain_client.files import state_file, write_text
from commonbrain_client.hook.briefing import EVERY, brief
from commonbrain_client.hook.chats import chat_file, load_given, save_given, sweep
from commonbrain_client.hook.formats import FORMATS, Event, Format
from commonbrain_client.signin.logins import signed_in
from commonbrain_client.terminal import inert, note

TIME_LIMIT = 1.5
PAUSE_SECONDS = 30

T = TypeVar("T")


def run_hook(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="brain hook", description="Give a chat the team's memory.")
    parser.add_argument("tool", nargs="?", choices=FORMATS, help="answer only this tool's events")
    parser.add_argument("--every", type=int, default=EVERY, metavar="N", help="repeat the prompt after N messages")
    parser.add_argument("--timeout", type=float, default=TIME_LIMIT, metavar="SECONDS", help="give up after this long")
    parser.add_argument("--capture", action="store_true", help="send in a chat that has ended")
    try:
        options = parser.parse_args(arguments)
        sent = json.loads(sys.stdin.buffer.read())
        for format in [FORMATS[options.tool]] if options.tool else FORMATS.values():
            if event := format.event(sent):
                _answer(format, event, options)
                break
            if options.capture and (ended := format.ended(sent)):
                from commonbrain_client.hook.ending import capture_later

                capture_later(*ended)
                break
    except SystemExit as stop:
        return 1 if stop.code else 0
    except Exception as error:
        note(f"brain hook: {error}")
    return 0


def _answer(format: Format, event: Event, options: argparse.Namespace) -> None:
    starting = event.message is None
    try:
        client = signed_in()
        path = chat_file(client.url, event.chat)
        if starting:
            # After a compaction the chat has nothing. If this call fails, the next message must make up for it.
            path.unlink(missing_ok=True)
        before = load_given(path)
        text, given = _unless_slow(
            client.url,
            options.timeout,
            lambda: brief(client, chat=event.chat, message=event.message or "", given=before, every=options.every),
        )
    except BrainError as error:
        if starting:
            _print(format.warning(inert(f"Commonbrain gave this chat no memory yet. {error}")))
        raise
    if text:
        _print(format.reply(event, text))
    save_given(path, given)
    if starting:
        sweep(path.parent)


def _print(reply: dict[str, Any] | None) -> None:
    if reply:
        print(json.dumps(reply), flush=True)


def _unless_slow(url: str, seconds: float, work: Callable[[], T]) -> T:
    """Bounds name lookups and trickling answers too. A server that hung is then left alone for a while."""
    marker = state_file("pauses", url)
    with suppress(FileNotFoundError):
        if abs(time.time() - marker.stat().st_mtime) < PAUSE_SECONDS:
            raise BrainError("The server was too slow a moment ago.")
    results: list[T] = []
    errors: list[Exception] = []

    def attempt() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(seconds)
    if results:
        return results[0]
    if errors:
        raise errors[0]
    write_text(marker, "")
    raise BrainError(f"The server did not answer within {seconds:g} s.")
