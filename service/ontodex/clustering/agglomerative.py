"""Agglomerative clustering: exact merges, and the tree that they make."""

from collections.abc import Callable

import numpy as np

from ontodex.clustering.blas import serial_blas
from ontodex.clustering.chain import merge_by_chain
from ontodex.clustering.linkage import LINKAGES, Groups, Linkage
from ontodex.clustering.neighbours import merge_rounds
from ontodex.clustering.similarity import Vectors, distinct_rows
from ontodex.clustering.tree import Partition, Tree, cut
from ontodex.compute import Doubles, Ints
from ontodex.errors import InvalidInput, LimitExceeded

DISTINCT_LIMIT = 30_000  # a matrix takes 2 x n x n bytes: 1.8 GB


def agglomerate(
    vectors: Vectors,
    *,
    linkage: Linkage = "average",
    k: int | None = None,
    threshold: float | None = None,
    weights: Doubles | None = None,
    progress: Callable[[float], None] | None = None,
) -> Partition:
    """Merge the two nearest clusters until `k` remain or the next merge is above `threshold`.

    `vectors` is documents x terms, with unit rows. Heights are cosine dissimilarities or, for Ward,
    Euclidean as in SciPy. Rows that are equal, up to rounding, always share a cluster, so there may
    be fewer than `k`. With neither limit there is one cluster. The dendrogram is always whole.
    Rows of zeros count as equal to each other and at right angles to all the rest.

    `weights` makes a row count as that many documents.
    `progress` receives the share done, on the caller's thread, and may raise to cancel.
    """
    if linkage not in LINKAGES:
        raise InvalidInput(f"No linkage {linkage!r}. Choose from {', '.join(LINKAGES)}.")
    if k is not None and k < 1:
        raise InvalidInput(f"k must be at least 1, not {k}.")
    if threshold is not None and not threshold >= 0:
        raise InvalidInput(f"threshold is a dissimilarity, so it cannot be {threshold}.")
    rows, place = distinct_rows(vectors)
    count = rows.shape[0]
    if count > DISTINCT_LIMIT:
        raise LimitExceeded(
            f"Agglomerative clustering takes at most {DISTINCT_LIMIT:,} distinct documents, and "
            f"these are {count:,}. Use the bisecting method, or cluster a subset."
        )
    report = progress or (lambda share: None)
    sizes = np.bincount(place, weights).astype(np.float64)
    with serial_blas():
        groups = Groups(linkage, rows, sizes, np.full(count, 0.5, np.float32))
        pairs, heights = _merges(groups, report)
    dendrogram = _dendrogram(place, pairs, np.sqrt(2 * heights) if linkage == "ward" else heights)
    if k is not None:
        k = min(k, 1 + int(np.count_nonzero(heights)))
    clusters = cut(dendrogram, k=k, height=threshold)
    return Partition(clusters.labels, clusters.tree, dendrogram)


def _merges(groups: Groups, report: Callable[[float], None]) -> tuple[Ints, Doubles]:
    """The pairs of rows that merge and their dissimilarities, with none before its parts."""
    total, rows = len(groups), np.arange(len(groups), dtype=np.int32)
    early: list[tuple[Ints, Doubles]] = []
    share = 0.0
    for made in merge_rounds(groups):
        early.append((made.pairs, made.heights))
        groups, rows, share = made.left, made.rows, 1 - (len(made.left) / total) ** 2
        report(share)
    pairs, heights = merge_by_chain(groups, lambda done: report(1 - (1 - share) * (1 - done)))
    every_pair, every_height = zip(*early, (rows[pairs], heights), strict=True)
    return np.concatenate(every_pair), np.concatenate(every_height)


def _dendrogram(place: Ints, pairs: Ints, heights: Doubles) -> Tree:
    """The tree over all documents, from the merges of distinct rows in the order found."""
    documents, made = len(place), len(place) - len(pairs) - 1
    # Rounding must not put a merge below one of its parts.
    lows, highs = pairs.T.tolist()
    tops, raised = [0.0] * (len(pairs) + 1), heights.tolist()
    for at, (low, high) in enumerate(zip(lows, highs, strict=True)):
        tops[low] = raised[at] = max(raised[at], tops[low], tops[high])
    order = np.argsort(raised, kind="stable")

    by_row, copies = np.argsort(place, kind="stable"), np.bincount(place)
    ends = copies.cumsum()
    node_of: list[int] = by_row[ends - 1].tolist()
    children: list[int] = []  # two for each merge
    for row in np.flatnonzero(copies > 1).tolist():
        # Pairing them first in, first out keeps the tree shallow.
        nodes = by_row[ends[row] - copies[row] : ends[row]].tolist()
        node = documents + len(children) // 2
        nodes += range(node, node + len(nodes) - 1)
        node_of[row] = nodes.pop()
        children += nodes
    for node, at in enumerate(order.tolist(), documents + made):
        children += node_of[lows[at]], node_of[highs[at]]
        node_of[lows[at]] = node
    all_heights = np.concatenate([np.zeros(max(made, 0)), np.array(raised)[order]])
    return Tree(documents, np.sort(np.array(children, np.int32).reshape(-1, 2)), all_heights)
