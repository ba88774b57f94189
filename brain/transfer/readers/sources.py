"""An upload, or a file inside one, as numbered lines."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO

from brain.transfer.rows import excerpt_of
from foundation.refusals import Invalid

Line = tuple[int, str]

PIECE = 2**16
_PLACE_LENGTH = 200
_NOT_UTF_8 = re.compile("[\udc80-\udcff]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_OPEN_KEY = re.compile(r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?!.*-----END )")
_KEY_BODY = re.compile(r"""[\s>"']*+(?:[A-Za-z0-9+/=]*+|(?:Proc-Type|DEK-Info|Version|Comment): .*)[\s"',;\\]*""")


@dataclass(frozen=True)
class Source:
    file: IO[bytes]
    name: str
    place: str = ""
    depth: int = 0  # how many archives it is inside
    beside: frozenset[str] = frozenset()  # the names in its zip, without folder or extension

    @property
    def extension(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def place_of(self, part: str) -> str:
        return excerpt_of(f"{self.place}/{part}" if self.place else part, _PLACE_LENGTH)

    def start(self, size: int) -> bytes:
        self.file.seek(0)
        return self.file.read(size)

    def pieces(self, longest: int = -1) -> Iterator[Line]:
        """Lines with their ends. One that is over `longest` comes in pieces, under the same number."""
        self.file.seek(0)
        text = io.TextIOWrapper(self.file, encoding="utf-8-sig", errors="surrogateescape")
        number = 1
        try:
            while piece := text.readline(longest):
                if not piece.isascii() and _NOT_UTF_8.search(piece):
                    advice = "Save the file as UTF-8 (in Excel, “CSV UTF-8” or .xlsx) and upload it again."
                    raise Invalid("file", f"Line {number} is not UTF-8 text. {advice}")
                yield number, piece
                number += piece.endswith("\n")
        finally:
            if not text.closed:
                text.detach()  # or it would close the caller's file

    def lines(self) -> Iterator[Line]:
        return _with_whole_keys((number, _COLOUR_CODE.sub("", line)) for number, line in self.pieces())


def _with_whole_keys(lines: Iterable[Line]) -> Iterator[Line]:
    """Puts a private key on one line, so that it is masked as one and never split into facts."""
    key: list[Line] = []
    for number, line in lines:
        if key and ("-----END " in line or _KEY_BODY.fullmatch(line)):
            key.append((number, line))
            if "-----END " not in line or _OPEN_KEY.search(line):
                continue
            yield from _joined(key)
            key = []
            continue
        if key:
            yield from _joined(key)
        key = [(number, line)] if "PRIVATE KEY" in line and _OPEN_KEY.search(line) else []
        if not key:
            yield number, line
    if key:
        yield from _joined(key)


def _joined(key: list[Line]) -> Iterator[Line]:
    yield key[0][0], " ".join(line.rstrip("\n") for _, line in key) + "\n"
    if not key[-1][1].strip():
        yield key[-1]
