"""Gives each block what belongs to it: the list that it introduces, its code, and remarks on it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from brain.transfer.readers.notes.blocks import Block
from brain.transfer.readers.notes.inline import plain

_MOST_CHILDREN = 200
_REMARK = re.compile(r"[*_]*(?:why|how to apply|reason|rationale|examples?)[*_]*:[*_]* ", re.IGNORECASE)
_REFERS_BACK = re.compile(r"(?:It|Its|They|Their|Those|This is)\b|[^.]*\b(?:[Tt]hese|the above)\b")
_BOLD_LINE = re.compile(r"\*\*[^*]+[^*.!]\*\*")


def introduces(markdown: str) -> bool:
    return markdown.rstrip("*_ ").endswith((":", "：")) or bool(_BOLD_LINE.fullmatch(markdown))


def is_remark(block: Block) -> bool:
    return block.kind in ("paragraph", "item") and not block.children and bool(_REMARK.match(block.text))


def refers_back(text: str) -> bool:
    return bool(_REFERS_BACK.match(text)) and not text.endswith(":")


def is_fragment(markdown: str) -> bool:
    """Too few words to say what it is about: a path, a name, or a label and its value."""
    words = re.sub(r"`[^`]*`|\([^()]*\)", "", plain(markdown))
    if re.search(r"[\u0e00-\u0e7f\u3040-\u9fff]{5}", words):  # scripts without spaces
        return False
    return len(re.findall(r"\S*\w\S*", words[:200])) < (4 if ": " in words else 3)


def outlined(blocks: Iterable[Block]) -> Iterator[Block]:
    held: Block | None = None
    for block in blocks:
        if held and _owner(held, block) is held and len(held.children) >= _MOST_CHILDREN:
            yield held
            held = replace(held, children=[])
        if held and (owner := _owner(held, block)):
            owner.children.append(block)
            continue
        if held:
            yield held
        held = block
    if held:
        yield held


def _owner(held: Block, block: Block) -> Block | None:
    if held.kind not in ("paragraph", "item"):
        return None
    last = held.children[-1] if held.children else None
    if block.kind == "code" or is_remark(block):
        return last if last and last.kind == "item" and held.kind == "paragraph" else held
    is_listed = block.kind in ("item", "row") and (last is None or last.kind == block.kind)
    return held if is_listed and held.kind == "paragraph" and introduces(held.text) else None
