"""A zip of notes. Nothing is written to disk, so a member's path is only a label."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from brain.transfer.readers.counting import rows_below_header
from brain.transfer.readers.entries import Entry
from brain.transfer.readers.limits import MOST_NESTING, Allowance, TooLarge, check_count
from brain.transfer.readers.notes.links import link_key
from brain.transfer.readers.sources import Source
from brain.transfer.readers.workbooks import workbook_entries
from brain.transfer.rows import failed_row, skipped_row
from foundation.refusals import Invalid

Reader = Callable[[Source, Allowance], Iterator[Entry]]

_PACKED = {".xlsx", ".zip"}
_NOTES = {"", ".md", ".markdown", ".mdc", ".mdx", ".txt", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", *_PACKED}
# Agents keep their notes in these hidden folders.
_NOTE_FOLDERS = {".agents", ".claude", ".codex", ".cursor", ".gemini", ".github", ".windsurf"}
_LICENCE = re.compile(r"LICEN[CS]E|^(?i:licen[cs]e|copying|notice)$")
_OTHER_DOCUMENTS = {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


def archive_entries(source: Source, allowance: Allowance, read: Reader) -> Iterator[Entry]:
    if source.depth >= MOST_NESTING:
        raise Invalid("file", "This zip is nested too deeply. Unpack it, and zip the files themselves.")
    try:
        archive = zipfile.ZipFile(source.file)
    except _DAMAGE:
        raise Invalid("file", "This zip or workbook is damaged or incomplete. Save it again.") from None
    members = sorted((each for each in archive.infolist() if not each.filename.endswith("/")), key=_name)
    # Other methods can't be unpacked a bounded piece at a time.
    if any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members):
        raise Invalid("file", "This zip uses an unusual compression method. Zip it again with the standard one.")
    if any(each.flag_bits & 1 for each in members):
        raise Invalid("file", "This zip has a password. Zip the files again without one.")
    names = {_name(each) for each in members}
    if "xl/workbook.xml" in names:
        allowance.unpack(size=sum(each.file_size for each in members), members=len(members))
        check_count(sum(_rows_of(archive, each) for each in members if _name(each).startswith("xl/worksheets/")))
        yield from workbook_entries(source, allowance)
        return
    if names & _OTHER_DOCUMENTS:
        raise Invalid("file", "This kind of document isn't read. Save it as .xlsx, CSV, Markdown or plain text.")
    allowance.unpack(size=sum(each.file_size for each in members if not _why_not_notes(each)), members=len(members))
    beside = frozenset(map(link_key, names))
    for member in members:
        place = source.place_of(_name(member))
        if reason := _why_not_notes(member):
            yield skipped_row(place, 1, reason)
            continue
        try:
            with archive.open(member) as file:
                # An archive is read out of order, which would unpack it again at every step back.
                is_packed = PurePosixPath(_name(member)).suffix.lower() in _PACKED
                content = io.BytesIO(file.read(member.file_size)) if is_packed else file
                yield from read(Source(content, _name(member), place, source.depth + 1, beside), allowance)
        except TooLarge:
            raise
        except Invalid as refusal:
            yield failed_row(place, 1, refusal.cause)
        except _DAMAGE:
            yield failed_row(place, 1, "This file is damaged. Zip it again.")


def _rows_of(workbook: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    with suppress(*_DAMAGE), workbook.open(member) as sheet:  # reading it properly will say what is wrong
        return rows_below_header(sheet)
    return 0


def _name(member: zipfile.ZipInfo) -> str:
    return member.filename.replace("\\", "/")


def _why_not_notes(member: zipfile.ZipInfo) -> str:
    path = PurePosixPath(_name(member))
    hidden = (part.startswith(".") and part not in _NOTE_FOLDERS for part in path.parts if part != "..")
    if any(hidden) or {"__MACOSX", "node_modules"} & set(path.parts):
        return "This is a hidden or system file."
    if _LICENCE.search(path.stem):
        return "This is a licence."
    is_program = not path.suffix and (path.name.endswith("file") or member.external_attr >> 16 & 0o111)
    if path.suffix.lower() not in _NOTES or is_program:
        return "This is not a file of notes."
    return "" if member.file_size else "This file is empty."
