"""Finds the files that an import sends, and packs them as one."""

import io
import os
import re
import sys
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from commonbrain_client.errors import BrainError

MOST_BYTES = 50 * 2**20

# Most JSON in a folder is settings, keys or chat logs, so any other has to be named.
_NOTE = re.compile(r"(?!\.)(?:.*\.(?:md|markdown|mdc|mdx|txt|csv|tsv|xlsx)|.*memor(?:y|ies)\.jsonl?)$", re.IGNORECASE)
_AGENTS_FOLDERS = {".agents", ".claude", ".codex", ".cursor", ".gemini", ".github", ".windsurf"}
_GENERATED = {"node_modules", "__pycache__", "__MACOSX", "site-packages", "venv", "vendor", "build", "dist", "target"}
_LINK = re.compile(
    r"\]\(<?([^()#>\n]+?\.(?:md|markdown|txt))[#>) ]|(?<!\S)@(\S+\.md)\b|\[\[([^\[\]|#\n]+)", re.IGNORECASE
)


class Upload(NamedTuple):
    name: str
    content: bytes


def upload_of(paths: Sequence[str]) -> Upload:
    if "-" in paths:
        if len(paths) > 1:
            raise BrainError("Give - alone, or only files and folders.")
        content = sys.stdin.buffer.read(MOST_BYTES + 1)
        _check_size(len(content))
        return Upload("Standard input", content)
    named = [Path(path).resolve() for path in paths]
    files = list({file.resolve(): file for path in named for file in _files_of(path)}.values())
    if not files:
        raise BrainError("No notes were found there. To send a file of another kind, name it.")
    _check_size(sum(file.stat().st_size for file in files))
    if len(files) == 1:
        return Upload(files[0].name, files[0].read_bytes())
    root, packed = os.path.commonpath([file.parent for file in files]), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(file.relative_to(root).as_posix(), file.read_bytes())
    return Upload(f"{named[0].name} ({len(files):,} files)", packed.getvalue())


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise BrainError(f"That is over {MOST_BYTES // 2**20} MB, which is the most for one import. Send it in parts.")


def _files_of(path: Path) -> list[Path]:
    if path.is_dir():
        return list(_notes_in(path))
    _check_size(path.stat().st_size)
    return _with_linked(path) if path.name.lower().endswith("memory.md") else [path]


def _notes_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, onerror=_fail):
        folders[:] = sorted(filter(_may_hold_notes, folders))
        yield from (file for name in sorted(names) if _is_note(file := Path(parent, name), folder))


def _fail(error: OSError) -> None:
    raise error


def _with_linked(index: Path) -> list[Path]:
    found = [index]
    for file in found:  # it grows, so the links of linked notes count too
        for link, include, wiki in _LINK.findall(file.read_text("utf-8", errors="replace")):
            name = unquote(link) or include or f"{wiki.strip().removesuffix('.md')}.md"
            target = Path(os.path.normpath(file.parent / name))
            if target not in found and _is_note(target, index.parent):
                found.append(target)
    return found


def _is_note(file: Path, folder: Path) -> bool:
    """Judged by where it really is, so that a symbolic link leads to nothing else."""
    exists = os.path.isfile(file)  # noqa: PTH113  (Path.is_file raises on a name that is too long)
    if not exists or not file.resolve().is_relative_to(folder):
        return False
    *parents, name = file.resolve().relative_to(folder).parts
    return bool(_NOTE.match(name)) and all(map(_may_hold_notes, parents))


def _may_hold_notes(name: str) -> bool:
    return name in _AGENTS_FOLDERS or not (name.startswith(".") or name in _GENERATED)
