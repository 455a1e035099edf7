"""Agglomerative clustering by the nearest-neighbour chain, on a condensed float32 matrix."""

from collections.abc import Callable

import numpy as np

from ontodex.clustering.blas import serial_blas
from ontodex.clustering.linkage import LINKAGES, ROWS_PER_BLOCK, Groups, Linkage
from ontodex.clustering.neighbours import merge_rounds
from ontodex.clustering.similarity import Vectors, distinct_rows
from ontodex.clustering.tree import Partition, Tree, cut
from ontodex.compute import Doubles, Floats, Ints, Longs, chunks, in_parallel, kernel, thread_count
from ontodex.errors import InvalidInput, LimitExceeded

DISTINCT_LIMIT = 30_000  # the matrix takes 2 x n x n bytes: 1.8 GB

_AVERAGE, _COMPLETE, _SINGLE, _WARD = range(4)
_MERGES_PER_REPORT = 1000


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
    # The pair (i, j), i < j, is at starts[i] + j.
    starts = np.cumsum(np.arange(len(rows), 0, -1) - 1) - len(rows)
    matrix = _condensed(groups, starts, lambda done: report(share + (1 - share) * done / 2))
    pairs = np.empty((max(len(rows) - 1, 0), 2), np.int32)
    heights, sizes, linkage = (
        np.empty(len(pairs)),
        groups.sizes.copy(),
        LINKAGES.index(groups.linkage),
    )
    active, chain = np.empty((2, len(rows) + 1), np.int64)
    for part in chunks(len(pairs), _MERGES_PER_REPORT):
        _merge(matrix, starts, sizes, linkage, active, chain, pairs[part], heights[part])
        report(1 - (1 - share) * (1 - part.stop / len(pairs)) ** 2 / 2)
    every_pair, every_height = zip(*early, (rows[pairs], heights), strict=True)
    return np.concatenate(every_pair), np.concatenate(every_height)


def _condensed(groups: Groups, starts: Longs, report: Callable[[float], None]) -> Floats:
    """The upper triangle of the dissimilarities."""
    count = len(starts)
    matrix = np.empty(count * (count - 1) // 2, np.float32)

    def fill(part: slice) -> None:
        block = groups.dissimilarities(np.arange(part.start, part.stop, dtype=np.int32), part.start)
        for offset, row in enumerate(range(part.start, part.stop)):
            matrix[starts[row] + row + 1 : starts[row] + count] = block[offset, offset + 1 :]

    blocks = chunks(count, ROWS_PER_BLOCK)
    for wave in chunks(len(blocks), 8 * thread_count()):
        in_parallel(fill, blocks[wave])
        report(1 - (1 - wave.stop / len(blocks)) ** 2)
    return matrix


@kernel
def _merge(
    matrix: Floats,
    starts: Longs,
    sizes: Doubles,
    linkage: int,
    active: Longs,
    chain: Longs,
    pairs: Ints,
    heights: Doubles,
) -> None:
    """Fill `pairs` and `heights` with the next merges, each of two mutual nearest neighbours.

    A merged cluster takes the lower of its two rows, and the other row's size becomes 0.
    """
    count = length = 0
    for row in range(len(sizes)):
        active[count] = row
        count += sizes[row] > 0
    for merge in range(len(heights)):
        if length == 0:
            chain[0], length = active[0], 1
        while True:
            tip = chain[length - 1]
            # A tie goes to the link before, or the chain might run in a circle.
            before = nearest = chain[length - 2] if length > 1 else -1
            least = np.float32(np.inf)
            if length > 1:
                least = matrix[starts[min(tip, before)] + max(tip, before)]
            for index in range(count):
                other = active[index]
                if other != tip:
                    distance = matrix[starts[min(tip, other)] + max(tip, other)]
                    if distance < least:
                        least, nearest = distance, other
            if nearest == before:
                break
            chain[length] = nearest
            length += 1
        length -= 2
        low, high = min(tip, nearest), max(tip, nearest)
        pairs[merge, 0], pairs[merge, 1], heights[merge] = low, high, least
        low_size, high_size = sizes[low], sizes[high]
        sizes[low], sizes[high] = low_size + high_size, 0
        kept = 0
        for index in range(count):
            other = active[kept] = active[index]
            kept += other != high
            if other in (low, high):
                continue
            cell = starts[min(low, other)] + max(low, other)
            to_low, to_high = matrix[cell], matrix[starts[min(high, other)] + max(high, other)]
            # The updates of Lance and Williams.
            if linkage == _AVERAGE:
                merged = (low_size * to_low + high_size * to_high) / sizes[low]
            elif linkage == _WARD:
                size = sizes[other]
                total = (low_size + size) * to_low + (high_size + size) * to_high - size * least
                merged = total / (sizes[low] + size)
            else:
                merged = max(to_low, to_high) if linkage == _COMPLETE else min(to_low, to_high)
            # The chain relies on a merge never bringing anything nearer, even by rounding.
            matrix[cell] = max(merged, min(to_low, to_high))
        count = kept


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
