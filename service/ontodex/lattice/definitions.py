"""For each cluster, a shortest conjunction of its terms, tried on the documents."""

from collections import defaultdict
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Ints
from ontodex.lattice.conjunction import shortest_conjunction
from ontodex.lattice.context import Context


class Defined(NamedTuple):
    attributes: list[int]
    precision: float
    recall: float
    shared_with: list[int]


def define(rows: list[list[int]], held: csr_array, labels: Ints) -> list[Defined | None]:
    """`rows` lists each cluster's attributes, and `held` is attributes x documents.

    Among the shortest conjunctions, the one whose terms best fit the members on their own wins.
    """
    extents = defaultdict(list)
    for cluster, row in enumerate(rows):
        for attribute in row:
            extents[attribute].append(cluster)
    clusters_with = {attribute: np.array(found) for attribute, found in extents.items()}
    documents_with = np.split(held.indices, held.indptr[1:-1])
    sizes = np.bincount(labels[labels >= 0], minlength=len(rows))
    members_with = {}
    for at, found in clusters_with.items():
        counts = np.bincount(labels.take(documents_with[at]) + 1, minlength=len(rows) + 1)
        members_with[at] = dict(zip(extents[at], counts[found + 1].tolist(), strict=True))

    def definition(cluster: int, row: list[int]) -> Defined:
        # The clusters with none of these terms are all alike here, so the last row stands for them.
        near = np.unique(np.concatenate([clusters_with[at] for at in row]))
        incidence = np.zeros((len(near) + (len(near) < len(rows)), len(row)), np.bool_)
        fit = []
        for column, at in enumerate(row):
            incidence[near.searchsorted(clusters_with[at]), column] = True
            fit.append(members_with[at][cluster] / (len(documents_with[at]) + sizes[cluster]))
        context = Context([""] * len(incidence), [""] * len(row), incidence)
        found = shortest_conjunction(context, int(near.searchsorted(cluster)), preference=fit)
        chosen = [row[at] for at in found.attributes.tolist() or [int(np.argmax(fit))]]
        meet = partial(np.intersect1d, assume_unique=True)
        documents = reduce(meet, (documents_with[at] for at in chosen))
        hits = np.count_nonzero(labels[documents] == cluster)
        precision, recall = hits / max(len(documents), 1), hits / sizes[cluster]
        return Defined(chosen, float(precision), float(recall), near[found.others].tolist())

    return [definition(cluster, row) if row else None for cluster, row in enumerate(rows)]
