"""Lays a graph out as clusters, each in a disc of its own. The same graph gives the same picture."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

SMALLEST_CLUSTER, LARGEST_CLUSTER = 3, 300
MOST_POOLS = 12
NODE_ROOM, GAP = 15, 22


class Disc(NamedTuple):
    x: float
    y: float
    radius: float
    places: dict[int, tuple[float, float]]  # by node


def lay_out(pools: Sequence[str], links: Iterable[tuple[int, int, float]]) -> list[Disc]:
    """Nodes are positions in `pools`, which says what each is grouped by if it has too few links. Largest first."""
    return _lay_out(tuple(pools), tuple(links))


@lru_cache(maxsize=16)  # a rating or a fetch revises a space, yet leaves its graph as it was
def _lay_out(pools: tuple[str, ...], links: tuple[tuple[int, int, float], ...]) -> list[Disc]:
    import networkx  # here, since it is large and only the map needs it

    graph: Any = networkx.Graph()
    graph.add_nodes_from(range(len(pools)))
    graph.add_weighted_edges_from(links)
    found = networkx.community.louvain_communities(graph, seed=1, threshold=1e-3) if graph.size() else []
    clusters = [sorted(nodes) for nodes in found if len(nodes) >= SMALLEST_CLUSTER]
    loose = defaultdict(list)
    for node in sorted(set(graph).difference(*clusters)):
        loose[pools[node]].append(node)
    pooled = sorted(loose.values(), key=len, reverse=True)
    clusters += [*pooled[:MOST_POOLS], [node for pool in pooled[MOST_POOLS:] for node in pool]]
    parts = [nodes[at : at + LARGEST_CLUSTER] for nodes in clusters for at in range(0, len(nodes), LARGEST_CLUSTER)]
    discs: list[Disc] = []
    for nodes in sorted(parts, key=len, reverse=True):
        radius = NODE_ROOM * (1.3 + math.sqrt(len(nodes)))
        x, y = _free_spot(discs, radius)
        part: Any = networkx.Graph()
        part.add_nodes_from(nodes)
        part.add_edges_from(edge for edge in graph.edges(nodes, data=True) if edge[1] in part)
        sprung = networkx.spring_layout(part, k=2 / math.sqrt(len(nodes)), iterations=30, seed=1)
        discs.append(Disc(x, y, radius, _spread(sprung, x, y, radius - NODE_ROOM)))
    return discs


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
