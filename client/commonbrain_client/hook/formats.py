"""What each tool sends to a hook, and what it takes back."""

from typing import Any, NamedTuple


class Event(NamedTuple):
    name: str
    chat: str
    message: str | None  # None when a chat starts, or starts over


class Format(NamedTuple):
    start: str
    message: str
    end: str
    chat_field: str

    def ended(self, sent: dict[str, Any]) -> tuple[str, str] | None:
        """The chat and the path of its log. A chat that was not saved has none."""
        chat, log = sent.get(self.chat_field), sent.get("transcript_path")
        return (str(chat), str(log)) if sent.get("hook_event_name") == self.end and chat and log else None

    def event(self, sent: dict[str, Any]) -> Event | None:
        name, chat = sent.get("hook_event_name"), sent.get(self.chat_field)
        if name not in (self.start, self.message) or not chat:
            return None
        return Event(name, str(chat), None if name == self.start else str(sent.get("prompt") or ""))

    def reply(self, event: Event, context: str) -> dict[str, Any]:
        if self is CURSOR:
            return {"continue": True, "additional_context": context}
        return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}}

    def warning(self, text: str) -> dict[str, Any] | None:
        """For the person. Cursor can show one only by blocking the message."""
        return None if self is CURSOR else {"systemMessage": text}


CLAUDE_AND_CODEX = Format("SessionStart", "UserPromptSubmit", "SessionEnd", "session_id")
CURSOR = Format("sessionStart", "beforeSubmitPrompt", "sessionEnd", "conversation_id")
FORMATS = {"claude-code": CLAUDE_AND_CODEX, "codex": CLAUDE_AND_CODEX, "cursor": CURSOR}
