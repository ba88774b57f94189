"""The two things that go into a tool's settings, and how each comes out again."""

import re
from typing import Any, NamedTuple

NAME = "commonbrain"
_OUR_COMMAND = re.compile(r"""(?:^|[/\\])brain(?:\.exe)?['"]? hook(?: [\w .=-]*)?$""")

Settings = dict[str, Any]


class ServerEntry(NamedTuple):
    section: str
    entry: Settings

    def add(self, settings: Settings) -> None:
        _child(settings, self.section, dict)[NAME] = self.entry

    def remove(self, settings: Settings, original: Settings) -> None:
        servers = _child(settings, self.section, dict)
        if NAME in original.get(self.section, {}):
            servers[NAME] = original[self.section][NAME]
        else:
            servers.pop(NAME, None)
        _prune(settings, self.section, original)


class HookEntries(NamedTuple):
    by_event: dict[str, Settings | None]  # None where there is to be none of ours
    required: Settings

    def add(self, settings: Settings) -> None:
        for key, value in self.required.items():
            settings.setdefault(key, value)
        hooks = _child(settings, "hooks", dict)
        for event, entry in self.by_event.items():
            if entry is None:
                _take_out(hooks, event, {})
            elif entry not in (entries := _child(hooks, event, list)):
                # Last, because Codex remembers by position which hooks the person trusts.
                entries[:] = [*_without_ours(entries), entry]

    def remove(self, settings: Settings, original: Settings) -> None:
        hooks = _child(settings, "hooks", dict)
        for event in self.by_event:
            _take_out(hooks, event, original.get("hooks", {}))
        _prune(settings, "hooks", original)


def _take_out(hooks: Settings, event: str, original: Settings) -> None:
    if hooks.get(event):
        hooks[event] = _without_ours(_child(hooks, event, list))
        _prune(hooks, event, original)


def _without_ours(entries: list[Any]) -> list[Any]:
    """An entry is a command, or a group of them that may hold other people's too."""
    kept = []
    for entry in entries:
        group = entry.get("hooks") if isinstance(entry, dict) else None
        if group and isinstance(group, list):
            if others := _without_ours(group):
                kept.append({**entry, "hooks": others})
        elif not (isinstance(entry, dict) and _OUR_COMMAND.search(str(entry.get("command")))):
            kept.append(entry)
    return kept


def _child(parent: Settings, key: str, kind: type) -> Any:
    if not isinstance(parent.setdefault(key, kind()), kind):
        raise ValueError(f"`{key}` should be {'a list' if kind is list else 'a set of named entries'}")
    return parent[key]


def _prune(parent: Settings, key: str, original: Settings) -> None:
    if not parent[key] and key not in original:
        del parent[key]
