"""Carries on from earlier clusters, where a fresh run would scramble them for no real gain.

Many partitions of a collection are about equally good, and a few new documents are enough to tip a
fresh run into another one.
"""

import numpy as np

from ontodex.clustering.continuity import trace
from ontodex.clustering.kmeans import nearest, strengths_of, sums_of, tree_over
from ontodex.clustering.methods import Report, finished
from ontodex.clustering.points import Points
from ontodex.clustering.tree import Partition, cut
from ontodex.compute import Ints

_NEW_TOPIC = 0.5  # a fresh cluster with more than this share of new documents is one
_NEARLY_AS_GOOD = 0.98  # of the fresh run's cohesion


def resume(
    points: Points, fresh: Partition, start: Ints, report: Report, *, same_k: bool
) -> Partition:
    """`start` has each document's earlier cluster, or -1. The result may be `fresh` itself."""
    k, known = fresh.tree.leaves, start >= 0
    descent = trace(start[known].astype(np.int64), fresh.labels[known].astype(np.int64))
    if len(descent.same) == len(np.unique(start[known])):
        return fresh
    is_new = np.bincount(fresh.labels, ~known) > _NEW_TOPIC * np.bincount(fresh.labels)
    joined = np.where(is_new[fresh.labels] & ~known, start.max() + 1 + fresh.labels, start)
    labels, vectors = np.full(len(points), -1, np.int32), points.vectors(k)
    np.maximum.at(labels, points.place, joined)
    placed = np.flatnonzero(labels >= 0)
    own = np.unique(labels[placed], return_inverse=True)[1].astype(np.int32)
    labels = nearest(vectors, sums_of(vectors[placed], own))
    labels[placed] = own
    if same_k:
        if own.max() + 1 < k:
            return fresh
        labels = cut(tree_over(vectors, labels), k=k).labels[labels]
    resumed, documents = finished(points, vectors, labels, report), vectors[points.place]
    ours, theirs = (strengths_of(sums_of(documents, one.labels)).sum() for one in (resumed, fresh))
    return resumed if ours >= _NEARLY_AS_GOOD * theirs else fresh
