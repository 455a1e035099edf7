"""Transitive closure: a breadth-first walk from each concept, along one relation or several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from ontodex.compute import Doubles, Ints, kernel
from ontodex.errors import LimitExceeded

# A distance of d takes d * d / 2 pairs, so this limit also keeps every distance within int16.
MAX_PAIRS = 100_000_000
_SPARE = 1 << 18

# The columns of a visit. One more for each relation counts the steps taken along it.
_NODE, _DISTANCE, _SOURCE, _EARLIER, _STEPS = range(5)

# The routes (row starts, targets, depths, decays), then room to walk (latest, visits, gains).
_State = tuple[Ints, Ints, Ints, Doubles, Ints, Ints, Doubles]


@dataclass(frozen=True)
class Reach:
    """What each concept expands to. The two matrices have the same entries, and no diagonal."""

    distances: csr_array  # int16: the fewest steps
    weights: csr_array  # float32: the product of the decays along the best path


@dataclass(frozen=True)
class Route:
    """Direct links, how many of them one path may use, and the weight that each passes on."""

    links: csr_array
    depth: int | None = None
    decay: float = 1.0


def transitive_closure(links: csr_array, *, limit: int = MAX_PAIRS) -> csr_array:
    """Each node's proper ancestors, with the shortest distance as int16. Cycles are harmless."""
    return explore([Route(links)], limit=limit).distances


def explore(routes: Sequence[Route], *, limit: int = MAX_PAIRS) -> Reach:
    """Everything that paths mixing `routes` lead to. Refuses more than `limit` pairs."""
    size = routes[0].links.shape[0]
    state = _prepare(routes)
    starts = np.zeros(size + 1, np.int32)
    room = size + _SPARE
    buffers: list[NDArray[Any]] = [np.empty(room, t) for t in (np.int32, np.int16, np.float32)]
    nodes, distances, weights = ([buffer[:0]] for buffer in buffers)
    done = 0
    while done < size:
        first, done = done, _fill(done, starts, buffers[0], buffers[1], buffers[2], state)
        if done < 0 or starts[done] > limit:
            raise _too_large(limit)
        for parts, buffer in zip((nodes, distances, weights), buffers, strict=True):
            parts.append(buffer[: starts[done] - starts[first]].copy())
    indices = np.concatenate(nodes)
    nodes.clear()
    matrices = [
        csr_array((np.concatenate(values), indices.copy(), starts), shape=(size, size))
        for values in (distances, weights)
    ]
    for matrix in matrices:
        matrix.sort_indices()
    return Reach(*matrices)


def shortest_path(routes: Sequence[Route], start: int, end: int) -> list[int]:
    """The nodes of a shortest path, both ends included, or [] if there is none."""
    state = _prepare(routes)
    visits = state[-2]
    count = _walk(start, state)
    if count < 0:
        raise _too_large(MAX_PAIRS)
    arrivals = np.flatnonzero(visits[:count, _NODE] == end)
    visit = arrivals[0] if len(arrivals) else -1
    nodes = []
    while visit >= 0:
        nodes.append(int(visits[visit, _NODE]))
        visit = visits[visit, _SOURCE]
    return nodes[::-1]


def _too_large(limit: int) -> LimitExceeded:
    return LimitExceeded(
        f"Following the ontology's links gives too many pairs of a concept and an ancestor (the "
        f"limit is {limit:,}). Follow them to a smaller depth, or look for a very long chain or "
        "cycle in the hierarchy."
    )


def _prepare(routes: Sequence[Route]) -> _State:
    size = routes[0].links.shape[0]
    links = vstack([route.links for route in routes], "csr") if routes[1:] else routes[0].links
    room = size * len(routes) + _SPARE
    return (
        np.asarray(links.indptr, np.int32),
        np.asarray(links.indices, np.int32),
        np.array([-1 if r.depth is None or r.depth >= size else r.depth for r in routes], np.int32),
        np.array([route.decay for route in routes], np.float64),
        np.full(size, -1, np.int32),
        np.empty((room, _STEPS + len(routes)), np.int32),
        np.empty(room, np.float64),
    )


@kernel
def _walk(start: int, state: _State) -> int:
    """Fill `visits` in order of distance and return their number, or -1 if they do not fit.

    A node is visited again only by a path that no earlier one beats: it has more weight, or has
    spent less of some limited depth. `latest` heads each node's chain of visits.
    """
    starts, targets, depths, decays, latest, visits, gains = state
    for column in range(visits.shape[1]):
        visits[0, column] = 0
    visits[0, _NODE], visits[0, _SOURCE], visits[0, _EARLIER] = start, -1, -1
    gains[0], latest[start] = 1.0, 0
    here, count = 0, 1
    while here < count:
        for route in range(len(depths)):
            if visits[here, _STEPS + route] == depths[route]:
                continue
            row = route * len(latest) + visits[here, _NODE]
            gain = gains[here] * decays[route]
            for link in range(starts[row], starts[row + 1]):
                if count == len(gains):
                    return -1
                for other in range(len(depths)):
                    visits[count, _STEPS + other] = visits[here, _STEPS + other]
                visits[count, _STEPS + route] += 1
                node = targets[link]
                rival, beaten = latest[node], False
                while rival >= 0 and not beaten:
                    # The same decays in another order may differ in the last bit.
                    beaten = gains[rival] >= gain * (1 - 1e-12)
                    for other in range(len(depths)):
                        spent_more = visits[rival, _STEPS + other] > visits[count, _STEPS + other]
                        if spent_more and depths[other] >= 0:
                            beaten = False
                    rival = visits[rival, _EARLIER]
                if not beaten:
                    visits[count, _NODE], visits[count, _SOURCE] = node, here
                    visits[count, _DISTANCE] = visits[here, _DISTANCE] + 1
                    visits[count, _EARLIER], latest[node] = latest[node], count
                    gains[count] = gain
                    count += 1
        here += 1
    return count


@kernel
def _fill(
    first: int,
    rows: Ints,
    nodes: Ints,
    distances: NDArray[np.int16],
    weights: NDArray[np.float32],
    state: _State,
) -> int:
    """Write rows from `first` while any row would fit. Returns the next one, or -1 as `_walk`."""
    latest, visits, gains = state[4:]
    start, used = first, 0
    while start < len(latest) and used + len(latest) <= len(nodes):
        count = _walk(start, state)
        if count < 0:
            return -1
        latest[start] = -1
        for visit in range(1, count):
            node = visits[visit, _NODE]
            if latest[node] >= 0:
                nodes[used], distances[used] = node, visits[visit, _DISTANCE]
                best, other = 0.0, latest[node]
                while other >= 0:
                    best, other = max(best, gains[other]), visits[other, _EARLIER]
                weights[used], latest[node] = best, -1
                used += 1
        start += 1
        rows[start] = rows[first] + used
    return start
