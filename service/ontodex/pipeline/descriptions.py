"""Describes each cluster by the terms that stand out in its centroid."""

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Doubles, Ints
from ontodex.pipeline.clusters import Cluster, Term
from ontodex.pipeline.corpus import Corpus


def describe_clusters(
    corpus: Corpus, labels: Ints, centroids: csr_array, cohesion: Doubles
) -> tuple[list[Cluster], float]:
    """The clusters, and the theta that was used. `labels` is by row of `corpus`."""
    space, concepts = corpus.weighted.space, corpus.ontology.concepts
    theta = 0.12 if corpus.settings.theta is None else corpus.settings.theta
    spellings = {}
    if space.stems:
        names, of_word = corpus.analysis.stems
        spellings = dict(
            zip(names, corpus.analysis.tokens.commonest_spellings(of_word), strict=True)
        )

    def term(column: int, weight: float) -> Term:
        if column < len(space.concepts):
            at = space.concepts[column]
            return Term(concepts.iris[at], concepts.names[at], round(weight, 4))
        return Term(None, spellings[space.stems[column - len(space.concepts)]], round(weight, 4))

    touched = np.diff(corpus.weighted.matched.indptr) > 0
    clusters = []
    for number in range(centroids.shape[0]):
        own = slice(centroids.indptr[number], centroids.indptr[number + 1])
        columns, weights = centroids.indices[own], centroids.data[own]
        order = np.lexsort((columns, -weights))[: max(3, (weights > theta).sum())]
        terms = [term(int(columns[at]), float(weights[at])) for at in order]
        members = labels == number
        clusters.append(
            Cluster(
                id=number,
                label=", ".join(dict.fromkeys(term.label for term in terms[:3])),
                size=int(members.sum()),
                concepts=[term for term in terms if term.weight > theta],
                cohesion=round(float(cohesion[number]), 4),
                coverage=round(float(touched[members].mean()), 4),
            )
        )
    return clusters, theta
