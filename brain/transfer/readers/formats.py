"""Tells a file's format by its content. The extension only settles what the content leaves open."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

from brain.transfer.readers.archives import archive_entries
from brain.transfer.readers.counting import check_notes
from brain.transfer.readers.entries import Entry
from brain.transfer.readers.json_files import json_entries
from brain.transfer.readers.limits import Allowance
from brain.transfer.readers.notes.documents import note_entries
from brain.transfer.readers.separated import find_separator, separated_entries
from brain.transfer.readers.sources import PIECE, Source
from foundation.refusals import Invalid

_UNREAD = {
    rb'\{"format":"commonbrain-archive"': "a team's archive. The operator restores it with `commonbrain import-team`",
    rb"%PDF-": "a PDF. Paste its text instead",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .xlsx, CSV or text, with no password",
    rb"\{\\rtf": "rich text. Save it as plain text",
    rb"(?i)\s*<(?:!doctype|html|\?xml)": "a web page or XML. Paste its text instead",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar": "an archive other than a zip. Pack the files as a zip",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture. Upload notes, a spreadsheet or JSON",
}
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{"]|\]\s*\Z))')
_FENCED = re.compile(rb"(\s*)```(\w*) *(\r?\n.*\n)```\s*", re.DOTALL)
_FENCE_LABELS = {"csv", "tsv", "json", "jsonl", "markdown", "md", "text", "txt", ""}


def read_entries(source: Source, allowance: Allowance) -> Iterator[Entry]:
    start = source.start(PIECE)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return archive_entries(source, allowance, read_entries)
    for signature, kind in _UNREAD.items():
        if re.match(signature, start):
            raise Invalid("file", f"This is {kind}.")
    source = _unfenced(source, start)
    head = _head(source)
    if _JSON.match(head):
        return json_entries(source, head)
    if separator := find_separator(head, expected=source.extension in (".csv", ".tsv")):
        return separated_entries(source, separator)
    if source.extension in (".json", ".jsonl", ".ndjson") and re.search(r"^\s*[\[{\"]", head, re.MULTILINE):
        return json_entries(source, head)
    check_notes(source)
    return note_entries(source)


def _unfenced(source: Source, start: bytes) -> Source:
    """What is copied from a chat comes inside a code fence. Its lines keep their numbers."""
    found = _FENCED.fullmatch(start) if len(start) < PIECE else None
    if not found or found[2].decode().lower() not in _FENCE_LABELS:
        return source
    if b"\n```" in found[3] and found[2] not in (b"markdown", b"md"):
        return source
    return replace(source, file=io.BytesIO(found[1] + found[3]))


def _head(source: Source) -> str:
    head = ""
    for number, piece in source.pieces(PIECE):
        head += piece
        if len(head) >= PIECE or number >= 200:
            break
    return head
