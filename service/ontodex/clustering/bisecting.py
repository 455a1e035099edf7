"""Bisecting k-means under cosine (Steinbach, Karypis and Kumar, 2000)."""

import heapq
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontodex.clustering.tree import Partition, Tree
from ontodex.compute import (
    Bytes,
    Doubles,
    Floats,
    Indices,
    Ints,
    in_parallel,
    inlined,
    kernel,
    reordering_kernel,
)
from ontodex.intrinsics import prefetch
from ontodex.vectors.sparse import Rows, prefetch_row

_MOST_PASSES = 50
_SETTLED = 0.003  # passes end when no more than this share of the rows moves
_NEITHER = 2
# A larger cluster settles on this many of its rows, and then all of them take a few passes.
_SAMPLE = 1024
_FULL_PASSES = 2
_AHEAD = 16  # splits
_LEAST_USES = 4  # of the mean column
_TINY = np.float32(1e-20)


class _State(NamedTuple):
    """Of one split. The first two are by term, and the rest by member."""

    sums: Floats  # of each side
    normal: Floats  # of the border between the sides
    side: Bytes
    safe_until: Doubles  # the normal's total drift, up to which the member cannot change sides
    due: Ints  # the members to look at in this pass

    @classmethod
    def for_size(cls, members: int, terms: int) -> "_State":
        sums, normal = np.zeros((2, terms), np.float32), np.zeros(terms, np.float32)
        side = np.full(members, _NEITHER, np.uint8)
        return cls(sums, normal, side, np.zeros(members), np.empty(members, np.int32))


def bisect(
    vectors: csr_array, copies: Doubles, *, k: int, seed: int, progress: Callable[[float], None]
) -> Partition:
    """Split the largest cluster in two until there are `k`, or none has two rows.

    `vectors` is documents x terms. Each unit row stands for `copies` documents. Those that stand
    for none get the label -1, and the rest are distinct. Equal input and seed give an equal result.
    A node's height is the mean dissimilarity of documents to their centroids before its split.
    """
    rows, total, sizes = Rows.of(vectors), int(copies.sum()), np.diff(vectors.indptr)
    members = [np.flatnonzero(copies).astype(np.int32)]
    # Each pass runs over all the columns, so a small cluster keeps only those that it uses.
    narrowed, widths = rows._replace(columns=np.empty_like(rows.columns)), [vectors.shape[1]]
    is_narrowed = np.zeros(len(copies), np.bool_)
    waiting = [(-total, 0)] if len(members[0]) > 1 else []
    parents: list[int] = []
    gains: list[float] = []
    splits: dict[int, tuple[float, Ints, Ints]] = {}

    def split(node: int) -> tuple[float, Ints, Ints]:
        shuffled = np.random.default_rng([seed, node]).permutation(members[node])
        shuffled[2:_SAMPLE].sort()  # Rows are read faster in order.
        shuffled[_SAMPLE:].sort()
        own = narrowed if is_narrowed[shuffled[0]] else rows
        if sizes[shuffled].sum() < _LEAST_USES * widths[node]:
            numbers, is_narrowed[shuffled] = np.zeros(widths[node], np.uint32), True
            own, widths[node] = narrowed, _renumber(own, shuffled, numbers, narrowed.columns)
        state = _State.for_size(len(shuffled), widths[node])
        _two_means(own, copies, shuffled, state)
        first, second = state.sums.astype(np.float64)
        gain = sum(map(np.linalg.norm, (first, second))) - np.linalg.norm(first + second)
        return max(float(gain), 0.0), shuffled[state.side == 0], shuffled[state.side == 1]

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
            widths.append(widths[node])
        progress(len(parents) / k)

    leaves = np.setdiff1d(np.arange(len(members)), parents)
    number = np.empty(len(members), np.int32)
    number[np.concatenate([leaves, parents[::-1]]).astype(int)] = np.arange(len(members))
    labels = np.full(len(copies), -1, np.int32)
    for leaf in leaves:
        labels[members[leaf]] = number[leaf]
    heights = np.maximum(spread - np.cumsum([0, *gains])[:-1], 0) / total
    tree = Tree(len(leaves), number[1:].reshape(-1, 2)[::-1].copy(), heights[::-1].copy())
    return Partition(labels, tree)


@kernel
def _renumber(rows: Rows, members: Ints, numbers: Indices, columns: Indices) -> int:
    """Number these rows' columns afresh, into `columns`, and count them. `numbers` is zeros."""
    count = 0
    for row in members:
        for at in range(rows.starts[row], rows.starts[row + 1]):
            column = rows.columns[at]
            count += numbers[column] == 0
            numbers[column] = numbers[column] or count
            columns[at] = numbers[column] - 1
    return count


@kernel
def _two_means(rows: Rows, copies: Doubles, members: Ints, state: _State) -> None:
    """Lloyd's k-means, with the first two members as the starting centroids.

    A unit row's margin changes by no more than the normal does, so a row is looked at again only
    once the normal has drifted that far (after Hamerly, 2010).
    """
    sums, normal, side, safe_until, due = state
    active, last, drift = min(len(members), _SAMPLE), _MOST_PASSES, 0.0
    for done in range(_MOST_PASSES + _FULL_PASSES + 1):
        ones = moved = count = 0
        for member in range(active):
            ones += side[member] == 1
        if ones == 0 or ones == active:  # at first, or if the rows differ only by rounding
            for member in range(2):
                _move(rows, copies, members, state, member, member)
        if done == last:
            if active == len(members):
                break
            active, last = len(members), done + _FULL_PASSES
        drift += _turn(sums, normal)
        for member in range(active):
            due[count] = member
            count += safe_until[member] <= drift
        for at in range(count):
            member = due[at]
            prefetch(rows.starts, members[due[min(at + 4, count - 1)]])
            prefetch_row(rows, members[due[min(at + 2, count - 1)]])
            margin = _dot(rows, members[member], normal)
            moved += _move(rows, copies, members, state, member, int(margin > 0))
            safe_until[member] = drift + abs(margin)
        if moved <= _SETTLED * active:
            last = done + 1


@inlined
def _move(rows: Rows, copies: Doubles, members: Ints, state: _State, member: int, to: int) -> bool:
    """Says whether the member was elsewhere."""
    row, old = members[member], state.side[member]
    if old == to:
        return False
    if old != _NEITHER:
        _add(rows, row, -copies[row], state.sums[old])
    _add(rows, row, copies[row], state.sums[to])
    state.side[member], state.safe_until[member] = to, 0
    return True


@reordering_kernel
def _turn(sums: Floats, normal: Floats) -> float:
    """Set `normal` to the second unit centroid less the first, and return how far it moved."""
    square0 = square1 = moved = np.float32(0)
    for column in range(len(normal)):
        square0 += sums[0, column] * sums[0, column]
        square1 += sums[1, column] * sums[1, column]
    # Rows of a reduced space can cancel.
    scale0, scale1 = (
        max(square0, _TINY) ** np.float32(-0.5),
        max(square1, _TINY) ** np.float32(-0.5),
    )
    for column in range(len(normal)):
        new = sums[1, column] * scale1 - sums[0, column] * scale0
        moved += (new - normal[column]) * (new - normal[column])
        normal[column] = new
    return float(np.sqrt(moved))


@inlined
def _add(rows: Rows, row: int, times: float, sums: Floats) -> None:
    for at in range(rows.starts[row], rows.starts[row + 1]):
        sums[rows.columns[at]] += np.float32(times) * rows.values[at]


@inlined
def _dot(rows: Rows, row: int, dense: Floats) -> np.float32:
    dot = np.float32(0)
    for at in range(rows.starts[row], rows.starts[row + 1]):
        dot += rows.values[at] * dense[rows.columns[at]]
    return dot
