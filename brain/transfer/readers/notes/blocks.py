"""Markdown's blocks, parsed a window at a time so that a long file takes no more memory than a short one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Literal

from brain.text.drafts import TOPIC_LIMIT
from brain.transfer.readers.sources import Line
from brain.transfer.wrapping import BULLET, statements

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

WINDOW = 1000
_HIDDEN_HTML = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][\w-]*(?:\s[^<>]*)?/?>")


@dataclass
class Block:
    kind: Literal["heading", "paragraph", "item", "row", "code", "comment"]
    line: int
    text: str = ""
    number: int | None = None  # a heading's level, a numbered item's number, or the line of a row's header
    language: str = ""
    cells: list[tuple[str, str]] = field(default_factory=list)
    children: list["Block"] = field(default_factory=list)


def read_blocks(lines: Iterable[Line]) -> Iterator[Block]:
    lines = iter(lines)
    window: list[Line] = []
    while more := list(islice(lines, max(WINDOW, len(window)))):
        window += more
        blocks = _parse(window)
        if len(more) < WINDOW:
            yield from blocks
            return
        # The last block may go on, so it is parsed again with what follows: a row, below its table's header.
        last = blocks[-1] if blocks else Block("comment", window[-1][0])
        yield from (block for block in blocks if block.line < last.line)
        header = (last.number, last.number + 1) if last.kind == "row" and last.number else ()
        window = [line for line in window if line[0] >= last.line or line[0] in header]
    yield from _parse(window)


def _parse(window: list[Line]) -> list[Block]:
    # Text copied from a page has no-break spaces, after which a bullet would be none.
    tokens = _parser().parse("".join(line for _, line in window).replace("\0", "").replace("\xa0", " "))
    return list(_blocks(iter(tokens), window))


def _blocks(tokens: Iterator["Token"], window: list[Line]) -> Iterator[Block]:
    """Up to the end of the list item that the tokens are in. Lists and quotations are only wrappers."""
    for token in tokens:
        if token.type == "list_item_close":
            return
        start = token.map[0] if token.map else 0
        line = window[start][0]
        if token.type == "list_item_open":
            inside = list(_blocks(tokens, window))
            text = inside.pop(0).text if inside and inside[0].kind in ("paragraph", "heading") else ""
            yield Block("item", line, text, int(token.info) if token.info else None, children=inside)
        elif token.type in ("heading_open", "paragraph_open"):
            text = next(tokens).content
            if token.type == "heading_open" and not (token.markup == "-" and _is_prose(text)):
                yield Block("heading", line, text, int(token.tag[1]))
            elif token.level and not window[start][1].lstrip().startswith(">"):
                yield Block("paragraph", line, text)
            else:
                yield from _paragraphs(text, window, start)
        elif token.type in ("fence", "code_block"):
            yield Block("code", line, token.content.rstrip(), language="".join(token.info.split()[:1]))
        elif token.type == "table_open":
            yield from _rows(tokens, window, line)
        elif token.type == "html_block":
            yield from _html(token.content, window, start)


def _is_prose(underlined: str) -> bool:
    """Dashes right below a paragraph make it a heading, though they were meant as a rule."""
    return "\n" in underlined or len(underlined) > TOPIC_LIMIT or underlined.endswith(".")


def _paragraphs(text: str, window: list[Line], start: int) -> Iterator[Block]:
    for offset, statement in statements(text.split("\n")):
        if bullet := BULLET.match(statement):
            yield Block("item", window[start + offset][0], statement[bullet.end() :])
        elif statement.strip():
            yield Block("paragraph", window[start + offset][0], statement)


def _html(html: str, window: list[Line], start: int) -> Iterator[Block]:
    shown = _HIDDEN_HTML.sub(lambda found: "\n" * found[0].count("\n"), html)
    if shown != html:
        yield Block("comment", window[start][0], html)
    for block in _paragraphs(_TAG.sub(lambda found: " " + "\n" * found[0].count("\n"), shown), window, start):
        block.line = window[start][0]  # a window must not resume inside the element
        yield block


def _rows(tokens: Iterator["Token"], window: list[Line], header_line: int) -> Iterator[Block]:
    labels: list[str] = []
    cells: list[str] = []
    line, written = header_line, ""
    for token in tokens:
        if token.type == "table_close":
            return
        if token.type == "tr_open" and token.map:
            (line, written), cells = window[token.map[0]], []
        elif token.type == "inline":
            cells.append(token.content)
        elif token.type == "tr_close" and not labels:
            labels = cells
        elif token.type == "tr_close":
            # The parser drops cells past the header's width, which a pipe in a code span is enough to make.
            spilt = re.split(r"(?<!\\)\|", written.strip("> \t\n").strip("|"))[len(labels) - 1 :]
            if len(spilt) > 1:
                cells[-1] = "|".join(spilt).strip()
            yield Block("row", line, written, header_line, cells=list(zip(labels, cells, strict=True)))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Link definitions would vanish without a trace, so they are read as text.
    return MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable(["inline", "reference"])
