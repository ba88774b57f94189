"""Lays a graph out as clusters, each in a disc of its own. The same graph gives the same picture."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

SMALLEST_CLUSTER, LARGEST_CLUSTER = 3, 300
MOST_POOLS = 12
NODE_ROOM, GAP = 15, 22

Link = tuple[int, int, float]  # two nodes and a weight


class Disc(NamedTuple):
    x: float
    y: float
    radius: float
    places: dict[int, tuple[float, float]]  # by node


def lay_out(pools: Sequence[str], links: Sequence[Link]) -> list[Disc]:
    """Nodes are positions in `pools`, which says what each is grouped by if it has too few links. Largest first."""
    clusters = [nodes for nodes in _communities(links) if len(nodes) >= SMALLEST_CLUSTER]
    loose = defaultdict(list)
    for node in sorted(set(range(len(pools))).difference(*clusters)):
        loose[pools[node]].append(node)
    pooled = sorted(loose.values(), key=len, reverse=True)
    clusters += [*pooled[:MOST_POOLS], [node for pool in pooled[MOST_POOLS:] for node in pool]]
    parts = [nodes[at : at + LARGEST_CLUSTER] for nodes in clusters for at in range(0, len(nodes), LARGEST_CLUSTER)]
    parts.sort(key=len, reverse=True)
    discs: list[Disc] = []
    for nodes, inner in zip(parts, _links_within(parts, links), strict=True):
        radius = NODE_ROOM * (1.3 + math.sqrt(len(nodes)))
        x, y = _free_spot(discs, radius)
        discs.append(Disc(x, y, radius, _spread(_sprung(nodes, inner), x, y, radius - NODE_ROOM)))
    return discs


def _communities(links: Sequence[Link]) -> list[list[int]]:
    from graspologic_native import leiden  # here, as is the other library: only the map needs them

    found = leiden([(str(one), str(other), weight) for one, other, weight in links], seed=1)[1] if links else {}
    members = defaultdict(list)
    for node in sorted(map(int, found)):
        members[found[str(node)]].append(node)
    return list(members.values())


def _links_within(parts: list[list[int]], links: Sequence[Link]) -> list[list[Link]]:
    part_of = {node: part for part, nodes in enumerate(parts) for node in nodes}
    inner: list[list[Link]] = [[] for _ in parts]
    for link in links:
        if part_of[link[0]] == part_of[link[1]]:
            inner[part_of[link[0]]].append(link)
    return inner


def _sprung(nodes: list[int], links: Sequence[Link]) -> dict[int, Any]:
    from rustworkx import PyGraph, spring_layout

    graph: Any = PyGraph()
    at = dict(zip(nodes, graph.add_nodes_from(nodes), strict=True))
    graph.add_edges_from([(at[one], at[other], weight) for one, other, weight in links])
    places = spring_layout(graph, k=2 / math.sqrt(len(nodes)), num_iter=15, weight_fn=float, seed=1)
    return {node: places[index] for node, index in at.items()}


def _spread(sprung: dict[int, Any], x: float, y: float, radius: float) -> dict[int, tuple[float, float]]:
    """Springs leave a knot and a few strays. Each node keeps its bearing and its rank from the middle, and no more."""
    places = {}
    for rank, node in enumerate(sorted(sprung, key=lambda node: math.hypot(*sprung[node]))):
        dx, dy = sprung[node]
        stretch = radius * math.sqrt((rank + 1) / len(sprung)) / (math.hypot(dx, dy) or 1)
        places[node] = x + stretch * dx, y + stretch * dy
    return places


def _free_spot(discs: list[Disc], radius: float) -> tuple[float, float]:
    """The spot nearest to the middle that touches one disc and overlaps none."""
    if not discs:
        return 0, 0
    centres = np.array([complex(disc.x, disc.y) for disc in discs])
    apart = np.array([disc.radius for disc in discs]) + radius + GAP
    spots = (centres[:, None] + apart[:, None] * np.exp(2j * np.pi * np.arange(18) / 18)).ravel()
    free = spots[(abs(spots[:, None] - centres) >= apart - 0.01).all(axis=1)]
    best = free[np.hypot(free.real, 1.3 * free.imag).argmin()]  # screens are wider than high
    return float(best.real), float(best.imag)
