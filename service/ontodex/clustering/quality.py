"""How well clusters agree with known classes. Any integer is a label, -1 included."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array

from ontodex.compute import Longs
from ontodex.errors import InvalidInput


@dataclass(frozen=True)
class Confusion:
    classes: Longs  # sorted; one per row
    clusters: Longs  # sorted; one per column
    counts: "coo_array[np.int64, tuple[int, int]]"  # sparse, since a class may be a unique id


def confusion(classes: ArrayLike, clusters: ArrayLike) -> Confusion:
    """Count the documents of each class in each cluster."""
    classes, clusters = np.asarray(classes), np.asarray(clusters)
    if classes.ndim != 1 or classes.shape != clusters.shape or not classes.size:
        raise InvalidInput(
            "Comparing needs one class and one cluster for each of at least one document, but the "
            f"labels have shapes {classes.shape} and {clusters.shape}."
        )
    row_labels, rows = np.unique(classes, return_inverse=True)
    column_labels, columns = np.unique(clusters, return_inverse=True)
    counts = coo_array((np.ones(len(rows), np.int64), (rows, columns)))
    counts.sum_duplicates()
    return Confusion(row_labels, column_labels, counts)


def purity(classes: ArrayLike, clusters: ArrayLike) -> float:
    """The share of documents that are in their cluster's largest class."""
    counts = confusion(classes, clusters).counts
    return float(counts.max(axis=0).sum() / counts.sum())


def inverse_purity(classes: ArrayLike, clusters: ArrayLike) -> float:
    """The share of documents that are in the cluster that holds most of their class."""
    return purity(clusters, classes)


def nmi(classes: ArrayLike, clusters: ArrayLike) -> float:
    """Mutual information over the arithmetic mean of the two entropies."""
    cells, rows, columns = _cells_and_margins(classes, clusters)
    if len(cells) == len(rows) == len(columns):
        return 1.0
    separate = _entropy(rows) + _entropy(columns)
    return max(0.0, 2 * (separate - _entropy(cells)) / separate)


def ari(classes: ArrayLike, clusters: ArrayLike) -> float:
    """Hubert and Arabie's adjusted Rand index: 1 for equal partitions, about 0 by chance."""
    cells, rows, columns = _cells_and_margins(classes, clusters)
    if len(cells) == len(rows) == len(columns):
        return 1.0
    # Python's integers, as the products pass 64 bits at about 100,000 documents.
    both, in_class, in_cluster, every = map(_pairs, (cells, rows, columns, rows.sum(keepdims=True)))
    chance = in_class * in_cluster
    return 2 * (both * every - chance) / ((in_class + in_cluster) * every - 2 * chance)


def _cells_and_margins(classes: ArrayLike, clusters: ArrayLike) -> tuple[Longs, Longs, Longs]:
    counts = confusion(classes, clusters).counts
    return counts.data, counts.sum(axis=1), counts.sum(axis=0)


def _entropy(sizes: Longs) -> float:
    shares = sizes / sizes.sum()
    return float(-(shares * np.log(shares)).sum())


def _pairs(sizes: Longs) -> int:
    return int((sizes * (sizes - 1) // 2).sum())
