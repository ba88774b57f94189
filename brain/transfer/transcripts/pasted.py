"""A chat that was copied from a page or a terminal."""

import re

from brain.transfer.transcripts.turns import SPEAKERS, Role, Turn

_NAME = "|".join([*SPEAKERS, "system", "developer", "tool"])
_TIME = r"(?:\[[\d :./,TZAPM-]{4,30}\] )?"
_LABEL = re.compile(
    rf"{_TIME}(?:#{{1,6}} )?[*_]{{0,2}}(?P<inline>{_NAME})(?: said)?[*_]{{0,2}} ?[:：][*_]{{0,2}}(?: |$)"
    rf"|(?:#{{1,6}} |\*\*)(?P<alone>{_NAME})(?:\*\*)? *$",
    re.IGNORECASE,
)
_FENCE = re.compile(r" {0,3}(?:```[^`]*|~~~.*)$")


def pasted_turns(text: str) -> list[Turn]:
    """Text with no label is the user's."""
    turns: list[tuple[Role | None, list[str]]] = [("user", [])]
    in_code = False
    for line in text.split("\n"):
        if not in_code and (label := _LABEL.match(line)):
            turns.append((SPEAKERS.get((label["inline"] or label["alone"]).lower()), []))
            line = line[label.end() :]
        in_code ^= bool(_FENCE.match(line))
        turns[-1][1].append(line)
    return [Turn(role, "\n".join(lines)) for role, lines in turns if role]
