"""A chat as JSON: an API's messages, a Claude Code session or a Codex rollout."""

import json
import re
from typing import Any

from brain.transfer.transcripts.injected import without_injected
from brain.transfer.transcripts.turns import SPEAKERS, Turn
from foundation.refusals import Invalid

_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_TEXT_PARTS = ("text", "input_text", "output_text")
# Tools also log copies of whole requests, with injected text under the user's role.
_SPOKEN_RECORDS = ("message", "user", "assistant", "attachment", "response_item")
# Claude Code's marks on lines that the person neither typed nor was told.
_NOT_SPOKEN = ("isMeta", "isSidechain", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage")


def logged_turns(text: str) -> list[Turn] | None:
    """None if this is not JSON. Broken JSON is refused: as pasted text, a tool's output would count as the user's."""
    if not _JSON.match(text):
        return None
    records = _records(text)
    if not records:
        raise Invalid("transcript", "This starts as JSON but is not valid. Send the whole file, or the chat as text.")
    if any(_is_subagent(record) for record in records):
        return []
    return [turn for record in records if (turn := _turn(record))]


def _records(text: str) -> list[dict[str, Any]]:
    whole = _decoded(text)
    # Only "\n" ends a record: JSON may hold other line separators unescaped. A torn line decodes to nothing.
    lines = (line for line in text.strip().split("\n") if line.startswith("{"))
    records = []
    for value in map(_decoded, lines) if whole is None else [whole]:
        inside = value.get("messages", value.get("input", value)) if isinstance(value, dict) else value
        records += inside if isinstance(inside, list) else [value]
    return [record for record in records if isinstance(record, dict)]


def _decoded(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def _is_subagent(record: dict[str, Any]) -> bool:
    """In such a rollout, the "user" is another agent."""
    return record.get("type") == "session_meta" and "subagent" in _inside(_inside(record, "payload"), "source")


def _turn(record: dict[str, Any]) -> Turn | None:
    if record.get("type", "message") not in _SPOKEN_RECORDS:
        return None
    attachment = _inside(record, "attachment")
    origin = _inside(attachment or record, "origin").get("kind", "human")
    if origin != "human" or any(record.get(mark) for mark in _NOT_SPOKEN):
        return None
    if attachment.get("type") == "queued_command" and attachment.get("commandMode", "prompt") == "prompt":
        return Turn("user", _text(attachment.get("prompt")))  # typed while Claude Code was working
    # Codex repeats each message as an event, which is passed over.
    message = _inside(record, "payload" if record.get("type") == "response_item" else "message") or record
    role = SPEAKERS.get(str(message.get("role") or record.get("role")).lower())
    return Turn(role, _text(message.get("content"))) if role else None


def _inside(record: dict[str, Any], key: str) -> dict[str, Any]:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def _text(content: Any) -> str:
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) and part.get("type") in _TEXT_PARTS else part for part in parts)
    return "\n\n".join(without_injected(text) for text in texts if isinstance(text, str))
