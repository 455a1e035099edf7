"""Merges all mutual nearest neighbours at once, in rounds, with no matrix of distances.

No merge brings a group nearer to a third, so these are merges that the usual order makes too.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ontodex.clustering.linkage import ROWS_PER_BLOCK, Groups
from ontodex.compute import Doubles, Floats, Ints, Longs, chunks, in_parallel

_FEW_GROUPS = 2000  # Their matrix fits the processor's cache.
_LEAST_YIELD = 0.05  # merges for each group whose neighbour had to be found


class Round(NamedTuple):
    pairs: Ints  # of rows, lower first. The merged group takes the lower one.
    heights: Doubles
    left: Groups
    rows: Ints  # of those that are left


def merge_rounds(groups: Groups) -> Iterator[Round]:
    """For as long as rounds are quicker than a matrix, which may be never."""
    if groups.linkage not in ("average", "ward") or not isinstance(groups.means, np.ndarray):
        return
    rows = stale = np.arange(len(groups), dtype=np.int32)
    nearest, gaps = np.empty(len(groups), np.int64), np.empty(len(groups))
    while len(groups) > _FEW_GROUPS:
        nearest[stale], gaps[stale] = _nearest(groups, stale)
        places = np.arange(len(groups))
        low = np.flatnonzero((nearest[nearest] == places) & (places < nearest))
        high = nearest[low]
        kept, groups = np.delete(places, high), _merged(groups, low, high)
        yield Round(np.column_stack([rows[low], rows[high]]), gaps[low], groups, rows[kept])
        if len(low) < _LEAST_YIELD * len(stale) or not len(low):
            return
        stale = np.flatnonzero(np.isin(nearest[kept], [low, high])).astype(np.int32)
        rows, nearest, gaps = rows[kept], kept.searchsorted(nearest[kept]), gaps[kept]


def _nearest(groups: Groups, rows: Ints) -> tuple[Longs, Floats]:
    def find(part: slice) -> tuple[Longs, Floats]:
        block, each = groups.dissimilarities(rows[part]), np.arange(part.stop - part.start)
        block[each, rows[part]] = np.inf
        nearest = block.argmin(axis=1)
        return nearest, block[each, nearest]

    nearest, gaps = zip(*in_parallel(find, chunks(len(rows), ROWS_PER_BLOCK)), strict=True)
    return np.concatenate(nearest), np.concatenate(gaps)


def _merged(groups: Groups, low: Longs, high: Longs) -> Groups:
    means, sizes, halves = np.array(groups.means), groups.sizes.copy(), groups.halves.copy()
    sizes[low] += sizes[high]
    theirs = sizes[high] / sizes[low]
    ours = 1 - theirs
    if groups.linkage == "ward":
        dots = np.einsum("ij,ij->i", means[low], means[high], dtype=np.float64)
        halves[low] = ours**2 * halves[low] + theirs**2 * halves[high] + ours * theirs * dots
    means[low] = ours[:, None] * means[low] + theirs[:, None] * means[high]
    return Groups(groups.linkage, *(np.delete(part, high, 0) for part in (means, sizes, halves)))
