"""Spherical k-means: Lloyd's passes, and the tree that Ward's criterion puts over clusters."""

import numpy as np

from ontodex.clustering.agglomerative import agglomerate
from ontodex.clustering.centroids import indicator
from ontodex.clustering.similarity import Vectors
from ontodex.clustering.tree import Tree
from ontodex.compute import Doubles, Floats, Ints, chunks, in_parallel
from ontodex.vectors.reduction import unit_rows
from ontodex.vectors.sparse import multiply

CHUNK_ROWS = 2048
SETTLED = 0.005  # passes end when no more than this share of the rows moves
_MOST_PASSES = 12


def sums_of(points: Vectors, labels: Ints) -> Floats:
    """Each cluster's sum of rows. Its length is the sum of their cosines to the centroid."""
    members = indicator(labels, int(labels.max()) + 1)
    if isinstance(points, np.ndarray):
        return multiply(members, points)
    return np.asarray((members @ points).toarray())


def strengths_of(sums: Floats) -> Doubles:
    return np.asarray(np.linalg.norm(sums, axis=1), np.float64)


def nearest(points: Vectors, sums: Floats) -> Ints:
    centroids = np.ascontiguousarray(unit_rows(sums).T)
    parts = chunks(points.shape[0], CHUNK_ROWS)
    found = in_parallel(lambda part: (points[part] @ centroids).argmax(axis=1), parts)
    return np.concatenate(found).astype(np.int32)


def settle(points: Vectors, labels: Ints) -> Ints:
    """Move rows to their nearest centroids until few move. No cluster becomes empty."""
    for _ in range(_MOST_PASSES):
        before, labels = labels, keep_all(labels, nearest(points, sums_of(points, labels)))
        if (labels != before).mean() <= SETTLED:
            break
    return labels


def keep_all(before: Ints, after: Ints) -> Ints:
    """`after`, except that a cluster which would vanish keeps its members."""
    while not (kept := np.bincount(after, minlength=before.max() + 1) > 0).all():
        after = np.where(kept[before], after, before)
    return after


def tree_over(points: Vectors, labels: Ints, size_power: float = 1.0) -> Tree:
    """Merge the clusters by Ward's criterion. A height is about the mean cosine lost so far."""
    sums = sums_of(points, labels)
    weights = np.maximum(strengths_of(sums), 1e-6) ** size_power
    tree = agglomerate(unit_rows(sums), linkage="ward", weights=weights).dendrogram
    assert tree is not None
    return Tree(tree.leaves, tree.children, np.cumsum(tree.heights**2 / 2) / len(labels))
