"""A conceptual scale: the clusters, seen through one branch of the ontology."""

from collections.abc import Collection

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Bools
from ontodex.lattice.hierarchy import Row, ancestors, fold, inherit
from ontodex.lattice.terms import rows_above

_MOST_TERMS = 4
_FAINTEST = 0.4  # of the heaviest weight that any cluster gives to the branch


def scale(
    weights: csr_array,
    described: list[Row],
    distances: csr_array,
    within: Bools,
    tops: Collection[int],
    theta: float | None,
) -> list[Row]:
    """Each cluster's concepts `within` the branch, with the ancestors under which clusters meet.

    `weights` is clusters x concepts, and `described` is the clusters' own context. A branch may
    be a side issue for every cluster, so without `theta` its weights are judged among themselves.
    """
    parts = weights.data * within[weights.indices], weights.indices, weights.indptr
    inside = csr_array(parts, weights.shape)
    if theta is None:
        rows = rows_above(inside, _FAINTEST * float(inside.data.max(initial=0)), _MOST_TERMS)
    else:
        rows = rows_above(inside, theta)
    for row, own in zip(rows, described, strict=True):
        row |= {term: own[term] for term in own if within[term] and own[term] > (theta or -np.inf)}
    above = ancestors(distances, (term for row in rows for term in row), None, within)
    return fold(inherit(rows, above), distances, tops)
