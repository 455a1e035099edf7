"""The back ends. Adding one is a new module, a row here and a name in `settings.Method`."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from ontodex.clustering.agglomerative import DISTINCT_LIMIT, agglomerate
from ontodex.clustering.bisecting import bisect
from ontodex.clustering.kmeans import tree_over
from ontodex.clustering.microclusters import agglomerate_roughly
from ontodex.clustering.points import Points
from ontodex.clustering.refinement import refine
from ontodex.clustering.search import search
from ontodex.clustering.similarity import Vectors
from ontodex.clustering.tree import Partition, graft, renumber
from ontodex.compute import Ints
from ontodex.settings import Method

Report = Callable[[float], None]


def _bisecting(points: Points, k: int | None, report: Report) -> Partition:
    assert k is not None
    if points.settings.split != "largest":
        vectors = points.vectors(k)
        return finished(points, vectors, search(points, vectors, k, report), report)
    if points.settings.dimensions == 0 and points.given is None:  # spares a copy of the terms
        rows, row_of = points.documents, points.first
    else:
        rows, row_of = csr_array(points.vectors(k)), np.arange(len(points))
    copies = np.bincount(row_of[points.place], minlength=rows.shape[0]).astype(np.float64)
    found = bisect(rows, copies, k=k, seed=points.settings.seed, progress=report)
    if points.settings.refine:
        return finished(points, points.vectors(k), found.labels[row_of], report)
    return Partition(found.labels[row_of][points.place], found.tree)


def _agglomerative(points: Points, k: int | None, report: Report) -> Partition:
    settings, vectors = points.settings, points.vectors(k)
    if len(points) > DISTINCT_LIMIT:
        rough = agglomerate_roughly(points, vectors, k, report)
        if settings.refine and k is not None:
            return replace(finished(points, vectors, rough.labels, report), is_approximate=True)
        return replace(rough, labels=rough.labels[points.place])
    documents, linkage = vectors[points.place], settings.linkage
    found = agglomerate(
        documents, linkage=linkage, k=k, threshold=settings.threshold, progress=report
    )
    if not settings.refine or k is None:
        return found
    labels = np.empty(len(points), np.int32)
    labels[points.place] = found.labels
    found = finished(points, vectors, labels, report)
    # Documents have moved, so the dendrogram is made again within each cluster.
    order = np.argsort(found.labels, kind="stable")
    members = np.split(order, np.bincount(found.labels).cumsum()[:-1])
    branches = [agglomerate(documents[rows], linkage=linkage).dendrogram for rows in members]
    dendrogram = graft(found.tree, [branch for branch in branches if branch])
    return Partition(found.labels, found.tree, renumber(dendrogram, order))


def finished(points: Points, vectors: Vectors, labels: Ints, report: Report) -> Partition:
    """From a label for each row of `points` to one for each document, with a tree that fits."""
    if points.settings.refine:
        labels = refine(points.terms, vectors, labels, trust=points.trust, tick=lambda: report(1))
    return Partition(labels[points.place], tree_over(vectors, labels))


# Each takes at least `k` points. `k` is None where a threshold decides.
METHODS: dict[Method, Callable[[Points, int | None, Report], Partition]] = {
    "bisecting": _bisecting,
    "agglomerative": _agglomerative,
}
