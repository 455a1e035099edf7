"""Bisecting k-means under cosine (Steinbach, Karypis and Kumar, 2000)."""

import heapq
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontodex.clustering.tree import Partition, Tree
from ontodex.compute import Bytes, Doubles, Floats, Ints, allocating_kernel
from ontodex.vectors.reduction import csr_parts

_MOST_PASSES = 50
_SETTLED = 0.003  # passes end when no more than this share of the rows moves
_NEITHER = 2
# A larger cluster settles on this many of its rows, and then all of them take a few passes.
_SAMPLE = 1024
_FULL_PASSES = 2


def bisect(
    vectors: csr_array, copies: Doubles, *, k: int, seed: int, progress: Callable[[float], None]
) -> Partition:
    """Split the largest cluster in two until there are `k`, or none has two rows.

    `vectors` is documents x terms, with distinct unit rows, each of which stands for `copies`
    documents. Equal input and seed give an equal result.
    A node's height is the mean dissimilarity of documents to their centroids before its split.
    """
    arrays, total = (*csr_parts(vectors), copies), int(copies.sum())
    sums = np.zeros((vectors.shape[1], 2), np.float32)
    random = np.random.default_rng(seed)
    members = [np.arange(len(copies), dtype=np.int32)]
    waiting = [(-total, 0)] if len(copies) > 1 else []
    parents: list[int] = []
    gains: list[float] = []
    spread = total - float(np.linalg.norm(vectors.T @ copies.astype(np.float32)))
    while waiting and len(parents) + 1 < k:
        node = heapq.heappop(waiting)[1]
        shuffled = random.permutation(members[node])
        side = np.empty(len(shuffled), np.uint8)
        gains.append(_two_means(*arrays, shuffled, sums, side))
        parents.append(node)
        for half in (shuffled[side == 0], shuffled[side == 1]):
            if len(half) > 1:
                heapq.heappush(waiting, (-int(copies[half].sum()), len(members)))
            members.append(half)
        progress(len(parents) / k)

    leaves = np.setdiff1d(np.arange(len(members)), parents)
    number = np.empty(len(members), np.int32)
    number[np.concatenate([leaves, parents[::-1]]).astype(int)] = np.arange(len(members))
    labels = np.empty(len(copies), np.int32)
    for leaf in leaves:
        labels[members[leaf]] = number[leaf]
    heights = np.maximum(spread - np.cumsum([0, *gains])[:-1], 0) / total
    tree = Tree(len(leaves), number[1:].reshape(-1, 2)[::-1].copy(), heights[::-1].copy())
    return Partition(labels, tree)


@allocating_kernel
def _two_means(
    starts: Ints,
    terms: NDArray[np.uint32],
    values: Floats,
    copies: Doubles,
    rows: Ints,
    sums: Floats,
    side: Bytes,
) -> float:
    """Lloyd's k-means, with the first two rows as the starting centroids.

    Returns the gain in summed cosine. `sums` is all zeros before and after.
    """
    squares, wanted = np.zeros(2), np.full(len(rows), _NEITHER, np.uint8)
    side[:], wanted[0], wanted[1] = _NEITHER, 0, 1
    active, last = min(len(rows), _SAMPLE), _MOST_PASSES
    for done in range(_MOST_PASSES + _FULL_PASSES + 1):
        moved = 0
        for member in range(active):
            if wanted[member] == side[member]:
                continue
            moved += 1
            row = rows[member]
            for half in range(2):
                weight = copies[row] * (int(wanted[member] == half) - int(side[member] == half))
                for at in range(starts[row], starts[row + 1] if weight else 0):
                    squares[half] -= np.float64(sums[terms[at], half]) ** 2
                    sums[terms[at], half] += weight * values[at]
                    squares[half] += np.float64(sums[terms[at], half]) ** 2
            side[member] = wanted[member]
        if done == last or (done and moved <= _SETTLED * active):
            if active == len(rows):
                break
            active, last = len(rows), done + _FULL_PASSES
        ones = 0
        for member in range(active):
            row, dot0, dot1 = rows[member], np.float32(0), np.float32(0)
            for at in range(starts[row], starts[row + 1]):
                dot0 += values[at] * sums[terms[at], 0]
                dot1 += values[at] * sums[terms[at], 1]
            wanted[member] = dot1 * np.sqrt(squares[0]) > dot0 * np.sqrt(squares[1])
            ones += wanted[member]
        if ones == 0 or ones == active:  # the rows differ by no more than rounding
            wanted[0], wanted[1] = 0, 1
    together = 0.0
    for row in rows:
        for at in range(starts[row], starts[row + 1]):
            together += np.float64(sums[terms[at], 0] + sums[terms[at], 1]) ** 2
            sums[terms[at], 0] = sums[terms[at], 1] = 0
    return max(float(np.sqrt(squares[0]) + np.sqrt(squares[1]) - np.sqrt(together)), 0.0)
