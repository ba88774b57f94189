"""What of a chat may leave this machine. A log is only thinned here: the server finds its turns."""

import hashlib
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from commonbrain_client.client import Client

_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_SESSION_LOG = re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl$")

# Only what is listed is sent, so a kind of record that a tool adds later stays here.
_TYPES = (
    *("user", "assistant", "attachment", "queued_command", "response_item", "message"),
    *("text", "input_text", "output_text"),
)
_CONTENTS = ("messages", "input", "message", "payload", "attachment", "prompt", "content", "text")
_LABELS = ("type", "role", "origin", "commandMode")
_UNHEARD_ROLES = ("system", "developer", "tool", "function")
# Tools put a shell's output, open files and reminders among the person's words, as in <bash-stdout>.
# Cursor wraps the words themselves.
_INSERTED = re.compile(r"</?user_query>|<(timestamp|[a-z]+[-_][\w-]+)(?: [^<>\n]*)?>(?:(?!<\1[ >]).)*?</\1>", re.DOTALL)


class Chat(NamedTuple):
    id: str
    said: str


def why_not_capture(client: Client) -> str:
    status = client.status()
    if not status["capture"]:
        return f"Capture is off in this team, so no chat is sent. An admin can turn it on at {client.url}/captures."
    return "You are incognito, so no chat is sent." if status["incognito"] else ""


def logs_in(folder: Path) -> list[Path]:
    """Only those named for a session: a tool's history.jsonl holds every chat's messages, incognito or not."""
    return sorted(path for path in folder.rglob("*.jsonl") if _SESSION_LOG.search(path.name))


def read_chat(path: Path | None) -> Chat:
    """With no path, from standard input. A log's id is the one that its tool gives the hook."""
    text = (path.read_bytes() if path else sys.stdin.buffer.read()).decode("utf-8-sig", errors="replace")
    named = _SESSION_LOG.search(path.name) if path else None
    # Other chats go by what stays the same as they grow.
    id = hashlib.sha256(ascii(path.resolve() if path else text[:200]).encode()).hexdigest()[:32]
    if not (_JSON.match(text) or (path and path.suffix == ".jsonl")):  # a log's first line may be damaged
        return Chat(named[1] if named else id, text.strip())
    spoken = []
    for record in _records(text):
        if isinstance(record, dict):
            meta = record.get("payload", {}) if record.get("type") == "session_meta" else {}
            id = record.get("sessionId") or meta.get("id") or id
            if "subagent" in meta.get("source", ""):  # its "user" is another agent
                return Chat(id, "")
        if kept := _spoken(record):
            spoken.append(json.dumps(kept))
    return Chat(named[1] if named else id, "\n".join(spoken))


def _records(text: str) -> Iterator[Any]:
    try:
        whole = json.loads(text, strict=False)
    except ValueError:
        for line in text.split("\n"):
            with suppress(ValueError):  # the tool may be in the middle of writing it
                yield json.loads(line, strict=False) if line.startswith("{") else None
    else:
        yield from whole if isinstance(whole, list) else [whole]


def _spoken(value: Any) -> Any:
    """The same shape, with nothing but speech in it."""
    if isinstance(value, str):
        return _INSERTED.sub("", value).strip()
    if isinstance(value, list):
        return list(filter(None, map(_spoken, value)))
    if not isinstance(value, dict) or not _is_speech(value):
        return None
    if "role" in value and isinstance(value.get("message"), dict):  # as Cursor has it
        return _spoken({"role": value["role"], **value["message"]})
    contents = {key: kept for key in _CONTENTS if (kept := _spoken(value.get(key)))}
    return contents and contents | {key: value[key] for key in _LABELS if key in value}


def _is_speech(record: dict[str, Any]) -> bool:
    """Claude Code marks what nobody said with flags such as isMeta and isSidechain."""
    is_marked = any(key.startswith("is") and value is True for key, value in record.items())
    return record.get("type", "message") in _TYPES and record.get("role") not in _UNHEARD_ROLES and not is_marked
