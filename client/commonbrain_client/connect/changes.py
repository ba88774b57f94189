"""Working out, describing and making the change to one settings file."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from commonbrain_client.connect import json_files, toml_files
from commonbrain_client.connect.entries import NAME, HookEntries, ServerEntry, Settings
from commonbrain_client.errors import BrainError
from commonbrain_client.files import read_text, state_file, write_text


class Change(NamedTuple):
    """A text of None stands for no file. `undone` is what an undo gives, as long as the file is still `after`."""

    path: Path
    before: str | None
    after: str | None
    undone: str | None


def connecting(path: Path, entries: ServerEntry | HookEntries) -> Change:
    before = read_text(path)
    undone = undoing(path, entries).after if _record(path).exists() else before
    return Change(path, before, _edited(path, before, entries.add), undone)


def undoing(path: Path, entries: ServerEntry | HookEntries) -> Change:
    before = read_text(path)
    record = json.loads(read_text(_record(path)) or "{}")
    if record and before == record["after"]:
        after = record["undone"]
    else:
        original = _settings(path, record.get("undone"))
        after = before and _edited(path, before, lambda settings: entries.remove(settings, original))
    return Change(path, before, after, after)


def make(change: Change) -> None:
    record = _record(change.path)
    if change.after != change.undone:
        write_text(record, json.dumps({"after": change.after, "undone": change.undone}))
    if change.after is None:
        change.path.resolve().unlink(missing_ok=True)
    elif change.after != change.before:
        write_text(change.path, change.after)
    if change.after == change.undone:
        record.unlink(missing_ok=True)


def describe(change: Change, *, with_values: bool) -> list[str]:
    """Not a diff of lines, which would print other servers' secrets. Nor is any value that the file had shown."""
    found = _differences("", _settings(change.path, change.before), _settings(change.path, change.after))
    lines = [
        f"  {verb} {key}" + (f": {json.dumps(value)}" if with_values and value is not None else "")
        for verb, key, value in found
    ]
    return [str(change.path), *(lines or ["  no change"])]


def _differences(key: str, old: Any, new: Any) -> Iterator[tuple[str, str, Any]]:
    if old == new:
        return
    if isinstance(old or new, dict) and not key.endswith(f".{NAME}"):
        old, new = old or {}, new or {}
        for name in old | new:
            yield from _differences(f"{key}.{name}".lstrip("."), old.get(name), new.get(name))
    elif isinstance(old or new, list):
        old, new = old or [], new or []
        yield from (("remove from", key, None) for item in old if item not in new)
        yield from (("add to", key, item) for item in new if item not in old)
    else:
        yield "add" if old is None else "remove" if new is None else "replace", key, new


def _edited(path: Path, text: str | None, edit: Callable[[Settings], None]) -> str | None:
    settings = _settings(path, text)
    try:
        edit(settings)
    except ValueError as error:
        raise _refusal(path, error) from None
    if settings == _settings(path, text):
        return text
    rewrite = toml_files.rewrite if path.suffix == ".toml" else json_files.rewrite
    edited = rewrite(text or "", settings)
    if _settings(path, edited) != settings:
        raise _refusal(path, "its layout would not survive the change")
    return edited


def _settings(path: Path, text: str | None) -> Settings:
    parse = toml_files.parse if path.suffix == ".toml" else json_files.parse
    try:
        settings = parse(text or "")
    except ValueError as error:
        raise _refusal(path, error) from None
    if not isinstance(settings, dict):
        raise _refusal(path, "it should hold one object")
    return settings


def _refusal(path: Path, cause: object) -> BrainError:
    return BrainError(f"Can't edit {path}: {cause}. Nothing was changed. Mend the file and try again.")


def _record(path: Path) -> Path:
    return state_file("undo", str(path.absolute()))
