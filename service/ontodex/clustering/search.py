"""Bisecting k-means that looks for the best partition: split too far, then merge back.

Splitting alone cuts through a topic whenever two larger ones pull at it. Merging joins such pieces
again, and leaves the small, tight topics that only a late split finds.
"""

import heapq
from collections.abc import Callable

import numpy as np

from ontodex.clustering.kmeans import keep_all, nearest, settle, strengths_of, sums_of, tree_over
from ontodex.clustering.similarity import Vectors
from ontodex.clustering.tree import cut
from ontodex.compute import Bools, Ints
from ontodex.vectors.reduction import unit_rows

_SAMPLE = 6000  # rows that the search looks at, unless there are very many clusters
_SPLIT_SAMPLE = 512
_STARTS = 4  # for each split
_SPLIT_PASSES = 6
_SPARE_PIECES = 8  # beyond two for each cluster
_MOST_TRIES = 4
_PIECES_IN_ALL = 120  # over all tries


def search(points: Vectors, *, k: int, seed: int, progress: Callable[[float], None]) -> Ints:
    """Exactly `k` clusters of `points`, which are at least `k` unit rows."""
    random = np.random.default_rng(seed)
    rows = sample(points.shape[0], k, random)
    some, best, most = points[rows], np.empty(0, np.int32), -1.0
    pieces = max(k, min(2 * k + _SPARE_PIECES, k + 200, len(rows) // 2))
    # Few clusters are quick to find, and each wrong one costs much.
    tries = int(np.clip(_PIECES_IN_ALL // pieces, 1, _MOST_TRIES))
    for done in range(tries):
        labels = settle(some, split(some, pieces, random, lambda: progress(done / tries)))  # noqa: B023
        labels = settle(some, cut(tree_over(some, labels), k=k).labels[labels])
        strength = strengths_of(sums_of(some, labels)).sum()
        if strength > most:
            best, most = labels, strength
    if len(rows) == points.shape[0]:
        return best
    labels = nearest(points, sums_of(some, best))
    labels[rows] = best
    return keep_all(labels, nearest(points, sums_of(points, labels)))


def sample(count: int, k: int, random: np.random.Generator) -> Ints:
    """Enough of `count` rows to find `k` clusters in."""
    return np.sort(random.permutation(count)[: max(_SAMPLE, 50 * k)]).astype(np.int32)


def split(
    points: Vectors, k: int, random: np.random.Generator, tick: Callable[[], None] = lambda: None
) -> Ints:
    """Make the split that gains most, until there are `k` clusters."""
    labels = np.zeros(points.shape[0], np.int32)
    waiting: list[tuple[float, int, Ints]] = []
    members = [random.permutation(len(labels)).astype(np.int32)]
    fresh = [0]
    while len(members) < k:
        for cluster in fresh:
            rows = members[cluster]
            if len(rows) > 1:
                gain, side = _two_means(points[rows], random)
                heapq.heappush(waiting, (-gain, cluster, rows[side]))
        _, cluster, leaving = heapq.heappop(waiting)
        labels[leaving], fresh = len(members), [cluster, len(members)]
        members[cluster] = members[cluster][labels[members[cluster]] == cluster]
        members.append(leaving)
        tick()
    return labels


def _two_means(points: Vectors, random: np.random.Generator) -> tuple[float, Bools]:
    """The best of a few starts on shuffled rows: its gain in summed cosine, and each row's side."""
    some = points[:_SPLIT_SAMPLE]
    count, total = some.shape[0], np.asarray(some.sum(axis=0))
    seeds = some[np.resize(random.permutation(count), 2 * _STARTS)]
    sums = seeds if isinstance(seeds, np.ndarray) else seeds.toarray()
    for _ in range(_SPLIT_PASSES):
        centroids = unit_rows(sums)
        axes = centroids[:_STARTS] - centroids[_STARTS:]
        sums[:_STARTS] = (axes @ some.T > 0).astype(np.float32) @ some
        sums[_STARTS:] = total - sums[:_STARTS]
    strengths = strengths_of(sums).reshape(2, -1).sum(axis=0)
    side = points @ axes[strengths.argmax()] > 0
    if side.all() or not side.any():  # the rows differ by no more than rounding
        return 0.0, np.arange(len(side)) == 0
    return float(strengths.max() - np.linalg.norm(total)) * len(side) / count, side
