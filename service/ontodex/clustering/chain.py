"""Merges groups by the nearest-neighbour chain, on a condensed float32 matrix."""

from collections.abc import Callable

import numpy as np

from ontodex.clustering.linkage import LINKAGES, ROWS_PER_BLOCK, Groups
from ontodex.compute import Doubles, Floats, Ints, Longs, chunks, in_parallel, kernel, thread_count

_AVERAGE, _COMPLETE, _SINGLE, _WARD = range(4)
_MERGES_PER_REPORT = 1000


def merge_by_chain(groups: Groups, report: Callable[[float], None]) -> tuple[Ints, Doubles]:
    """The pairs of groups that merge and their dissimilarities, with none before its parts."""
    count, linkage, sizes = len(groups), LINKAGES.index(groups.linkage), groups.sizes.copy()
    # The pair (i, j), i < j, is at starts[i] + j.
    starts = np.cumsum(np.arange(count, 0, -1) - 1) - count
    matrix = _condensed(groups, starts, lambda done: report(done / 2))
    pairs = np.empty((max(count - 1, 0), 2), np.int32)
    heights = np.empty(len(pairs))
    active, chain = np.empty((2, count + 1), np.int64)
    for part in chunks(len(pairs), _MERGES_PER_REPORT):
        _merge(matrix, starts, sizes, linkage, active, chain, pairs[part], heights[part])
        report(1 - (1 - part.stop / len(pairs)) ** 2 / 2)
    return pairs, heights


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
