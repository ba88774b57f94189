"""What the background model is asked to do."""

from collections.abc import Sequence

from pydantic import BaseModel

from brain.drafting.model import ask
from brain.text.drafts import TEXT_LIMIT

PERSON_WAITS_SECONDS = 20


class Lasting(BaseModel):
    quote: str
    text: str
    topic: str = ""
    personal: bool = False


class Found(BaseModel):
    facts: list[Lasting]


class Pattern(BaseModel):
    text: str
    facts: list[int]


class Overview(BaseModel):
    summary: str
    patterns: list[Pattern] = []


class Rewritten(BaseModel):
    query: str


def find_lasting_facts(turns: Sequence[str], topics: Sequence[str]) -> list[Lasting]:
    instructions = (
        "You pick out what a team's shared memory should keep from a chat. Keep only what the user stated, and what "
        "will still hold in months: decisions, conventions, who owns what, and the user's own stated preferences. "
        "Leave out questions, guesses, the task at hand, secrets, and whatever only the assistant said. Most chats "
        'hold nothing. Answer with JSON: {"facts": [{"quote": the user\'s words, copied exactly, "text": one sentence '
        'that makes sense alone, "topic": a short heading, from `topics` if one fits, "personal": true only for a '
        "preference of the user's own}]}."
    )
    return ask(instructions, {"topics": list(topics), "chat": list(turns)}, Found).facts


def draft_overview(topic: str, facts: Sequence[str]) -> Overview:
    instructions = (
        "You are given a team's numbered facts on one topic. Say nothing that they do not. Answer with JSON: "
        f'{{"summary": their gist, in under {TEXT_LIMIT - 100} characters, "patterns": up to two of {{"text": a '
        'general rule that follows from three or more of them, "facts": their numbers}}, if any is plain.'
    )
    return ask(instructions, {"topic": topic, "facts": dict(enumerate(facts, 1))}, Overview)


def rewrite_query(query: str) -> str:
    instructions = (
        "Rewrite a search of a team's notes in the words that a note which answers it would use. Mend typos, spell "
        'out abbreviations, and keep names and codes. Answer with JSON: {"query": the new search, in under 20 words}.'
    )
    return ask(instructions, {"query": query}, Rewritten, seconds=PERSON_WAITS_SECONDS).query
