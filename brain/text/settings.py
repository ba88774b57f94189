"""How a prompt is made. The team's choices give way to an agent's, and those to a call's."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db import models

from foundation.refusals import Invalid

MOST_FACTS = 80
MOST_CHARACTERS = 6000
FADE_DAYS, LONGEST_FADE = 90, 3650


class Format(models.TextChoices):
    FULL = "full", "Full: every fact whole"
    SHORT = "short", "Short: long facts cut, with an id to fetch"
    INDEX = "index", "Index: ids and first words"


class Recall(NamedTuple):
    max_facts: int = MOST_FACTS
    max_characters: int = MOST_CHARACTERS
    min_relevance: float = 0
    relevant: int = 0  # only so many of the facts that are relevant to the query; 0 fills the prompt
    related: int = 0
    format: str = Format.FULL.value


PRESETS: dict[str, dict[str, Any]] = {"focused": {"relevant": 5, "related": 2, "max_characters": 1500}}
RANGES = {
    "max_facts": (1, MOST_FACTS),
    "max_characters": (200, MOST_CHARACTERS),
    "min_relevance": (0, 1),
    "relevant": (0, MOST_FACTS),
    "related": (0, 10),
    "fade_days": (1, LONGEST_FADE),
}


def accept_settings(*, preset: str = "", **given: Any) -> dict[str, Any]:
    """None stands for no choice at this level."""
    if preset and preset not in PRESETS:
        raise Invalid("preset", f"Choose one of: {', '.join(PRESETS)}.")
    if given.get("format") not in (None, *Format.values):
        raise Invalid("format", f"Choose one of: {', '.join(Format.values)}.")
    for name, value in given.items():
        if name in RANGES and value is not None and not RANGES[name][0] <= value <= RANGES[name][1]:
            raise Invalid(name, "Give a number from {:,} to {:,}.".format(*RANGES[name]))
    return given | {name: value for name, value in PRESETS.get(preset, {}).items() if given.get(name) is None}


def overridden(recall: Recall, choices: Mapping[str, Any]) -> Recall:
    return recall._replace(**{name: choices[name] for name in Recall._fields if choices.get(name) is not None})
