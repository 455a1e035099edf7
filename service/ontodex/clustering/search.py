"""Bisecting k-means that looks for the best partition: split too far, then merge back.

Splitting alone cuts through a topic whenever two larger ones pull at it. Merging joins such pieces
again, and leaves the small, tight topics that only a late split finds.
"""

import heapq
from collections.abc import Callable

import numpy as np

from ontodex.clustering.kmeans import nearest, settle, strengths_of, sums_of, tree_over
from ontodex.clustering.points import Points
from ontodex.clustering.refinement import likelihood, refine
from ontodex.clustering.similarity import Vectors
from ontodex.clustering.tree import cut
from ontodex.compute import Bools, Ints
from ontodex.vectors.reduction import unit_rows

_SAMPLE = 6000  # rows that the search looks at, unless there are very many clusters
_SPLIT_SAMPLE = 512
_STARTS = 4  # for each split
_SPLIT_PASSES = 6
_SPARE_PIECES = 8  # beyond two for each cluster
_PIECES_IN_ALL = 120  # over all tries
_DETAILS = 1.0, 0.5, 0.33, 0.75  # each try's share of the rank; a coarser space sees broader topics
# Ward's criterion makes sizes equal, which topics' are not: it joins small topics, and leaves a
# large one in pieces. So sizes count for less.
_SIZE_POWER = 0.75
_TRIAL_PASSES = 4
_TRIAL_WORK = 40  # clusters x passes; a few broad clusters are cheap, and slow to settle


def search(points: Points, vectors: Vectors, k: int, progress: Callable[[float], None]) -> Ints:
    """Exactly `k` clusters of at least `k` points. `vectors` is `points.vectors(k)`."""
    random = np.random.default_rng(points.settings.seed)
    rows = sample(len(points), k, random)
    pieces = max(k, min(2 * k + _SPARE_PIECES, k + 200, len(rows) // 2))
    # Few clusters are quick to find, and each wrong one costs much.
    details, tries = _DETAILS[: max(_PIECES_IN_ALL // pieces, 1)], list[Ints]()
    for detail in details:
        some = points.vectors(k, rows, detail)
        labels = split(some, pieces, random, lambda: progress(len(tries) / len(details)))
        tries.append(merge_back(some, settle(some, labels), k))
    some = vectors[rows]
    best = _best(points, rows, some, tries) if len(tries) > 1 else tries[0]
    if len(rows) == len(points):
        return best
    labels = nearest(vectors, sums_of(some, best))
    labels[rows] = best
    return labels


def merge_back(points: Vectors, pieces: Ints, k: int) -> Ints:
    """Join the clusters of `pieces` into `k`, and let the rows settle."""
    return settle(points, cut(tree_over(points, pieces, _SIZE_POWER), k=k).labels[pieces])


def _best(points: Points, rows: Ints, some: Vectors, tries: list[Ints]) -> Ints:
    """Cosines of low rank favour small, tight groups, so the terms judge where they alone count."""
    if not points.settings.refine or points.given is not None or not points.terms.nnz:
        return max(tries, key=lambda labels: strengths_of(sums_of(some, labels)).sum())
    terms = points.terms[rows]
    passes = max(_TRIAL_PASSES, _TRIAL_WORK // (int(tries[0].max()) + 1))
    refined = (refine(terms, some, labels, passes=passes) for labels in tries)
    return max(refined, key=lambda labels: likelihood(terms, labels))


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
