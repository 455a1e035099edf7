"""The part of a clustering that needs no documents: it is stored, browsed, and places new texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontodex.clustering.blas import serial_blas
from ontodex.clustering.centroids import Memberships, rank_clusters
from ontodex.clustering.similarity import Cosines
from ontodex.clustering.tree import Tree
from ontodex.compute import Floats, Ints, chunks, lazy
from ontodex.errors import InvalidInput, NotFound
from ontodex.lattice.scales import scale
from ontodex.lattice.terms import by_term, rows_above
from ontodex.pipeline.clusters import Cluster, Summary, Term
from ontodex.pipeline.lattices import Lattice, cluster_lattice
from ontodex.pipeline.ontology import Ontology
from ontodex.settings import ClusterSettings
from ontodex.vectors.analysis import Analysis
from ontodex.vectors.weighting import LEADING, Space, place_vectors

SIMILAR = 0.3  # the least cosine between the centroids of clusters that count as similar
_MOST_SIMILAR = 5
_BLOCK_ROWS = 256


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
    def similarities(self) -> Floats:
        """The cosine between each two centroids. It takes 100 MB at the limit of clusters."""
        k = self.centroids.shape[0]
        cosines = np.empty((k, k), np.float32)
        for part, block in self._cosine_blocks():
            cosines[part] = block
        return cosines

    def similar(self, cluster: int) -> list[int]:
        """The few clusters whose centroids are most like this one's, nearest first."""
        return list(self._nearest[cluster])

    def lattice_of(
        self,
        clusters: Sequence[int] | None = None,
        *,
        branch: str | None = None,
        theta: float | None = None,
        min_support: int | None = None,
    ) -> Lattice:
        """The lattice of some clusters, or over one branch of the ontology, by IRI or label."""
        every = self.summary.clusters
        if missing := [
            at for at in ([] if clusters is None else clusters) if not 0 <= at < len(every)
        ]:
            raise NotFound(f"No cluster {missing[0]}. Their ids run from 0 to {len(every) - 1}.")
        if theta is not None and not 0 <= theta <= 1:
            raise InvalidInput(f"theta is a weight from 0 to 1, so it cannot be {theta}.")
        chosen = every if clusters is None else [every[at] for at in dict.fromkeys(clusters)]
        if branch:
            terms = self._scale(chosen, branch, theta)
        else:
            terms = [[t for t in one.concepts if not theta or t.weight > theta] for one in chosen]
        return cluster_lattice(
            chosen,
            terms,
            min_support=self.settings.min_support if min_support is None else min_support,
            max_nodes=self.settings.max_nodes,
        )

    def place(self, analysis: Analysis, known: Ints | None = None) -> Memberships:
        """The nearest centroids to texts that `ontology.analyser(settings)` has read.

        `known` has the cluster that each text must join, or -1.
        """
        vectors = place_vectors(analysis, self.ontology.reach, self.settings, self.space).vectors
        is_damped = self.settings.refine and self.space.focus < LEADING
        found = rank_clusters(vectors, self._damped_by_term if is_damped else self.by_term, None)
        if known is None and not is_damped:
            return found
        labels = found.clusters[:, 0]
        if known is not None:
            labels = np.where(known >= 0, known, labels)
        return rank_clusters(vectors, self.by_term, labels)

    @lazy
    def _damped_by_term(self) -> csr_array:
        """Refinement heeds a cluster's whole vocabulary, where a cosine heeds its few heaviest
        terms. The centroids' square roots place new texts much as refinement would have.
        """
        lengths = np.sqrt(self.centroids.sum(axis=1)).clip(min=1e-20)
        damped = self.by_term.copy()
        damped.data = np.sqrt(damped.data) / lengths[damped.indices]
        return damped

    def _scale(self, chosen: list[Cluster], branch: str, theta: float | None) -> list[list[Term]]:
        ontology, concepts = self.ontology, self.ontology.concepts
        if not ontology:
            raise InvalidInput(f"The clustering has no ontology, so it has no branch {branch!r}.")
        tops = [ontology.number(iri) for iri in ontology.find(branch)]
        within = np.zeros(len(ontology), np.bool_)
        within[tops] = within[ontology.descendants[tops].indices] = True
        centroids = self.centroids[[one.id for one in chosen]][:, : len(self.space.concepts)]
        weights = by_term(centroids, self.space.concepts, len(ontology))
        own = [{ontology.number(t.concept): t for t in one.concepts if t.concept} for one in chosen]
        described = [{at: term.weight for at, term in row.items()} for row in own]
        shown = {at: term.label for row in own for at, term in row.items()}
        return [
            [Term(concepts.iris[at], shown.get(at, concepts.names[at]), row[at]) for at in row]
            for row in scale(weights, described, ontology.reach.distances, within, tops, theta)
        ]

    @lazy
    def _nearest(self) -> list[list[int]]:
        nearest: list[list[int]] = []
        for part, block in self._cosine_blocks():
            np.fill_diagonal(block[:, part], 0)
            block[block < SIMILAR] = 0
            nearest += map(list, rows_above(csr_array(block), 0, _MOST_SIMILAR))
        return nearest

    def _cosine_blocks(self) -> Iterator[tuple[slice, Floats]]:
        cosines = Cosines(self.centroids)
        for part in chunks(self.centroids.shape[0], _BLOCK_ROWS):
            with serial_blas():
                block = cosines.block(np.arange(part.start, part.stop, dtype=np.int32))
            yield part, block.clip(max=1)
