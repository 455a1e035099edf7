"""Agglomerative clustering of more documents than a matrix of distances can hold.

As in BIRCH (Zhang, Ramakrishnan and Livny 1996), the documents are first gathered into many small
clusters, and those are merged.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array, diags_array

from ontodex.clustering.agglomerative import agglomerate
from ontodex.clustering.centroids import indicator
from ontodex.clustering.kmeans import keep_all, nearest, sums_of
from ontodex.clustering.points import Points
from ontodex.clustering.search import split
from ontodex.clustering.similarity import Vectors
from ontodex.clustering.tree import Partition

MICRO_CLUSTERS = 4_000
_PASSES = 2


def agglomerate_roughly(
    points: Points, vectors: Vectors, k: int | None, report: Callable[[float], None]
) -> Partition:
    """A label for each row of `points`, and no dendrogram. `vectors` is `points.vectors(k)`."""
    settings = points.settings
    dense = vectors if isinstance(vectors, np.ndarray) else points.dense(k)
    count = min(max(MICRO_CLUSTERS, 2 * (k or 0)), len(points))
    micro = split(dense, count, np.random.default_rng(settings.seed), lambda: report(0))
    for _ in range(_PASSES):
        micro = keep_all(micro, nearest(dense, sums_of(dense, micro)))
    copies = np.bincount(points.place).astype(np.float32)
    sums = csr_array(indicator(micro, count) @ diags_array(copies) @ vectors)
    # The product of two means is the mean cosine of their members, which average linkage asks for.
    weights = np.bincount(micro, copies).astype(np.float64)
    if settings.linkage != "average":
        weights = np.sqrt(sums.multiply(sums).sum(axis=1, dtype=np.float64)).clip(min=1e-6)
    centres = csr_array(diags_array((1 / weights).astype(np.float32)) @ sums)
    found = agglomerate(
        centres,
        linkage=settings.linkage,
        k=k,
        threshold=settings.threshold,
        weights=weights,
        progress=report,
    )
    return Partition(found.labels[micro], found.tree, is_approximate=True)
