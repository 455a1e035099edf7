"""Which terms stand out in each cluster, against the other clusters."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontodex.clustering.centroids import indicator
from ontodex.compute import Bools, Bytes, Doubles, Longs, kernel
from ontodex.lattice.sample import Sample
from ontodex.vectors.sparse import Rows, product

_USUAL_RATE = 0.01  # of a term in other texts, where there are few or none to tell
_DOUBT = 4  # texts' worth of belief in that rate


class Ranked(NamedTuple):
    """Rows x ranks, best first. Where a row runs out, the term is -1 and the score 0."""

    terms: Longs
    scores: Doubles

    def rescored(self, scores: Doubles, count: int) -> "Ranked":
        order = np.argsort(-scores, axis=1, kind="stable")[:, :count]
        terms, scores = (
            np.take_along_axis(self.terms, order, 1),
            np.take_along_axis(scores, order, 1),
        )
        return Ranked(np.where(scores > 0, terms, -1), scores)


def heaviest(matrix: csr_array, count: int) -> Ranked:
    """Each row's largest positive entries. Ties go to the lower column."""
    shape = matrix.shape[0], count
    ranked = Ranked(np.full(shape, -1, np.int64), np.zeros(shape))
    for row in range(shape[0]):
        own = slice(matrix.indptr[row], matrix.indptr[row + 1])
        columns, values = matrix.indices[own], matrix.data[own]
        least = np.partition(values, -count)[-count] if len(values) > count else 0
        kept = np.flatnonzero(values >= least if least > 0 else values > 0)
        kept = kept[np.lexsort((columns[kept], -values[kept]))[:count]]
        ranked.terms[row, : len(kept)], ranked.scores[row, : len(kept)] = (
            columns[kept],
            values[kept],
        )
    return ranked


def salience(counts: csr_array, sample: Sample) -> csr_array:
    """Clusters x terms: a term's rate in the cluster, times a power of the log of its ratio to
    the rate elsewhere. `counts` is the sample's texts x terms.

    A text adds less than 1 to a rate, and a passing mention in a long text adds little. Large
    clusters are sampled down, so "elsewhere" is a spread over clusters more than over texts.
    """
    half = np.repeat(1 + np.diff(sample.bounds) / 100, np.diff(counts.indptr)).astype(np.float32)
    strength = csr_array(
        (counts.data / (counts.data + half), counts.indices, counts.indptr), counts.shape
    )
    sums = product(indicator(sample.group_of, len(sample.groups) - 1), strength)
    totals = np.bincount(sums.indices, sums.data, sums.shape[1])
    members = np.repeat(np.diff(sample.groups), np.diff(sums.indptr))
    inside = sums.data / members
    others = len(sample.group_of) - members
    elsewhere = (totals[sums.indices] - sums.data + _DOUBT * _USUAL_RATE) / (others + _DOUBT)
    # Past a point, rarity elsewhere says less than being common inside.
    contrast = np.log(inside / (elsewhere + 0.01 * inside))
    sums.data = inside * contrast.clip(min=0.05) ** 1.5
    return csr_array(sums[:-1])


def holders(counts: csr_array, sample: Sample, terms: Longs) -> Bools:
    """Placed texts x ranks: whether a text has its own cluster's term of that rank."""
    held = np.zeros((sample.groups[-2], terms.shape[1] + 1), np.bool_)
    _hold(Rows.of(counts), sample.groups, terms, np.zeros(counts.shape[1] + 1, np.uint8), held)
    return held[:, 1:]


@kernel
def _hold(counts: Rows, groups: Longs, terms: Longs, rank_of: Bytes, held: Bools) -> None:
    """Here ranks count from 1, and 0 is that of every other term."""
    for cluster in range(len(terms)):
        for rank in range(terms.shape[1]):
            rank_of[terms[cluster, rank]] = rank + 1
        for text in range(groups[cluster], groups[cluster + 1]):
            for at in range(counts.starts[text], counts.starts[text + 1]):
                held[text, rank_of[counts.columns[at]]] = True
        for rank in range(terms.shape[1]):
            rank_of[terms[cluster, rank]] = 0
