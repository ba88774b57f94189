"""Markdown with a heading for each topic and a bullet for each fact."""

import json
from collections.abc import Iterable, Iterator

from brain.transfer.markup import EXPORT_MARK, INDENT, escaped, fenced
from brain.transfer.rows import Exported
from foundation.text.cleaning import one_line


def markdown_chunks(facts: Iterable[Exported], *, title: str) -> Iterator[str]:
    yield f"{EXPORT_MARK}\n\n# {escaped(one_line(title))}\n"
    topic = None
    for fact in facts:
        if fact.topic != topic:
            topic = fact.topic
            yield f"\n## {escaped(topic)}\n\n"
        below = [*(fenced(fact.details).split("\n") if fact.details else []), *_settings(fact)]
        yield "".join([f"- {escaped(fact.text)}\n", *(f"{INDENT}{line}\n" for line in below)])


def _settings(fact: Exported) -> list[str]:
    """In a comment, which a reader doesn't see. Without its space, a fact would come back as the whole team's."""
    settings = {
        "tags": list(fact.tags),
        "kind": "" if fact.kind == "fact" else fact.kind,
        "space": fact.space,
        "pinned": fact.pinned,
        "ends_at": fact.ends_at and fact.ends_at.isoformat(),
        "review_at": fact.review_at and fact.review_at.isoformat(),
    }
    given = {name: value for name, value in settings.items() if value}
    spelt = json.dumps(given, ensure_ascii=False).replace("<", r"\u003c").replace(">", r"\u003e")
    return [f"<!-- {spelt} -->"] if given else []
