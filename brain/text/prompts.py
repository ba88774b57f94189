"""The prompt's wording, and what fits in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from brain.text.drafts import STAND_INS, Kind
from brain.text.fingerprints import CONTESTED_NOTE, text_hash
from brain.text.settings import Format, Recall

# The frame is whole lines with no markup. A fact's line starts with "- " and a topic's with "## ", and
# neither holds a line break, so neither can pass for the frame.
OPENING = "# Team memory: facts that people confirmed"
CLOSING = "End of team memory."
CLOSING_WITH_MORE = "End of team memory. More is known: search for it."
CUT_SHORT = "Where a line has an [id], fetch that for all of it."
IN_SUMMARY = "In summary: "
SHORT_ID = 8
_CUT_AFTER = {Format.SHORT.value: 120, Format.INDEX.value: 32}
# Markdown reads a heading even inside a list item or a quotation.
_HEADING = re.compile(r"^((?:> ?|[-+*] |\d+[.)] )*)(?=#{1,6}(?: |$))")


class Section(IntEnum):
    SHARED = 0
    PERSONAL = 1
    PROCEDURES = 2


SECTION_HEADINGS = {
    Section.PERSONAL: "# About the person in this chat, for them alone",
    Section.PROCEDURES: "# Procedures: fetch one by its name or id for the steps",
}


class PromptFact(NamedTuple):
    """Sorts as the prompt lists facts: by section and topic, a summary first, then oldest first."""

    section: Section
    topic_key: str
    is_counted: bool  # a summary or a profile is never "left out"
    key: int
    id: UUID
    version: int
    topic: str
    text: str
    line: str
    is_personal: bool


@dataclass(frozen=True)
class Prompt:
    text: str
    chosen: tuple[PromptFact, ...]
    omitted: int

    @cached_property
    def facts(self) -> tuple[UUID, ...]:
        return tuple(fact.id for fact in self.chosen)

    @cached_property
    def receipts(self) -> list[tuple[UUID, int, bool]]:
        return [(fact.id, fact.version, fact.is_personal) for fact in self.chosen]

    @cached_property
    def etag(self) -> str:
        return f'"{text_hash(f"{self.text}{[fact.key for fact in self.chosen]}{self.omitted}")}"'


def place_of(kind: str, topic_key: str, *, is_personal: bool) -> tuple[Section, str, bool]:
    """Procedures and the profile stand under no topic."""
    if kind == "procedure":
        return Section.PROCEDURES, "", True
    section = Section.PERSONAL if is_personal else Section.SHARED
    return section, "" if kind == "profile" else topic_key, kind not in STAND_INS


def line_for(id: UUID, text: str, *, kind: str, format: str, is_doubted: bool) -> str:
    if kind != "fact" or format != "full":
        shown = text if kind == Kind.PROCEDURE else _first_words(text, _CUT_AFTER.get(format, len(text)))
        needs_id = shown != text or kind == Kind.PROCEDURE or format == Format.INDEX
        text = f"[{id.hex[:SHORT_ID]}] " * needs_id + IN_SUMMARY * (kind == Kind.SUMMARY) + shown
    return "- " + (_HEADING.sub(r"\1\\", text) if "#" in text else text) + CONTESTED_NOTE * is_doubted


def assemble(by_priority: Iterable[PromptFact], *, in_force: int, recall: Recall) -> Prompt:
    """Takes facts in the order given, passing over any that no longer fits."""
    candidates = list({fact.key: fact for fact in by_priority}.values())
    in_force = max(in_force, _counted(candidates))
    opening = [OPENING] if recall.format == Format.FULL else [OPENING, CUT_SHORT]
    closing = CLOSING
    chosen = _fitting(candidates, [*opening, closing], recall) if in_force <= recall.max_facts else []
    if not chosen or _counted(chosen) < in_force:
        closing = CLOSING_WITH_MORE
        chosen = _fitting(candidates, [*opening, closing], recall)
    lines, section, topic_key = opening, Section.SHARED, ""
    chosen.sort()
    for fact in chosen:
        if fact.section != section:
            section, topic_key = fact.section, ""
            lines.append(SECTION_HEADINGS[section])
        if fact.topic_key != topic_key:
            topic_key = fact.topic_key
            lines.append(f"## {fact.topic}")
        lines.append(fact.line)
    text = "\n".join([*lines, closing]) if chosen or in_force else ""
    return Prompt(text, tuple(chosen), in_force - _counted(chosen))


def _fitting(candidates: list[PromptFact], frame: list[str], recall: Recall) -> list[PromptFact]:
    room = recall.max_characters - len("\n".join(frame))
    chosen: list[PromptFact] = []
    sections = {Section.SHARED}
    topics: dict[tuple[Section, str], str] = {}
    for fact in candidates:
        if len(fact.line) >= room:  # as most are, once it is nearly full
            continue
        cost, place = len(fact.line) + 1, fact[:2]
        if place not in topics:
            cost += len(f"## {fact.topic}\n") if fact.topic_key else 0
            cost += len(SECTION_HEADINGS[fact.section]) + 1 if fact.section not in sections else 0
        if cost <= room:
            room -= cost
            sections.add(fact.section)
            # One spelling per topic, so that the heading printed is the one that was paid for.
            topic = topics.setdefault(place, fact.topic)
            chosen.append(fact if topic == fact.topic else fact._replace(topic=topic))
            if len(chosen) == recall.max_facts:
                break
    return chosen


def _counted(facts: list[PromptFact]) -> int:
    return sum([fact.is_counted for fact in facts])


def _first_words(text: str, characters: int) -> str:
    if len(text) <= characters:
        return text
    start = text[:characters]
    return (start.rpartition(" ")[0] or start) + "…"
