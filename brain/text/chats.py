from uuid import UUID

from brain.text.fingerprints import text_hash
from foundation.refusals import Invalid
from foundation.text.cleaning import one_line, visible_text

CHAT_ID_LIMIT = 200


def chat_key(chat_id: str, agent_id: UUID | None) -> str:
    """Only a hash is kept, since a caller's id for a chat may be a secret. No id means the agent's default chat."""
    if len(chat_id) > CHAT_ID_LIMIT:
        raise Invalid("chat", f"This is {len(chat_id):,} characters long; the limit is {CHAT_ID_LIMIT}.")
    chat_id = one_line(visible_text(chat_id))
    return text_hash(f"chat {chat_id}" if chat_id else f"agent {agent_id}")


def is_named(chat_id: str) -> bool:
    return bool(one_line(visible_text(chat_id)))
