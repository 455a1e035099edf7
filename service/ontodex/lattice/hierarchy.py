"""Ancestors in a formal context: adding them, and folding away those that add nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Bools, Ints, Longs
from ontodex.vectors.sparse import document_frequencies, only_columns, product

Row = dict[int, float]  # one cluster's terms, with their weights
Above = dict[int, list[int]]  # each concept's ancestors


def lineage(
    distances: csr_array, concepts: Ints | Longs, depth: int | None, allowed: Bools | None = None
) -> csr_array:
    """A row for each of `concepts`, with a one for itself and for each `allowed` ancestor."""
    rows = distances[concepts]
    kept = np.ones(rows.nnz, np.bool_) if allowed is None else allowed[rows.indices]
    if depth is not None:
        kept &= rows.data <= depth
    ones, places = np.ones(len(concepts), np.float32), np.arange(len(concepts) + 1, dtype=np.int32)
    above = csr_array((kept.astype(np.float32), rows.indices, rows.indptr), rows.shape)
    return csr_array(above + csr_array((ones, concepts.astype(np.int32), places), rows.shape))


def expand(
    counts: csr_array, distances: csr_array, depth: int | None, allowed: Bools | None = None
) -> csr_array:
    """Add each concept's counts to those of its ancestors."""
    used = np.flatnonzero(document_frequencies(counts))
    return product(only_columns(counts, used), lineage(distances, used, depth, allowed))


def ancestors(
    distances: csr_array, concepts: Iterable[int], depth: int | None, allowed: Bools | None = None
) -> Above:
    listed = sorted(set(concepts))
    rows = lineage(distances, np.array(listed, np.int64), depth, allowed)
    found, starts = rows.indices.tolist(), rows.indptr.tolist()
    return {
        concept: [other for other in found[start:stop] if other != concept]
        for concept, start, stop in zip(listed, starts, starts[1:], strict=False)
    }


def inherit(rows: list[Row], above: Above) -> list[Row]:
    """Give each row the ancestors of its terms, each as heavy as the heaviest term below it."""
    closed = [dict(row) for row in rows]
    for row, extended in zip(rows, closed, strict=True):
        for term, weight in row.items():
            for ancestor in above.get(term, ()):
                extended[ancestor] = max(weight, extended.get(ancestor, 0.0))
    return closed


def fold(rows: list[Row], distances: csr_array, keep: Collection[int] = ()) -> list[Row]:
    """Drop each concept that describes the same rows as one of its descendants.

    The lattice keeps its shape, since the two label the same node. Terms past the end of
    `distances` are words, and stay.
    """
    extents = defaultdict(list)
    for number, row in enumerate(rows):
        for term in row:
            extents[term].append(number)
    above = ancestors(distances, (term for term in extents if term < distances.shape[0]), None)
    redundant = {
        ancestor
        for concept, others in above.items()
        for ancestor in others
        # Of two concepts on a cycle, each is above the other, and one must stay.
        if extents.get(ancestor) == extents[concept]
        and (concept < ancestor or concept not in above[ancestor])
    }.difference(keep)
    return [{term: row[term] for term in row if term not in redundant} for row in rows]
