"""Who speaks in a chat."""

from typing import Literal, NamedTuple

Role = Literal["user", "assistant"]

SPEAKERS: dict[str, Role] = {
    **dict.fromkeys(("user", "human", "you", "me"), "user"),
    **dict.fromkeys(("assistant", "ai", "agent", "bot", "model"), "assistant"),
    **dict.fromkeys(("chatgpt", "claude", "codex", "copilot", "cursor", "gemini"), "assistant"),
}


class Turn(NamedTuple):
    role: Role
    text: str
