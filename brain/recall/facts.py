"""Reads of known facts."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Min, QuerySet

from accounts.actors import Actor
from brain.models import Fact, Use
from brain.recall.filters import accept_filters, known_facts_in
from brain.recall.spaces import Spaces, SpaceState, access_of, keys_of, visible_spaces
from brain.text.drafts import Kind
from brain.text.fingerprints import fingerprint, fold_case
from brain.text.prompts import SHORT_ID
from foundation.refusals import Conflict, NotFound
from foundation.sql import fetch_prepared
from foundation.text.cleaning import visible_text

MOST_NAMES = 200

# In FROM, unnest would take twice as long.
_TAGS = f"""
    SELECT min(tag), count(*) FROM (
        SELECT unnest(tags) AS tag, unnest(tag_keys) AS tag_key FROM brain_fact
        WHERE space_id = ANY(%s::int8[]) AND state = 'known' AND NOT tag_keys = '{{}}'
    ) tagged
    GROUP BY tag_key ORDER BY count(*) DESC, tag_key LIMIT {MOST_NAMES}
"""


class Named(NamedTuple):
    """A topic or a tag."""

    name: str
    facts: int


@dataclass(frozen=True)
class Shelf:
    """A stretch of the facts in topic order, newest first within a topic."""

    facts: list[Fact]
    has_more: bool


def listed_spaces(actor: Actor, space: str) -> Spaces:
    access = access_of(actor)
    return access.chosen(space, default=access.visible)


def known_facts(actor: Actor, *, space: str = "", **filters: Any) -> QuerySet[Fact]:
    return known_facts_in(listed_spaces(actor, space), accept_filters(**filters))


def known_fact(actor: Actor, fact_id: UUID) -> Fact:
    if fact := known_facts(actor).filter(uuid=fact_id).first():
        return fact
    raise NotFound("fact")


def fact_called(actor: Actor, name: str) -> Fact:
    """By its id, by the start of its id as a prompt gives it, or by a procedure's name."""
    if not (access := access_of(actor)).visible:
        access.require_unpaused()
    name = visible_text(name)
    id = name.strip("[] ")
    with suppress(ValueError):
        return known_fact(actor, UUID(id))
    if re.fullmatch(f"[0-9a-f]{{{SHORT_ID}}}", id):
        found = list(known_facts(actor).filter(uuid__range=[UUID(id.ljust(32, digit)) for digit in "0f"]))
    else:
        found = list(known_facts(actor, kind=Kind.PROCEDURE).filter(name_key=fingerprint(name)))
    if len(found) > 1:
        ids = ", ".join(str(fact.uuid) for fact in found)
        raise Conflict(f"That fits more than one. Give one of these ids: {ids}.", code="ambiguous")
    if not found:
        raise NotFound("fact")
    return found[0]


def shelf(actor: Actor, *, after: UUID | None = None, size: int, **filters: Any) -> Shelf:
    """Continues from a fact and not from an offset, so the last stretch costs what the first does."""
    # The fact to continue from may have been forgotten since it was shown.
    last = after and Fact.objects.filter(space__in=keys_of(visible_spaces(actor)), uuid=after).first()
    spaces, only = listed_spaces(actor, filters.pop("space", "")), accept_filters(**filters)
    stretches: list[dict[str, Any]] = (
        [{"topic_key": last.topic_key, "id__lt": last.id}, {"topic_key__gt": last.topic_key}] if last else [{}]
    )
    rows = best_of(
        (known_facts_in((space,), only).filter(**stretch) for space in spaces for stretch in stretches),
        "topic_key",
        "-id",
        size=size + 1,
    )
    return Shelf(rows[:size], has_more=len(rows) > size)


def best_of(parts: Iterable[QuerySet[Fact]], *ordering: str, size: int) -> list[Fact]:
    """The first of several sets, in one statement. An index orders each space's facts, but not those of two."""
    tops = [part.order_by(*ordering).values("id")[:size] for part in parts]
    if not tops:
        return []
    keys = tops[0].union(*tops[1:], all=True) if tops[1:] else tops[0]
    return list(Fact.objects.filter(id__in=keys).defer("terms").order_by(*ordering)[:size])


def topics(actor: Actor, *, space: str = "") -> list[Named]:
    """The topics in use, largest first."""
    names: dict[str, str] = {}
    counts = Counter[str]()
    for each in listed_spaces(actor, space):
        for name, facts in _topics(each):
            counts[names.setdefault(fold_case(name), name)] += facts
    return [Named(*pair) for pair in counts.most_common(MOST_NAMES)]


def tags(actor: Actor, *, space: str = "") -> list[Named]:
    return [Named(*row) for row in fetch_prepared(_TAGS, [keys_of(listed_spaces(actor, space))])]


def uses_of(facts: Iterable[Any]) -> dict[int, Use]:
    """For facts that a read has given."""
    return Use.objects.in_bulk([fact.id for fact in facts])


@lru_cache(maxsize=512)
def _topics(space: SpaceState) -> list[Named]:
    """Counted from an index alone, and spelt as each topic's first fact has it."""
    counted = known_facts_in((space,)).values("topic_key").annotate(first=Min("id"), facts=Count("*"))
    counts = {row["first"]: row["facts"] for row in counted.order_by("-facts", "topic_key")[:MOST_NAMES]}
    names = dict(Fact.objects.filter(id__in=counts).values_list("id", "topic"))
    return [Named(names[key], facts) for key, facts in counts.items() if key in names]
