"""Chooses the number of clusters, by the modularity of the documents' nearest-neighbour graph.

Modularity (Newman and Girvan, 2004) is the share of links that stay within clusters, less the share
that would by chance. Cutting through a topic lowers it, and so does joining two.
"""

from collections.abc import Callable
from itertools import takewhile

import numpy as np
from scipy.sparse import csr_array

from ontodex.clustering.kmeans import settle
from ontodex.clustering.points import Points
from ontodex.clustering.refinement import refine
from ontodex.clustering.search import merge_back, sample, split
from ontodex.clustering.similarity import Cosines
from ontodex.compute import Floats, Ints

_LADDER = *range(2, 13), 14, 16, 18, 20, 23, 26, 30, 35, 40, 50, 60, 80, 100
_PIECES = 120
_PASSES = 3
_LINKING = 1500  # documents whose links are counted
_NEIGHBOUR_SHARE = 0.015  # so a topic much smaller than this gets no cluster of its own
_FEW_NEIGHBOURS = 10
_SLACK = 0.04  # of the overlap
_MUCH_OVERLAP = 0.25
_MANY = 12  # clusters
_SURELY_WEIGHED = 16  # scores are uneven up to this k
_HOPELESS = 0.9  # of the best score; past that k, the climb ends below it


def choose_k(scores: dict[int, float]) -> int:
    """The k with the best score, or the last after it whose scores are about as high.

    Where many topics overlap, the top of the curve is flat and modularity leans to joining them.
    """
    best = max(scores, key=scores.__getitem__)
    if best < _MANY:
        return best
    overlap = max(1 - 1 / best - scores[best], 0)  # how far it is from clusters that nothing links
    least = scores[best] - _SLACK * min(overlap, _MUCH_OVERLAP)
    return max(takewhile(lambda k: scores[k] >= least, (k for k in scores if k >= best)))


def score_ks(points: Points, tick: Callable[[], None]) -> dict[int, float]:
    """The modularity of each k that is worth weighing, by rising k."""
    if len(points) < 3:
        return {len(points): 0.0}
    random = np.random.default_rng(points.settings.seed)
    rows = sample(len(points), _LADDER[-1], random)
    # Copies are each other's nearest neighbours, so the graph is of documents.
    documents = np.searchsorted(rows, points.place[np.isin(points.place, rows)]).astype(np.int32)
    documents = documents[sample(len(documents), _LADDER[-1], random)]
    fine, terms = points.dense(None, rows), points.terms[rows]
    neighbours, weights = _links(points.exact(rows[documents]))
    most = min(len(rows), max(len(documents) // 2, 2), _PIECES)
    pieces = settle(fine, split(fine, most, random, tick))
    scores: dict[int, float] = {}
    found: dict[int, Ints] = {}

    def weigh(k: int, start: Ints) -> None:
        coarse = points.dense(k, rows)
        labels = merge_back(coarse, start, k)
        if k <= _MANY:  # broad topics show poorly in a space of low rank
            labels = refine(terms, coarse, labels, trust=points.trust, passes=_PASSES)
        score = round(modularity(labels[documents], neighbours, weights), 4)
        if score > scores.get(k, -1):
            scores[k], found[k] = score, labels
        tick()

    for k in (k for k in _LADDER if k <= most):
        weigh(k, pieces)
        if k >= _SURELY_WEIGHED and scores[k] < _HOPELESS * max(scores.values()):
            break
    # Joining good clusters often finds a few broad ones better than joining small pieces does.
    if (best := max(scores, key=scores.__getitem__)) <= _MANY:
        for k in range(best - 1, 1, -1):
            weigh(k, found[k + 1])
    return scores


def modularity(labels: Ints, neighbours: Ints, weights: Floats) -> float:
    """Node `i` links to the nodes `neighbours[i]`, with `weights[i]`. Later nodes have no links."""
    shares = weights / max(float(weights.sum()), 1e-20)
    sources, targets, k = labels[: len(neighbours)], labels[neighbours], int(labels.max()) + 1
    leaving = np.bincount(sources, shares.sum(axis=1), k)
    arriving = np.bincount(targets.ravel(), shares.ravel(), k)
    return float(shares[targets == sources[:, None]].sum() - leaving @ arriving)


def _links(rows: csr_array) -> tuple[Ints, Floats]:
    """The nearest neighbours of the first rows, which are a random choice, and their weights."""
    size = rows.shape[0]
    count = int(max(_NEIGHBOUR_SHARE * size, min(_FEW_NEIGHBOURS, size**0.5)))
    cosines = Cosines(rows).block(np.arange(min(size, _LINKING), dtype=np.int32))
    np.fill_diagonal(cosines, -1)
    nearest = np.argpartition(cosines, -count, axis=1)[:, -count:].astype(np.int32)
    weights = np.take_along_axis(cosines, nearest, axis=1).clip(min=0)
    # Each document has one vote, or near copies would outweigh all the rest.
    return nearest, weights / np.maximum(weights.sum(axis=1, keepdims=True), np.float32(1e-20))
