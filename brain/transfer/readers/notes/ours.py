"""Our own prompt and Markdown export. Their facts are taken as written, or they would come back as new ones."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from brain.text.prompts import CLOSING, CLOSING_WITH_MORE, CUT_SHORT, IN_SUMMARY, OPENING, SHORT_ID
from brain.transfer.markup import EXPORT_MARK, INDENT, unescaped
from brain.transfer.readers.entries import Entry
from brain.transfer.readers.json_items import item_entries
from brain.transfer.readers.sources import Line
from brain.transfer.rows import skipped_row

_PROMPT_ESCAPE = re.compile(r"(?<!\\)\\(?=#{1,6}(?: |$))")
_NOT_WHOLE = re.compile(rf"- (?:\[[0-9a-f]{{{SHORT_ID}}}\] |{IN_SUMMARY})")
_FENCE = re.compile(rf"{INDENT}`{{3,}}")
_SETTINGS = re.compile(rf"{INDENT}<!-- (\{{.*\}}) -->")
_HEADING = re.compile(r"(#{1,6})(?: (.*))?")


class Frames:
    """Says of each line in turn which of our own blocks it is in, if any."""

    def __init__(self) -> None:
        self._inside = ""

    def __call__(self, line: Line) -> str:
        text = line[1].rstrip()
        if text in (OPENING, EXPORT_MARK):
            self._inside = text
        elif text in (CLOSING, CLOSING_WITH_MORE):
            frame, self._inside = self._inside or OPENING, ""
            return frame
        return self._inside


def own_entries(place: str, lines: Iterable[Line], frame: str) -> Iterator[Entry]:
    for number, fact in _facts(iter(lines), frame):
        if frame == OPENING and _NOT_WHOLE.match(fact["text"]):
            yield skipped_row(place, number, "This line of a prompt only stands for what is known.", fact["text"])
        else:
            yield from item_entries(place, number, fact)


def _facts(lines: Iterator[Line], frame: str) -> Iterator[tuple[int, dict[str, Any]]]:
    topic, start = "", 0
    fact: dict[str, Any] = {}
    for number, whole in lines:
        line = whole.rstrip()
        if fact and _FENCE.fullmatch(line):
            fact["details"] = _up_to(line, lines)
        elif fact and (settings := _SETTINGS.fullmatch(line)):
            with suppress(ValueError, RecursionError):
                fact = json.loads(settings[1]) | fact
        elif heading := _HEADING.fullmatch(line):
            topic = "" if heading[1] == "#" else _as_given(heading[2] or "", frame)
        elif fact and line.startswith(INDENT) and not line.lstrip().startswith(("- ", "* ")):
            fact["text"] += f" {_as_given(line, frame)}"  # an editor wrapped it
        elif line and line not in (EXPORT_MARK, CUT_SHORT, CLOSING, CLOSING_WITH_MORE):
            if fact:
                yield start, fact
            start, fact = number, {"text": _as_given(line.strip(), frame), "topic": topic}
    if fact:
        yield start, fact


def _up_to(fence: str, lines: Iterator[Line]) -> str:
    inside = []
    for _, line in lines:
        if line.rstrip() == fence:
            break
        inside.append(line.removeprefix(INDENT))
    return "".join(inside)


def _as_given(text: str, frame: str) -> str:
    return unescaped(text) if frame == EXPORT_MARK else _PROMPT_ESCAPE.sub("", text, count=1)
