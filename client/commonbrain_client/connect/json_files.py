"""Changing a JSON file so that every value left alone keeps its spelling."""

import json
import re
from collections.abc import Iterator
from typing import Any

from commonbrain_client.files import line_ending

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,:]*")


def parse(text: str) -> Any:
    return json.loads(text) if text.strip() else {}


def rewrite(text: str, data: dict[str, Any]) -> str:
    text = text if text.strip() else "{}\n"
    indented = re.search(r'^[ \t]+(?=")', text, re.MULTILINE)
    step, old = indented[0] if indented else "  ", text.strip()
    return text.replace(old, _spell(data, old, line_ending(text), step), 1)


def _spell(value: Any, old: str | None, margin: str, step: str) -> str:
    if old and json.loads(old) == value:
        return old
    if not value or not isinstance(value, dict | list):
        return json.dumps(value)
    inner = margin + step
    if isinstance(value, dict):
        parts = list(_parts(old, "{"))
        held = {json.loads(key): (key, part) for key, part in zip(parts[::2], parts[1::2], strict=True)}
        brackets, items = "{}", []
        for name, item in value.items():
            key, part = held.get(name, (json.dumps(name), None))
            items.append(f"{key}: {_spell(item, part, inner, step)}")
    else:
        spellings = {repr(json.loads(part)): part for part in _parts(old, "[")}
        brackets, items = "[]", [_spell(item, spellings.get(repr(item)), inner, step) for item in value]
    return f"{brackets[0]}{inner}{f',{inner}'.join(items)}{margin}{brackets[1]}"


def _parts(container: str | None, opening: str) -> Iterator[str]:
    """The source text of an array's items, or of an object's keys and values in turn."""
    if not container or container[0] != opening:
        return
    end = 1
    while (gap := _BETWEEN.match(container, end)) and gap.end() < len(container) - 1:
        _, end = _DECODER.raw_decode(container, gap.end())
        yield container[gap.end() : end]
