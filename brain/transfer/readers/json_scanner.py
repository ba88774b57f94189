"""Steps through a JSON document, holding one item at a time and knowing its line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from brain.transfer.readers.sources import PIECE, Line
from foundation.refusals import Invalid

DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)  # numbers stay as they were written
_SPACE = re.compile(r"\s*")
_LONGEST_NUMBER = 64


class Scanner:
    def __init__(self, pieces: Iterator[Line]) -> None:
        self.line = 1
        self._pieces = pieces
        self._text = ""
        self._at = 0

    def peek(self) -> str:
        """The next character that isn't a space; empty at the end."""
        while True:
            spaces = _SPACE.match(self._text, self._at)
            self._move_to(spaces.end() if spaces else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if not self._read_more():
                    self._move_to(error.pos)
                    raise self._fault(error.msg.removesuffix(" at")) from None
            except RecursionError:
                raise self._fault("It is nested too deeply") from None
            else:
                if end + _LONGEST_NUMBER < len(self._text) or not self._read_more():
                    self._move_to(end)
                    return value

    def items(self) -> Iterator[int]:
        """Enters an array or an object and stops before each member, for the caller to take. Gives its line."""
        closing = "]" if self.peek() == "[" else "}"
        self._at += 1
        while self.peek() != closing:
            yield self.line
            if self.peek() != closing:
                self._take(",")
        self._at += 1

    def key(self) -> str:
        if self.peek() != '"':
            raise self._fault("Expecting a name in double quotes")
        key = str(self.value())
        self._take(":")
        return key

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._fault(f"Expecting “{mark}”" if self.peek() else "The file ends too early")
        self._at += 1

    def _move_to(self, position: int) -> None:
        self.line += self._text.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        """At least doubles what is held, so that a long value is decoded only a few times."""
        wanted, more = max(PIECE, len(self._text) - self._at), []
        while wanted > 0 and (piece := next(self._pieces, None)):
            more.append(piece[1])
            wanted -= len(piece[1])
        if more:
            self._text, self._at = self._text[self._at :] + "".join(more), 0
        return bool(more)

    def _fault(self, cause: str) -> Invalid:
        return Invalid("file", f"Line {self.line} is not valid JSON. {cause}. Mend it, or export the file again.")
