"""Tells a wrapped paragraph from lines that each state something. Markdown sees no difference."""

import re
from collections.abc import Iterator
from itertools import pairwise

NOT_AN_ABBREVIATION = r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<!\b[DM]r)(?<!\bMs)"
BULLET = re.compile(r"[•◦▪●‣·–*-]\s+")
_LONGEST_PARAGRAPH = 60
_USUAL_WIDTHS = range(60, 125)
_STOPS = re.compile(r"""[.!?:。！？][)"”’*_`]*$""")
_RUNS_ON = re.compile(r"(?:[,，、(—]| (?:the|a|an|of|and|or|to|with|is|are|that|for|by))$")
_LOWER_CASE_WORD = re.compile(r"[(`]?[a-zß-öø-ÿа-я][^\sA-Z]*(?:\s|$)")
_LABELLED = re.compile(r"\*\*[^*]{1,40}(?::\*\*|\*\*:)")


def statements(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each with the index of its first line."""
    lines = [line.strip() for line in lines]
    # Where people write whole lines in lower case, a lower-case start says nothing.
    has_capitals = not _LOWER_CASE_WORD.match(lines[0]) or bool(_STOPS.search(lines[-1]))
    runs_on = [_runs_on(line, following, has_capitals) for line, following in pairwise(lines)]
    is_wrapped = len(lines) <= _LONGEST_PARAGRAPH and (5 * sum(runs_on) >= 2 * len(runs_on) or _is_filled(lines))
    start = 0
    for index, line in enumerate(lines[1:], 1):
        before = lines[index - 1]
        goes_on = runs_on[index - 1] or (is_wrapped and len(before) >= _USUAL_WIDTHS.start)
        if not goes_on or BULLET.match(line) or _LABELLED.match(line):
            yield start, "\n".join(lines[start:index])
            start = index
    yield start, "\n".join(lines[start:])


def _runs_on(line: str, following: str, has_capitals: bool) -> bool:
    if _STOPS.search(line[-8:]):
        return False
    if _RUNS_ON.search(line[-8:]):
        return True
    is_unfinished = len(line) >= _USUAL_WIDTHS.start or (len(line) >= 20 and bool(_STOPS.search(following[-8:])))
    return has_capitals and is_unfinished and bool(_LOWER_CASE_WORD.match(following))


def _is_filled(lines: list[str]) -> bool:
    """Lines of like length that mostly break mid-sentence, and then a full stop."""
    widths = [len(line) for line in lines[:-1]]
    breaks = sum(not _STOPS.search(line[-8:]) for line in lines[:-1])
    is_even = all(width in _USUAL_WIDTHS for width in widths) and max(widths) - min(widths) < 25
    return is_even and 2 * breaks >= len(widths) and bool(_STOPS.search(lines[-1][-8:]))
