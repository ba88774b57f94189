"""The prompt's wording, and what fits in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from brain.text.fingerprints import text_hash

MOST_FACTS = 80
MOST_CHARACTERS = 6000

# The frame is whole lines with no markup. A fact's line starts with "- " and a topic's with "## ", and
# neither holds a line break, so neither can pass for the frame.
OPENING = "# Team memory: facts that people confirmed"
CLOSING = "End of team memory."
CLOSING_WITH_MORE = "End of team memory. More is known: search for it."

# Markdown reads a heading even inside a list item or a quotation.
_HEADING = re.compile(r"^((?:> ?|[-+*] |\d+[.)] )*)(?=#{1,6}(?: |$))")


class PromptFact(NamedTuple):
    """Sorts as the prompt lists facts: by topic, then oldest first."""

    topic_key: str
    key: int
    id: UUID
    version: int
    topic: str
    text: str


@dataclass(frozen=True)
class Prompt:
    text: str
    chosen: tuple[PromptFact, ...]
    omitted: int

    @cached_property
    def facts(self) -> tuple[UUID, ...]:
        return tuple(fact.id for fact in self.chosen)

    @cached_property
    def versions(self) -> list[tuple[UUID, int]]:
        return [(fact.id, fact.version) for fact in self.chosen]

    @cached_property
    def etag(self) -> str:
        return f'"{text_hash(f"{self.text}{[fact.key for fact in self.chosen]}{self.omitted}")}"'


def assemble(by_priority: Iterable[PromptFact], *, known: int) -> Prompt:
    """Takes facts in the order given, passing over any that no longer fits."""
    candidates = list({fact.key: fact for fact in by_priority}.values())
    known = max(known, len(candidates))
    closing = CLOSING
    chosen = _fitting(candidates, closing) if known <= MOST_FACTS else []
    if len(chosen) < known:
        closing = CLOSING_WITH_MORE
        chosen = _fitting(candidates, closing)
    lines, topic_key = [OPENING], None
    chosen.sort()
    for fact in chosen:
        if fact.topic_key != topic_key:
            topic_key = fact.topic_key
            lines.append(_heading(fact))
        lines.append(_line(fact))
    text = "\n".join([*lines, closing]) if chosen else ""
    return Prompt(text, tuple(chosen), known - len(chosen))


def _fitting(candidates: list[PromptFact], closing: str) -> list[PromptFact]:
    room = MOST_CHARACTERS - len(OPENING) - len(closing) - 1
    chosen: list[PromptFact] = []
    topics: dict[str, str] = {}
    for fact in candidates:
        cost = len(_line(fact)) + 1
        if fact.topic_key not in topics:
            cost += len(_heading(fact)) + 1
        if cost <= room:
            room -= cost
            # One spelling per topic, so that the heading printed is the one that was paid for.
            topic = topics.setdefault(fact.topic_key, fact.topic)
            chosen.append(fact if topic == fact.topic else fact._replace(topic=topic))
            if len(chosen) == MOST_FACTS:
                break
    return chosen


def _heading(fact: PromptFact) -> str:
    return f"## {fact.topic}"


def _line(fact: PromptFact) -> str:
    return "- " + (_HEADING.sub(r"\1\\", fact.text) if "#" in fact.text else fact.text)
