"""Clusters' centroids, and how near each document is to them."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from ontodex.compute import Doubles, Floats, Ints, chunks, in_parallel, kernel
from ontodex.vectors.sparse import Rows, product

RANKS = 3  # a document's own cluster and two runners-up
_CHUNK_ROWS = 1024


class Memberships(NamedTuple):
    """Documents x `RANKS`. Column 0 is the document's own cluster, and -1 means none."""

    clusters: Ints
    cosines: Floats


def indicator(labels: Ints, k: int) -> csr_array:
    """Clusters x documents, with a one for each member. A label of -1 is in no cluster."""
    is_member, starts = labels >= 0, np.zeros(len(labels) + 1, np.int32)
    np.cumsum(is_member, out=starts[1:])
    parts = np.ones(starts[-1], np.float32), labels[is_member].astype(np.int32, copy=False), starts
    return csc_array(parts, (k, len(labels))).tocsr()


def centroids_of(vectors: csr_array, labels: Ints, k: int) -> tuple[csr_array, Doubles]:
    """Unit centroids, and each cluster's cohesion: its members' mean cosine to the centroid."""
    members = indicator(labels, k)
    sums = product(members, vectors)
    squares = csr_array((sums.data**2, sums.indices, sums.indptr), sums.shape)
    lengths = np.sqrt(squares.sum(axis=1, dtype=np.float64))
    sums.data /= np.repeat(lengths, np.diff(sums.indptr))
    return sums, np.minimum(lengths / np.maximum(np.diff(members.indptr), 1), 1)


def rank_clusters(vectors: csr_array, by_term: csr_array, labels: Ints | None) -> Memberships:
    """`by_term` is the centroids' transpose, with sorted indices.

    Without `labels`, each row joins the nearest.
    A centroid that shares no term with a row is never ranked for it.
    """
    count = vectors.shape[0]
    found = Memberships(np.full((count, RANKS), -1, np.int32), np.zeros((count, RANKS), np.float32))
    if labels is not None:
        found.clusters[:, 0] = labels
    rows, centroids = Rows.of(vectors), Rows.of(by_term)

    def rank(part: slice) -> None:
        cosines = np.empty(by_term.shape[1], np.float32)
        _rank(rows, centroids, part.start, part.stop, labels is not None, cosines, found)

    in_parallel(rank, chunks(count, _CHUNK_ROWS))
    return found


@kernel
def _rank(
    rows: Rows,
    centroids: Rows,
    first: int,
    stop: int,
    labelled: bool,
    cosines: Floats,
    found: Memberships,
) -> None:
    (starts, terms, values), (term_starts, holders, weights) = rows, centroids
    for row in range(first, stop):
        cosines[:] = 0
        for at in range(starts[row], starts[row + 1]):
            value, term = values[at], terms[at]
            low, high = term_starts[term], term_starts[term + 1]
            if high - low == len(cosines):  # Most entries are of terms that every cluster has.
                for each in range(high - low):
                    cosines[each] += value * weights[low + each]
            else:
                for held in range(low, high):
                    cosines[holders[held]] += value * weights[held]
        for rank in range(RANKS):
            best = found.clusters[row, 0]
            if rank > 0 or not labelled:
                best, highest = -1, 0.0
                for cluster in range(len(cosines)):
                    if cosines[cluster] > highest:
                        best, highest = cluster, cosines[cluster]
            if best < 0:
                break
            found.clusters[row, rank], found.cosines[row, rank] = best, min(cosines[best], 1.0)
            cosines[best] = 0
