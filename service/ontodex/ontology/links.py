"""Directed links between numbered nodes, held as an n x 2 array of (from, to) pairs."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from ontodex.compute import Bools, Ints
from ontodex.ontology.closure import transitive_closure

Pairs = Ints


def as_pairs(rows: Iterable[tuple[int, int]]) -> Pairs:
    return np.array(list(rows), np.int32).reshape(-1, 2)


def joined(*parts: Pairs) -> Pairs:
    return np.concatenate([as_pairs([]), *parts])


def among(pairs: Pairs, nodes: Bools) -> Pairs:
    """The pairs with both ends in `nodes`."""
    return pairs[nodes[pairs[:, 0]] & nodes[pairs[:, 1]]]


def grouped(pairs: Pairs) -> dict[int, list[int]]:
    """Each source's targets."""
    targets: dict[int, list[int]] = {}
    for source, target in pairs.tolist():
        targets.setdefault(source, []).append(target)
    return targets


def as_matrix(pairs: Pairs, size: int) -> csr_array:
    """The links as booleans, without repeats, self-links or those with an end of -1."""
    sources, targets = pairs[(pairs[:, 0] != pairs[:, 1]) & (pairs >= 0).all(axis=1)].T
    return csr_array((np.ones(len(sources), np.bool_), (sources, targets)), shape=(size, size))


def pairs_of(matrix: csr_array) -> Pairs:
    return np.column_stack(matrix.nonzero()).astype(np.int32)


def components(pairs: Pairs, size: int) -> Ints:
    """A number for each node, equal where links join the nodes in either direction."""
    return np.asarray(connected_components(as_matrix(pairs, size), directed=False)[1], np.int32)


def spread(nodes: Bools, pairs: Pairs) -> Bools:
    """`nodes`, and all that links lead to from them."""
    size = len(nodes)
    entries = as_pairs((size, node) for node in np.flatnonzero(nodes).tolist())
    links = as_matrix(joined(pairs, entries), size + 1)
    reached = np.zeros(size + 1, np.bool_)
    reached[breadth_first_order(links, size, return_predecessors=False)] = True
    return reached[:size]


def onward(pairs: Pairs, gone: Bools) -> Pairs:
    """For each node in `gone`, the first nodes outside it that its links lead to."""
    reached = pairs_of(transitive_closure(as_matrix(pairs[gone[pairs[:, 0]]], len(gone))))
    return reached[~gone[reached[:, 1]]]


def chained(first: Pairs, second: Pairs, size: int) -> Pairs:
    """The pairs that one link of `first` and then one of `second` connect."""
    return pairs_of(as_matrix(first, size) @ as_matrix(second, size))


def cycles(pairs: Pairs, size: int) -> list[list[int]]:
    """One cycle, in link order, from each set of nodes that all lead to each other."""
    links = as_matrix(pairs, size)
    tangle = connected_components(links, connection="strong")[1]
    inside = pairs_of(links)
    successors = grouped(inside[tangle[inside[:, 0]] == tangle[inside[:, 1]]])
    found: dict[int, list[int]] = {}
    for node in successors:
        if tangle[node] not in found:
            places: dict[int, int] = {}
            while node not in places:
                places[node] = len(places)
                node = successors[node][0]
            found[tangle[node]] = list(places)[places[node] :]
    return list(found.values())
