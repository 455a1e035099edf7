"""The part of a clustering that needs no documents: it is stored, browsed, and places new texts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontodex.clustering.centroids import Memberships, rank_clusters
from ontodex.clustering.tree import Tree
from ontodex.compute import lazy
from ontodex.pipeline.clusters import Summary
from ontodex.pipeline.lattices import Lattice, cluster_lattice
from ontodex.pipeline.ontology import Ontology
from ontodex.settings import ClusterSettings
from ontodex.vectors.analysis import Analysis
from ontodex.vectors.weighting import Space, place_vectors

SIMILAR = 0.3  # the least cosine between the centroids of clusters that count as similar
_MOST_SIMILAR = 5


@dataclass(frozen=True)
class Model:
    ontology: Ontology
    settings: ClusterSettings
    space: Space
    centroids: csr_array  # clusters x columns of `space`, with unit rows
    tree: Tree  # its leaves are the clusters
    summary: Summary

    @lazy
    def by_term(self) -> csr_array:
        return csr_array(self.centroids.T)

    @lazy
    def lattice(self) -> Lattice:
        return self.lattice_of()

    @lazy
    def similarities(self) -> np.ndarray:
        """The cosine between each two centroids."""
        return np.asarray((self.centroids @ self.by_term).toarray().clip(max=1))

    def similar(self, cluster: int) -> list[int]:
        """The few clusters whose centroids are most like this one's, nearest first."""
        cosines = self.similarities[cluster]
        nearest = np.argsort(-cosines, kind="stable")[: _MOST_SIMILAR + 1].tolist()
        return [at for at in nearest if at != cluster and cosines[at] >= SIMILAR][:_MOST_SIMILAR]

    def lattice_of(
        self,
        clusters: Sequence[int] | None = None,
        *,
        branch: str | None = None,
        theta: float | None = None,
        min_support: int | None = None,
    ) -> Lattice:
        """The lattice of some clusters, or over one branch of the ontology, by IRI or label."""
        tops = self.ontology.find(branch) if branch else []
        within = {iri for top in tops for iri in (top, *self.ontology.narrower(top))}
        return cluster_lattice(
            self.summary.clusters,
            clusters,
            branch=within if branch else None,
            theta=theta,
            min_support=self.settings.min_support if min_support is None else min_support,
            max_nodes=self.settings.max_nodes,
        )

    def place(self, analysis: Analysis) -> Memberships:
        """The nearest centroids to texts that `ontology.analyser(settings)` has read."""
        placed = place_vectors(analysis, self.ontology.reach, self.settings, self.space)
        return rank_clusters(placed.vectors, self.by_term, None)
