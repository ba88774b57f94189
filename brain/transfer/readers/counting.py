"""Quick counts of the slow formats, so that a file with too much in it is refused without being parsed."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import IO

from brain.transfer.readers import limits
from brain.transfer.readers.sources import PIECE, Source
from brain.transfer.wrapping import statements

_LINES_AT_A_TIME = 1000
# Not indented, no heading, no rule, and no introduction to a list.
_MAY_STATE = re.compile(r"(?![\s#])(?=.*?\w).*[^:\s]\s*\Z")
# A row's last value, any empty cells, and its end.
_FILLED_ROW = re.compile(rb"</(?:v(?<!></v)|is)></c>(?:<c [^>]*/>)*</row>")


def check_notes(source: Source) -> None:
    source.file.seek(0)
    if sum(piece.count(b"\n") for piece in iter(lambda: source.file.read(PIECE), b"")) < limits.MOST_FACTS:
        return
    counted = 0
    for is_text, paragraph in groupby(_outer_lines(source), bool):
        while is_text and (stretch := list(islice(paragraph, _LINES_AT_A_TIME))):
            counted += sum(1 for _ in statements(stretch))
            limits.check_count(counted)


def rows_below_header(sheet: IO[bytes]) -> int:
    rows, rest = 0, b""
    while more := sheet.read(16 * PIECE):
        whole, end, rest = (rest + more).rpartition(b"</row>")
        rows += len(_FILLED_ROW.findall(whole + end))
    return max(rows - 1, 0)


def _outer_lines(source: Source) -> Iterator[str]:
    """A line that can't be a fact of its own is given as empty."""
    is_code = False
    for _, line in source.pieces():
        is_code ^= line.startswith(("```", "~~~"))
        yield line if not is_code and _MAY_STATE.match(line) else ""
