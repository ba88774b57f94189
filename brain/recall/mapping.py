"""The map: the newest facts, how they are linked, and the clusters that they form."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple, TypedDict
from uuid import UUID

import numpy as np
import orjson
from django.db.models import QuerySet
from django.utils import timezone

from accounts.actors import Actor
from brain.models import Fact, Source, State, VectorJob
from brain.recall.filters import known_facts_in
from brain.recall.spaces import Spaces, access_of, keys_of, known_in
from brain.text.drafts import STAND_INS
from brain.text.fingerprints import text_hash
from brain.text.layout import lay_out
from brain.text.naming import name_clusters
from foundation.refusals import Invalid
from foundation.sql import fetch_prepared

MOST_NODES, MOST_REPLACED = 2000, 200
NEIGHBOURS, SIMILAR = 3, 0.4
# A tag on more facts than this, and on more than a tenth of the map, says little about any two of them.
FEW_TAGGED = 12

_VECTORS = "SELECT fact_id, model, halfvec_send(embedding) FROM brain_vector WHERE fact_id = ANY(%s::int8[]) ORDER BY 1"


class Node(TypedDict):
    id: UUID
    text: str
    kind: str
    is_replaced: bool
    cluster: int
    x: int
    y: int


class Link(TypedDict):
    kind: Literal["similar", "tag", "version"]
    nodes: tuple[int, int]


class Cluster(TypedDict):
    name: str
    size: int
    x: int
    y: int
    radius: int


class Map(TypedDict):
    nodes: list[Node]
    links: list[Link]
    clusters: list[Cluster]
    shown: int
    total: int
    state: str


class _Row(NamedTuple):
    id: int
    uuid: UUID
    text: str
    topic: str
    tag_keys: list[str]
    kind: str
    replaced_by: int | None


class _Scope(NamedTuple):
    spaces: Spaces
    reviewed: tuple[int, ...]  # where it may show what a fact replaced
    since: date | None
    is_indexed: bool


def map_json(actor: Actor, *, space: str = "", days: int = 0) -> bytes:
    return _as_json(_scope(actor, space, days))


def map_state(actor: Actor, *, space: str = "", days: int = 0) -> str:
    """Changes when the map may have, and costs far less."""
    return text_hash(repr(_scope(actor, space, days)))


def _scope(actor: Actor, space: str, days: int) -> _Scope:
    if not 0 <= days <= 36500:
        raise Invalid("days", "Give a number from 0 to 36,500.")
    access = access_of(actor)
    spaces = access.chosen(space, default=access.visible)
    since = timezone.localdate() - timedelta(days) if days else None
    reviewed = tuple(each.key for each in spaces if each in access.reviewed)
    return _Scope(spaces, reviewed, since, not VectorJob.objects.filter(space__in=keys_of(spaces)).exists())


@lru_cache(maxsize=16)
def _as_json(scope: _Scope) -> bytes:
    """Kept as objects, a few large maps would make each full garbage collection pause the whole process."""
    return orjson.dumps(_map(scope))


def _map(scope: _Scope) -> Map:
    facts = known_facts_in(scope.spaces).exclude(kind__in=STAND_INS)
    facts = facts.filter(created_at__date__gte=scope.since) if scope.since else facts
    newest = facts.order_by("-id")[:MOST_NODES]
    known = [_Row(*row) for row in newest.values_list(*_Row._fields)]
    older = Fact.objects.filter(replaced_by__in=newest, space__in=scope.reviewed, state=State.FORGOTTEN).order_by("-id")
    rows = known + [_Row(*row) for row in older.values_list(*_Row._fields)[:MOST_REPLACED]]
    place = {row.id: position for position, row in enumerate(rows)}
    kinds: dict[tuple[int, int], Literal["similar", "tag", "version"]] = {}
    weights = Counter[tuple[int, int]]()
    sources = {"tag": _by_tag(known), "similar": _by_meaning(known), "version": _by_version(rows, newest)}
    for kind, found in sources.items():
        for one, other, weight in found:
            pair = min(place[one], place[other]), max(place[one], place[other])
            kinds[pair] = kind  # type: ignore[assignment]
            weights[pair] += round(100 * weight)
    discs = lay_out([row.topic for row in rows], [(*pair, weight / 100) for pair, weight in weights.items()])
    places = {node: (n, round(x), round(y)) for n, disc in enumerate(discs) for node, (x, y) in disc.places.items()}
    names = name_clusters([[(rows[node].topic, rows[node].text) for node in disc.places] for disc in discs])
    return {
        "nodes": [_node(row, *places[position]) for position, row in enumerate(rows)],
        "links": [{"kind": kind, "nodes": pair} for pair, kind in kinds.items()],
        "clusters": [
            {"name": name, "size": len(places), "x": round(x), "y": round(y), "radius": round(radius)}
            for name, (x, y, radius, places) in zip(names, discs, strict=True)
        ],
        "shown": len(known),
        "total": _total(scope, facts) if len(known) == MOST_NODES else len(known),
        "state": text_hash(repr(scope)),
    }


def _total(scope: _Scope, facts: QuerySet[Fact]) -> int:
    """The spaces' own counts spare a large team a count of all its facts."""
    if scope.since:
        return facts.count()
    return known_in(scope.spaces) - known_facts_in(scope.spaces).filter(kind__in=STAND_INS).count()


def _node(row: _Row, cluster: int, x: int, y: int) -> Node:
    is_replaced = row.replaced_by is not None
    return {
        "id": row.uuid,
        "text": row.text,
        "kind": row.kind,
        "is_replaced": is_replaced,
        "cluster": cluster,
        "x": x,
        "y": y,
    }


def _by_meaning(rows: list[_Row]) -> Iterator[tuple[int, int, float]]:
    by_model: dict[str, dict[int, bytes]] = defaultdict(dict)
    for key, model, sent in fetch_prepared(_VECTORS, [[row.id for row in rows]]):
        by_model[model][key] = sent[4:]  # after the width and a spare field
    for stored in by_model.values():
        keys, each = np.array(list(stored)), np.arange(len(stored))
        vectors = np.frombuffer(b"".join(stored.values()), ">f2").astype(np.float32).reshape(len(keys), -1)
        cosines = vectors @ vectors.T
        np.fill_diagonal(cosines, 0)
        for _ in range(NEIGHBOURS):
            nearest = cosines.argmax(axis=1)
            links = zip(stored, keys[nearest].tolist(), cosines[each, nearest].tolist(), strict=True)
            yield from (link for link in links if link[2] >= SIMILAR)
            cosines[each, nearest] = 0


def _by_tag(rows: list[_Row]) -> Iterator[tuple[int, int, float]]:
    tagged = defaultdict(list)
    for row in rows:
        for tag in row.tag_keys:
            tagged[tag].append(row.id)
    for keys in tagged.values():
        if len(keys) <= max(FEW_TAGGED, len(rows) // 10):
            # A chain, since every pair would be a thicket.
            yield from ((one, other, 0.5) for one, other in pairwise(keys))


def _by_version(rows: list[_Row], newest: QuerySet[Fact]) -> Iterator[tuple[int, int, float]]:
    """What a fact replaced, and what it was proposed as a correction of and kept beside."""
    keys = {row.id for row in rows}
    corrections = Source.objects.filter(fact__in=newest, corrects__isnull=False).values_list("fact", "corrects__fact")
    pairs = [*((row.id, row.replaced_by) for row in rows), *corrections]
    return ((one, other, 2) for one, other in pairs if other and one in keys and other in keys)
