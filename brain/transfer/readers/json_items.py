"""One JSON item as records: a plain fact, a memory of mem0's, or part of a knowledge graph."""

import json
import re
from collections.abc import Iterator
from typing import Any

from brain.text.drafts import TOPIC_LIMIT
from brain.transfer.cells import tags_cell
from brain.transfer.readers.entries import Entry, Record
from brain.transfer.readers.fields import UNDERSTOOD, find_fields, make_record
from brain.transfer.rows import excerpt_of, failed_row

# The MCP memory server's names for a relation's parts, and mem0's.
_RELATIONS = (
    ("from", "relationType", "to"),
    ("source", "relationship", "target"),
    ("source", "relationship", "destination"),
)
# These would only blur a search of the details.
_BOOKKEEPING = ("hash", "score", "embedding", "vector", "structured_attributes", "category_ids")
_GENERATED_ID = re.compile(r"[0-9a-f-]{16,}|\d+|default.*|user", re.IGNORECASE)


def is_item(item: object) -> bool:
    return isinstance(item, dict) and bool(_is_entity(item) or _relation(item) or _has_text(item))


def item_entries(place: str, line: int, item: Any) -> Iterator[Entry]:
    if isinstance(item, str):
        yield Record(place, line, {"text": item})
    elif not isinstance(item, dict):
        yield failed_row(place, line, "This is neither a text nor an object.")
    elif _is_entity(item):
        yield from _observations(place, line, item)
    elif relation := _relation(item):
        source, verb, target = relation
        yield Record(place, line, {"text": f"{source} {_words(verb)} {target}", "topic": _topic(source)})
    elif _has_text(item):
        yield _fact(place, line, item)
    else:
        yield failed_row(place, line, f"No field holds the text. {UNDERSTOOD}", ", ".join(item))


def _is_entity(item: dict[str, Any]) -> bool:
    return isinstance(item.get("name"), str) and ("entityType" in item or "observations" in item)


def _relation(item: dict[str, Any]) -> list[str]:
    for keys in _RELATIONS:
        if all(isinstance(item.get(key), str) and item[key] for key in keys):
            return [item[key] for key in keys]
    return []


def _has_text(item: dict[str, Any]) -> bool:
    return "text" in find_fields(tuple(item)).values()


def _observations(place: str, line: int, entity: dict[str, Any]) -> Iterator[Entry]:
    name, kind = entity["name"], _text(entity.get("entityType"))
    shared = {"topic": _topic(name), "tags": kind}
    observations = entity.get("observations") or [f"{name} ({kind})" if kind else ""]
    for observation in observations if isinstance(observations, list) else [observations]:
        if isinstance(observation, str):
            yield Record(place, line, shared | {"text": _about(name, observation)})
        else:
            yield failed_row(place, line, "This observation is not a text.", name)


def _fact(place: str, line: int, item: dict[str, Any]) -> Entry:
    if left_out := [key for key in _BOOKKEEPING if item.get(key)]:
        item = {key: value for key, value in item.items() if key not in left_out} | {"Not kept": left_out}
    if isinstance(categories := item.get("categories"), list) and categories and "topic" not in item:
        topic = _words(_text(categories[0])).capitalize()
        item = {"topic": topic, "tags": categories} | item | ({} if "tags" in item else {"categories": None})
    names = find_fields(tuple(item))
    values = list(item.values())
    if any(name == "text" and isinstance(values[at], dict | list | bool) for at, name in names.items()):
        return failed_row(place, line, "text: This is not a string.", ", ".join(item))
    cells = [_tags(value) if names.get(at) == "tags" else _text(value) for at, value in enumerate(values)]
    record = make_record(place, line, list(item), cells, names)
    person = _text(item.get("user_id"))
    if item.get("memory") and person and not _GENERATED_ID.fullmatch(person):
        # mem0 leaves out whom a memory is about: "Prefers aisle seats".
        record.fields["text"] = _about(person, record.fields.get("text", ""))
    return record


def _about(name: str, statement: str) -> str:
    is_named = f" {_spaced(name)} " in f" {_spaced(statement)} "
    return statement if is_named or not (name and statement.strip()) else f"{name}: {statement}"


def _spaced(text: str) -> str:
    """Its words. A path or an address is one word, so a name inside it doesn't count as named."""
    return " ".join(re.findall(r"[^\W_]+(?:[/.@][^\W_]+)*", text.casefold()))


def _topic(name: str) -> str:
    return excerpt_of(name, TOPIC_LIMIT).replace("_", " ")


def _words(name: str) -> str:
    """works_at, WORKS_AT and worksAt are all "works at"."""
    return name if " " in name else re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def _tags(value: Any) -> str:
    return tags_cell([_text(tag) for tag in value]) if isinstance(value, list) else _text(value)


def _text(value: Any, depth: int = 0) -> str:
    """Unescaped and labelled, as masking expects to find it."""
    if isinstance(value, dict | list) and depth > 20:
        return "…"
    if isinstance(value, dict):
        return "; ".join(f"{key}: {text}" for key, each in value.items() if (text := _text(each, depth + 1)))
    if isinstance(value, list):
        return ", ".join(_text(each, depth + 1) for each in value)
    return value.strip() if isinstance(value, str) else "" if value is None else json.dumps(value)
