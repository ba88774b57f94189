"""The headings above a block, and the topic that they make."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from brain.text.drafts import TOPIC_LIMIT
from brain.transfer.rows import excerpt_of

_NUMBERING = re.compile(r"^\d{1,2}(?:\.\d+)*[.)] ")
_REMARK = re.compile(r" \([^()]*\)$")
_FILE_NAME = re.compile(r"\S+\.md|memory|claude|agents|readme|index|notes", re.IGNORECASE)
# Without such a heading, its items would say the opposite of what was meant.
_REVERSING = re.compile(
    r"^\W*(?:never|do not|don['’]?ts?|avoid|not|forbidden|deprecated|obsolete|rejected|anti-?patterns)\b"
    r"|\b(?:to avoid|not to do|out of scope)\b|:$",
    re.IGNORECASE,
)


class Section:
    def __init__(self, headings: dict[int, str]) -> None:
        self._headings = headings

    @classmethod
    def of_file(cls, name: str) -> "Section":
        """In a folder of notes, a file's name serves until its first heading."""
        stem = excerpt_of(PurePosixPath(name).stem)
        title = re.sub(r"[_-]+", " ", stem)
        return cls({1: title[:1].upper() + title[1:]})

    def below(self, level: int, heading: str) -> "Section":
        above = {each: text for each, text in self._headings.items() if each < level}
        return Section(above | {level: _NUMBERING.sub("", heading)})

    @cached_property
    def _path(self) -> list[str]:
        """The top heading names the whole document, so it counts only where it stands alone."""
        named = {level: text for level, text in self._headings.items() if text and not _FILE_NAME.fullmatch(text)}
        return [text for level, text in named.items() if level > 1 or len(named) == 1]

    @cached_property
    def heading(self) -> str:
        return " / ".join(text.rstrip(":") for text in self._path[-2:])

    @cached_property
    def reverses(self) -> bool:
        return any(_REVERSING.search(text) for text in self._path[-2:])

    @cached_property
    def topic(self) -> str:
        bare = [_REMARK.sub("", text.rstrip(":")) for text in self._path[-2:]]
        choices = (self.heading, " / ".join(bare), "".join(bare[-1:]))
        return excerpt_of(next((each for each in choices if len(each) <= TOPIC_LIMIT), choices[-1]), TOPIC_LIMIT)

    @cached_property
    def note(self) -> str:
        """For the details, where the topic couldn't hold the heading."""
        return "" if len(self.heading) <= TOPIC_LIMIT else f"Under the heading: {excerpt_of(self.heading, 1000)}"
