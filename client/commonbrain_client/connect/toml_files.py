"""Changing a TOML file so that its comments and layout stay."""

from collections.abc import MutableMapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from commonbrain_client.files import line_ending


def parse(text: str) -> Any:
    try:
        return tomlkit.parse(text).unwrap()
    except TOMLKitError as error:
        raise ValueError(error) from None


def rewrite(text: str, data: dict[str, Any]) -> str:
    # A [table] reads best, but among dotted keys it would take in the lines that follow it.
    for inline in (False, True):
        document = tomlkit.parse(text)
        _update(document, document.unwrap(), data, inline=inline)
        if parse(tomlkit.dumps(document)) == data:
            break
    return tomlkit.dumps(document).replace("\r\n", "\n").replace("\n", line_ending(text))


def _update(table: MutableMapping[str, Any], old: dict[str, Any], new: dict[str, Any], *, inline: bool) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        if old.get(key) == value:
            continue
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            _update(table[key], old[key], value, inline=inline)
        elif isinstance(value, dict) and (inline or isinstance(table, InlineTable)):
            entry = tomlkit.inline_table()
            entry.update(value)
            table[key] = entry
        else:
            table[key] = value
