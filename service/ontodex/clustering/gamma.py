"""Breaux and Reed's gamma: how differently two sets of vectors see the same documents."""

from dataclasses import dataclass
from math import comb, sqrt

import numpy as np

from ontodex.clustering.blas import serial_blas
from ontodex.clustering.similarity import NOISE, Cosines, Vectors, distinct_rows
from ontodex.compute import Floats, Ints, Longs, allocating_kernel, chunks, in_parallel
from ontodex.errors import InvalidInput

EXACT_LIMIT = 3000
_SAMPLES, _SAMPLE_SIZE = 100, 200
_ROWS_PER_BLOCK = 200


@dataclass(frozen=True)
class Gamma:
    value: float | None  # from 0 (alike) to 1; None with fewer than three documents
    documents: int
    exact: bool
    error: float  # the estimate's standard error; 0 when exact


@serial_blas()
def gamma(
    first: Vectors, second: Vectors, *, seed: int = 0, exact_limit: int = EXACT_LIMIT
) -> Gamma:
    """The share of triples i < j < k on which two cosine dissimilarities d disagree.

    They agree if d(i, j) is less than, equal to or greater than d(j, k) in both. Values within
    float32 rounding are equal. Only the middle document of a triple is the pivot, as in the paper,
    so the order of rows matters. Both arrays have a unit row per document; a row of zeros has
    dissimilarity 1 to every other.

    Up to `exact_limit` documents this takes O(n^2 log n) time and O(n) extra memory. Past it, the
    value is the mean over random subsets, which is unbiased and whose cost does not grow with n.
    """
    count = first.shape[0]
    if second.shape[0] != count:
        raise InvalidInput(
            f"Gamma compares the same documents, but one side has {count:,} rows and the other "
            f"{second.shape[0]:,}. Keep only the documents that both share, in one order."
        )
    if count < 3:
        return Gamma(None, count, True, 0.0)
    if count <= max(exact_limit, 3):
        return Gamma(_exact(first, second), count, True, 0.0)
    random = np.random.default_rng(seed)
    size = max(3, min(_SAMPLE_SIZE, count // 2))
    subsets = [np.sort(random.choice(count, size, replace=False)) for _ in range(_SAMPLES)]
    values = np.array(in_parallel(lambda rows: _exact(first[rows], second[rows]), subsets))
    return Gamma(float(values.mean()), count, False, float(values.std(ddof=1)) / sqrt(_SAMPLES))


def _exact(first: Vectors, second: Vectors) -> float:
    count = first.shape[0]
    sides = [(Cosines(rows), place) for rows, place in map(distinct_rows, (first, second))]

    def agreements(pivots: slice) -> int:
        (order, ranks), (other_order, other_ranks) = (_ranked(*side, pivots) for side in sides)
        return _count_agreements(pivots.start, order, ranks, other_order, other_ranks)

    triples = comb(count, 3)
    return (triples - sum(in_parallel(agreements, chunks(count, _ROWS_PER_BLOCK)))) / triples


def _ranked(cosines: Cosines, place: Ints, pivots: slice) -> tuple[Longs, Ints]:
    """For each pivot, the documents by rising cosine, and their ranks, which ties share."""
    # Copies read one computed value, so they tie whatever order BLAS sums in.
    block: Floats = cosines.block(place[pivots]).take(place, axis=1)
    order = np.argsort(block)
    block.sort()
    ranks = np.zeros(block.shape, np.int32)
    np.cumsum(np.diff(block) > NOISE * np.abs(block[:, 1:]), axis=1, out=ranks[:, 1:])
    return order, ranks


@allocating_kernel
def _count_agreements(
    first_pivot: int, order: Longs, ranks: Ints, other_order: Longs, other_ranks: Ints
) -> int:
    """Count pairs of a document before the pivot and one after it that both rankings order alike.

    Documents are visited in the first ranking, a run of ties at a time. A Fenwick tree for each
    side of the pivot counts the documents of earlier runs by their second rank.
    """
    count = order.shape[1]
    other_rank = np.empty(count, np.int32)
    earlier = np.empty((2, count + 1), np.int32)
    tied = np.empty((2, count + 1), np.int32)
    total = 0
    for row in range(len(order)):
        pivot, top = first_pivot + row, other_ranks[row, count - 1] + 1
        for index in range(count):
            other_rank[other_order[row, index]] = other_ranks[row, index]
            earlier[0, index + 1] = earlier[1, index + 1] = tied[0, index] = tied[1, index] = 0
        start = 0
        for index in range(count):
            document = order[row, index]
            if document != pivot:
                side, rank = int(document > pivot), np.int64(other_rank[document])
                total += tied[1 - side, rank]
                tied[side, rank] += 1
                while rank:
                    total += earlier[1 - side, rank]
                    rank &= rank - 1
            if index + 1 < count and ranks[row, index + 1] == ranks[row, index]:
                continue
            for member in range(start, index + 1):
                document = order[row, member]
                side, rank = int(document > pivot), np.int64(other_rank[document])
                tied[side, rank] = 0
                rank += 1
                while document != pivot and rank <= top:
                    earlier[side, rank] += 1
                    rank += rank & -rank
            start = index + 1
    return total
