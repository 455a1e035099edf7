"""For each cluster, a shortest conjunction of its terms, tried on the documents."""

from collections import defaultdict
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontodex.clustering.centroids import indicator
from ontodex.compute import Ints
from ontodex.lattice.conjunction import shortest_conjunction
from ontodex.lattice.context import Context
from ontodex.vectors.sparse import product


class Defined(NamedTuple):
    attributes: list[int]
    precision: float
    recall: float
    shared_with: list[int]


def define(rows: list[list[int]], held: csr_array, labels: Ints) -> list[Defined | None]:
    """`rows` lists each cluster's attributes, and `held` is attributes x documents, in ones.

    Among the shortest conjunctions, the one whose terms best fit the members on their own wins.
    """
    extents = defaultdict(list)
    for cluster, row in enumerate(rows):
        for attribute in row:
            extents[attribute].append(cluster)
    clusters_with = {attribute: np.array(found) for attribute, found in extents.items()}
    documents_with = np.split(held.indices, held.indptr[1:-1])
    sizes = np.bincount(labels[labels >= 0], minlength=len(rows))
    members_with = product(held, csr_array(indicator(labels, len(rows)).T))
    places = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    listed = np.array([at for row in rows for at in row], np.int64)
    members = members_with[listed, places] if len(listed) else listed
    fits = np.split(
        members / (np.diff(held.indptr)[listed] + sizes[places]), np.cumsum(list(map(len, rows)))
    )

    def shared(some: Ints, others: Ints) -> Ints:
        has = np.zeros(len(labels), np.bool_)
        has[some] = True
        return others[has[others]]

    def definition(cluster: int, row: list[int]) -> Defined:
        # The clusters with none of these terms are all alike here, so the last row stands for them.
        holders = [clusters_with[at] for at in row]
        near, places = np.unique(np.concatenate(holders), return_inverse=True)
        incidence = np.zeros((len(near) + (len(near) < len(rows)), len(row)), np.bool_)
        incidence[places, np.repeat(np.arange(len(row)), list(map(len, holders)))] = True
        fit = fits[cluster]
        context = Context([""] * len(incidence), [""] * len(row), incidence)
        found = shortest_conjunction(context, int(near.searchsorted(cluster)), preference=fit)
        chosen = [row[at] for at in found.attributes.tolist() or [int(np.argmax(fit))]]
        documents = reduce(shared, (documents_with[at] for at in chosen))
        hits = np.count_nonzero(labels[documents] == cluster)
        precision, recall = hits / max(len(documents), 1), hits / sizes[cluster]
        return Defined(chosen, float(precision), float(recall), near[found.others].tolist())

    return [definition(cluster, row) if row else None for cluster, row in enumerate(rows)]
