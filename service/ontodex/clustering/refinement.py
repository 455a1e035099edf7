"""Moves each document to the cluster whose terms explain it best.

A low-rank space finds the topics but blurs the rare terms that settle single documents. Here each
cluster is a smoothed distribution over terms, and a document is judged against its own cluster
with itself left out, or its rare terms would hold it wherever it started.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from ontodex.clustering.centroids import indicator
from ontodex.clustering.kmeans import CHUNK_ROWS, SETTLED, keep_all, sums_of
from ontodex.clustering.similarity import Vectors
from ontodex.compute import Floats, Ints, chunks, in_parallel, kernel
from ontodex.vectors.reduction import unit_rows
from ontodex.vectors.sparse import Rows, multiply

_MOST_CELLS = 1 << 26  # terms x clusters; past it, the clusters stay as they are
_MOST_PASSES = 12
# A large collection starts nearer to its end, so it gets fewer.
_LEAST_PASSES = 5
_WORK = 200_000_000  # entries x clusters x passes
# The prior's mass, as a share of a mean cluster's. Each of many clusters sees few of the terms.
_CLUSTERS, _SMOOTHING = (20, 80), (0.4, 1.6)
# The likelihood's weight against the cosine grows with the number of terms that it is a mean of.
_TERMS_FOR_PARITY = 40
_MOST_WEIGHT = 1.3


def refine(
    terms: csr_array,
    points: Vectors,
    labels: Ints,
    *,
    trust: float = 1.0,
    passes: int = _MOST_PASSES,
    tick: Callable[[], None] = lambda: None,
) -> Ints:
    """`terms` and `points` have a row for each document. No cluster becomes empty.

    A document's score is its mean log-likelihood, times `trust`, plus its cosine among `points`.
    """
    k = int(labels.max()) + 1
    if k == 1 or not 0 < k * terms.shape[1] <= _MOST_CELLS:
        return labels
    shares, mass = _distributions(terms)
    weight = trust * min(_MOST_WEIGHT, (terms.nnz / len(labels) / _TERMS_FOR_PARITY) ** 0.4)
    prior = np.sqrt(shares.T @ mass) + np.float32(1e-9)
    prior *= np.interp(k, _CLUSTERS, _SMOOTHING) * len(labels) / k / prior.sum()
    arrays, parts = Rows.of(shares), chunks(len(labels), CHUNK_ROWS)
    blocks = in_parallel(lambda part: shares[part], parts)
    counts = np.zeros((terms.shape[1], k), np.float32)
    before = np.full(len(labels), -1, np.int32)

    def choose(at: int) -> Ints:
        part = parts[at]
        rows, own = np.arange(part.stop - part.start), labels[part]
        scores = multiply(blocks[at], logs) - np.log(masses)
        block = blocks[at]
        rest = np.empty_like(block.data)
        _without_self(Rows.of(block), mass[part], own, counts, prior, rest)
        alone = csr_array((np.log(rest) * block.data, block.indices, block.indptr), block.shape)
        scores[rows, own] = alone.sum(axis=1) - np.log(masses[own] - mass[part] + 1e-6)
        scores *= (weight * (mass[part] > 0)).astype(np.float32)[:, None]
        scores += points[part] @ centroids
        return np.asarray(scores.argmax(axis=1), np.int32)

    for _ in range(min(passes, max(_LEAST_PASSES, _WORK // (k * max(terms.nnz, 1))))):
        _move(arrays, mass, before, labels, counts)
        logs = np.maximum(counts, 0)
        logs += prior[:, None]
        np.log(logs, out=logs)
        masses = (np.bincount(labels, mass) + prior.sum()).astype(np.float32)
        centroids = np.ascontiguousarray(unit_rows(sums_of(points, labels)).T)
        chosen = np.concatenate(in_parallel(choose, range(len(parts))))
        before, labels = labels, keep_all(labels, chosen)
        tick()
        if (labels != before).mean() <= SETTLED:
            break
    return labels


def likelihood(terms: csr_array, labels: Ints) -> float:
    """The mean log-likelihood of the documents' terms under their own clusters' distributions."""
    shares, mass = _distributions(terms)
    counts = csr_array(indicator(labels, int(labels.max()) + 1) * mass) @ shares
    cells, totals = counts.data.astype(np.float64), counts.sum(axis=1, dtype=np.float64)
    within, whole = (part @ np.log(np.maximum(part, 1e-300)) for part in (cells, totals))
    return float(within - whole) / len(labels)


def _distributions(terms: csr_array) -> tuple[csr_array, Floats]:
    """Rows that sum to one, and each row's mass, which is one on average."""
    sizes, totals = np.diff(terms.indptr), np.maximum(terms.sum(axis=1), np.float32(1e-20))
    shares = terms.data / np.repeat(totals, sizes), terms.indices, terms.indptr
    # A long document says more than a short one, but not in proportion.
    mass = np.sqrt(sizes)
    return csr_array(shares, terms.shape), (mass / max(mass.mean(), 1e-20)).astype(np.float32)


@kernel
def _move(
    rows: Rows,
    mass: Floats,
    before: Ints,
    after: Ints,
    counts: Floats,
) -> None:
    starts, terms, shares = rows
    for row in range(len(after)):
        if before[row] != after[row]:
            for at in range(starts[row], starts[row + 1]):
                counts[terms[at], after[row]] += shares[at] * mass[row]
                if before[row] >= 0:
                    counts[terms[at], before[row]] -= shares[at] * mass[row]


@kernel
def _without_self(
    rows: Rows,
    mass: Floats,
    labels: Ints,
    counts: Floats,
    prior: Floats,
    rest: Floats,
) -> None:
    starts, terms, shares = rows
    for row in range(len(labels)):
        for at in range(starts[row], starts[row + 1]):
            others = counts[terms[at], labels[row]] - shares[at] * mass[row]
            rest[at] = max(others, np.float32(0)) + prior[terms[at]]
