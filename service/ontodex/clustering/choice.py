"""Chooses the number of clusters."""

import numpy as np

from ontodex.clustering.kmeans import settle, strengths_of, sums_of, tree_over
from ontodex.clustering.search import sample, split
from ontodex.clustering.tree import cut
from ontodex.compute import Floats

_MOST = 100


def score_ks(points: Floats, *, seed: int) -> dict[int, float]:
    """A score for each k from 2 up. The highest is best."""
    random = np.random.default_rng(seed)
    some = points[sample(len(points), _MOST, random)]
    pieces = min(_MOST, max(len(some) // 3, 3), len(some))
    labels = settle(some, split(some, pieces, random))
    tree = tree_over(some, labels)
    sums = sums_of(some, labels)
    return {
        k: float(strengths_of(sums_of(sums, cut(tree, k=k).labels)).sum() / len(some))
        for k in range(1, pieces + 1)
    }
