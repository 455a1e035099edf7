"""The back ends. Adding one is a new module, a row here and a name in `settings.Method`."""

from collections.abc import Callable
from math import sqrt

from scipy.sparse import csr_array

from ontodex.clustering.agglomerative import agglomerate
from ontodex.clustering.bisecting import bisect
from ontodex.clustering.tree import Partition
from ontodex.settings import ClusterSettings, Method

Report = Callable[[float], None]


def _k(vectors: csr_array, settings: ClusterSettings) -> int:
    return settings.k or max(2, round(sqrt(vectors.shape[0] / 2)))


def _bisecting(vectors: csr_array, settings: ClusterSettings, report: Report) -> Partition:
    return bisect(vectors, k=_k(vectors, settings), seed=settings.seed, progress=report)


def _agglomerative(vectors: csr_array, settings: ClusterSettings, report: Report) -> Partition:
    k = _k(vectors, settings) if settings.threshold is None else None
    return agglomerate(
        vectors, linkage=settings.linkage, k=k, threshold=settings.threshold, progress=report
    )


METHODS: dict[Method, Callable[[csr_array, ClusterSettings, Report], Partition]] = {
    "bisecting": _bisecting,
    "agglomerative": _agglomerative,
}
