"""Markdown and plain text, from top to bottom."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

from brain.transfer.readers.entries import Entry
from brain.transfer.readers.notes.blocks import Block, read_blocks
from brain.transfer.readers.notes.inline import plain
from brain.transfer.readers.notes.links import NOT_UPLOADED, is_index_entry, linked_notes, only_links
from brain.transfer.readers.notes.ours import Frames, own_entries
from brain.transfer.readers.notes.outline import outlined
from brain.transfer.readers.notes.sections import Section
from brain.transfer.readers.notes.wording import Wording
from brain.transfer.readers.sources import Line, Source
from brain.transfer.rows import Row, skipped_row

_LONGEST_FRONT_MATTER = 200
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(?:#.*\n|\n)*[\w\"-]+ ?[:=].*\n(?:.*\n)*?(?:\1|\.\.\.) *(?:\n|\Z)")


def note_entries(source: Source) -> Iterator[Entry]:
    lines = source.lines()
    start = list(islice(lines, _LONGEST_FRONT_MATTER))
    if front := _FRONT_MATTER.match("".join(line for _, line in start)):
        yield skipped_row(source.place, 1, "Front matter is not a fact.", front[0].strip("-+\n "))
        del start[: front[0].rstrip("\n").count("\n") + 1]
    for frame, part in groupby(chain(start, lines), Frames()):
        yield from _part_entries(source, frame, part)


def _part_entries(source: Source, frame: str, lines: Iterable[Line]) -> Iterator[Entry]:
    return own_entries(source.place, lines, frame) if frame else _written(source, lines)


def _written(source: Source, lines: Iterable[Line]) -> Iterator[Entry]:
    wording = Wording(source, Section.of_file(source.name) if source.depth else Section({}))
    bare: Block | None = None  # a heading with nothing below it yet
    unfollowed: Block | None = None
    for block in outlined(read_blocks(lines)):
        if block.kind == "heading":
            if bare and (bare.number or 0) >= (block.number or 0):
                yield _bare_heading(source, bare)
            bare, wording = block, Wording(source, wording.section.below(block.number or 1, plain(block.text)))
        else:
            bare, unfollowed = None, unfollowed or _unfollowed(source, block)
            yield from wording.entries(block)
    if bare:
        yield _bare_heading(source, bare)
    if unfollowed:
        yield skipped_row(source.place, unfollowed.line, NOT_UPLOADED, plain(unfollowed.text))


def _bare_heading(source: Source, heading: Block) -> Row:
    return skipped_row(source.place, heading.line, "This heading has nothing below it.", plain(heading.text))


def _unfollowed(source: Source, block: Block) -> Block | None:
    """An index's line can be a fact itself, and the report must still say that its file is missing."""
    for each in (block, *block.children):
        if is_index_entry(each.text) and not only_links(each.text) and not linked_notes(each.text) <= source.beside:
            return each
    return None
