"""Finds the items in JSON and JSON Lines."""

import re
from collections.abc import Iterator
from typing import Any

from brain.transfer.readers.entries import Entry
from brain.transfer.readers.fields import UNDERSTOOD, name_key
from brain.transfer.readers.json_items import is_item, item_entries
from brain.transfer.readers.json_scanner import DECODER, Scanner
from brain.transfer.readers.sources import PIECE, Source
from brain.transfer.rows import excerpt_of, failed_row, skipped_row
from foundation.refusals import Invalid

_LISTS = {"facts", "memories", "results", "items", "data", "records", "rows", "entries", "entities", "relations"}
_MOST_WRAPPERS = 3
_AN_OBJECT_A_LINE = re.compile(r'\s*\{[ \t]*".*\n\s*?^\{', re.MULTILINE)


def json_entries(source: Source, head: str) -> Iterator[Entry]:
    if _AN_OBJECT_A_LINE.match(head) and not head.lstrip().partition("\n")[0].rstrip().endswith("["):
        yield from _json_lines(source)
        return
    scanner = Scanner(source.pieces(PIECE))
    while scanner.peek():
        yield from _document(scanner, source.place, depth=0)


def _json_lines(source: Source) -> Iterator[Entry]:
    for number, line in source.pieces():
        if line.strip():
            try:
                item = DECODER.decode(line.strip().lstrip("\ufeff").removesuffix(","))
            except (ValueError, RecursionError):
                # No excerpt: JSON's escapes can hide a secret from masking.
                yield failed_row(source.place, number, "This line is not valid JSON.")
            else:
                yield from item_entries(source.place, number, item)


def _document(scanner: Scanner, place: str, *, depth: int) -> Iterator[Entry]:
    if scanner.peek() == "[":
        for line in scanner.items():
            yield from item_entries(place, line, scanner.value())
    elif scanner.peek() == "{":
        yield from _wrapper(scanner, place, depth)
    else:
        yield from item_entries(place, scanner.line, scanner.value())


def _wrapper(scanner: Scanner, place: str, depth: int) -> Iterator[Entry]:
    """An object around the lists of facts, or one fact, or topics that each list theirs."""
    start, has_lists = scanner.line, False
    rest: dict[str, Any] = {}
    lines: dict[str, int] = {}
    for line in scanner.items():
        key = scanner.key()
        if name_key(key) in _LISTS and scanner.peek() in ("[", "{") and depth < _MOST_WRAPPERS:
            has_lists = True
            yield from _document(scanner, place, depth=depth + 1)
        else:
            rest[key], lines[key] = scanner.value(), line
    lists = {key: value for key, value in rest.items() if value and isinstance(value, list)}
    if has_lists:
        for key in lists:
            yield skipped_row(place, lines[key], "This is not a list of facts.", key)
    elif is_item(rest):
        yield from item_entries(place, start, rest)
    elif lists and (len(lists) == len(rest) or all(is_item(each[0]) for each in lists.values())):
        for key, items in lists.items():
            for item in items:
                yield from item_entries(place, lines[key], {"text": item, "topic": key} if type(item) is str else item)
    elif rest:
        cause = f"The object on line {start} has no field for a fact's text, only “{excerpt_of(', '.join(rest))}”."
        raise Invalid("file", f"{cause} {UNDERSTOOD}")
