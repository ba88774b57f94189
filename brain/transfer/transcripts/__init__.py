"""A chat as its turns: what the person and the agent said, and nothing that a program added."""

from brain.transfer.transcripts.injected import without_injected
from brain.transfer.transcripts.logs import logged_turns
from brain.transfer.transcripts.pasted import pasted_turns
from brain.transfer.transcripts.requests import Request, explicit_requests
from brain.transfer.transcripts.turns import Turn
from foundation.text.cleaning import visible_text
from foundation.text.masking import mask_secrets

__all__ = ["Request", "Turn", "explicit_requests", "read_transcript"]


def read_transcript(text: str) -> list[Turn]:
    """Secrets are masked here, while a key that spans lines is still whole."""
    text = text.removeprefix("\ufeff")
    turns = logged_turns(text)
    if turns is None:
        turns = pasted_turns(without_injected(visible_text(text)))
    cleaned = (Turn(role, mask_secrets(without_injected(visible_text(said)))) for role, said in turns)
    return [turn for turn in cleaned if turn.text]
