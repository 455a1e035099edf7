"""Bisecting k-means under cosine (Steinbach, Karypis and Kumar, 2000)."""

import heapq
from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from ontodex.clustering.tree import Partition, Tree
from ontodex.compute import Bytes, Doubles, Floats, Ints, in_parallel, inlined, kernel
from ontodex.vectors.sparse import Rows

_MOST_PASSES = 50
_SETTLED = 0.003  # passes end when no more than this share of the rows moves
_NEITHER = 2
# A larger cluster settles on this many of its rows, and then all of them take a few passes.
_SAMPLE = 1024
_FULL_PASSES = 2
_AHEAD = 16


def bisect(
    vectors: csr_array, copies: Doubles, *, k: int, seed: int, progress: Callable[[float], None]
) -> Partition:
    """Split the largest cluster in two until there are `k`, or none has two rows.

    `vectors` is documents x terms, with distinct unit rows, each of which stands for `copies`
    documents. Equal input and seed give an equal result.
    A node's height is the mean dissimilarity of documents to their centroids before its split.
    """
    rows, total = Rows.of(vectors), int(copies.sum())
    members = [np.arange(len(copies), dtype=np.int32)]
    waiting = [(-total, 0)] if len(copies) > 1 else []
    parents: list[int] = []
    gains: list[float] = []
    splits: dict[int, tuple[float, Ints, Ints]] = {}

    def split(node: int) -> tuple[float, Ints, Ints]:
        shuffled = np.random.default_rng([seed, node]).permutation(members[node])
        shuffled[2:_SAMPLE].sort()  # Rows are read faster in order.
        shuffled[_SAMPLE:].sort()
        side, wanted = np.full((2, len(shuffled)), _NEITHER, np.uint8)
        sums = np.zeros((vectors.shape[1], 2), np.float32)
        gain = _two_means(rows, copies, shuffled, sums, side, wanted)
        return gain, shuffled[side == 0], shuffled[side == 1]

    spread = total - float(np.linalg.norm(vectors.T @ copies.astype(np.float32)))
    while waiting and len(parents) + 1 < k:
        if waiting[0][1] not in splits:  # The next few in line are split ahead, side by side.
            ahead = heapq.nsmallest(min(_AHEAD, k - 1 - len(parents)), waiting)
            nodes = [at for size, at in ahead if 2 * size < ahead[0][0] and at not in splits]
            splits.update(zip(nodes, in_parallel(split, nodes), strict=True))
        node = heapq.heappop(waiting)[1]
        gain, first, second = splits.pop(node)
        gains.append(gain)
        parents.append(node)
        for half in (first, second):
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


@kernel
def _two_means(
    rows: Rows, copies: Doubles, members: Ints, sums: Floats, side: Bytes, wanted: Bytes
) -> float:
    """Lloyd's k-means, with the first two members as the starting centroids.

    Returns the gain in summed cosine. At first `sums` is zeros, and the last two are `_NEITHER`.
    """
    square0 = square1 = cross = 0.0  # the products of the two sums
    wanted[0], wanted[1] = 0, 1
    active, last = min(len(members), _SAMPLE), _MOST_PASSES
    for done in range(_MOST_PASSES + _FULL_PASSES + 1):
        moved = 0
        for member in range(active):
            if wanted[member] != side[member]:
                row = members[member]
                add0 = copies[row] * (int(wanted[member] == 0) - int(side[member] == 0))
                add1 = copies[row] * (int(wanted[member] == 1) - int(side[member] == 1))
                dot0 = dot1 = length = 0.0
                for at in range(rows.starts[row], rows.starts[row + 1]):
                    column, value = rows.columns[at], rows.values[at]
                    sum0, sum1 = sums[column, 0], sums[column, 1]
                    dot0, dot1 = dot0 + value * sum0, dot1 + value * sum1
                    sums[column, 0] = sum0 + np.float32(add0) * value
                    sums[column, 1] = sum1 + np.float32(add1) * value
                    length += value * value
                square0 = max(square0 + add0 * (2 * dot0 + add0 * length), 0.0)
                square1 = max(square1 + add1 * (2 * dot1 + add1 * length), 0.0)
                cross += add0 * dot1 + add1 * dot0 + add0 * add1 * length
                side[member], moved = wanted[member], moved + 1
        if done == last or (done and moved <= _SETTLED * active):
            if active == len(members):
                break
            active, last = len(members), done + _FULL_PASSES
        ones, length0, length1 = 0, np.sqrt(square0), np.sqrt(square1)
        for member in range(active):
            near0, near1 = _dots(rows, members[member], sums)
            wanted[member] = near1 * length0 > near0 * length1
            ones += wanted[member]
        if ones == 0 or ones == active:  # the rows differ by no more than rounding
            wanted[0], wanted[1] = 0, 1
    together = max(square0 + square1 + 2 * cross, 0.0)
    return max(float(np.sqrt(square0) + np.sqrt(square1) - np.sqrt(together)), 0.0)


@inlined
def _dots(rows: Rows, row: int, sums: Floats) -> tuple[np.float32, np.float32]:
    """Two entries at a time, so that an addition need not wait for the last."""
    (starts, columns, values), one = rows, np.uint64(1)
    at, stop = np.uint64(starts[row]), np.uint64(starts[row + 1])
    dot0 = dot1 = np.float32(0)
    while at + one < stop:
        a, b, p, q = columns[at], columns[at + one], values[at], values[at + one]
        dot0 += p * sums[a, 0] + q * sums[b, 0]
        dot1 += p * sums[a, 1] + q * sums[b, 1]
        at += one + one
    if at < stop:
        dot0 += values[at] * sums[columns[at], 0]
        dot1 += values[at] * sums[columns[at], 1]
    return dot0, dot1
