"""What `cluster` and `describe` return."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ontodex.clustering.centroids import Memberships, rank_clusters
from ontodex.clustering.gamma import Gamma
from ontodex.clustering.tree import Tree
from ontodex.compute import Floats, Ints, Longs, lazy
from ontodex.errors import InvalidInput
from ontodex.pipeline.clusters import Cluster
from ontodex.pipeline.corpus import Corpus
from ontodex.pipeline.evaluation import Comparison, Evaluation, compare, evaluate
from ontodex.pipeline.lattices import Lattice
from ontodex.pipeline.model import Model
from ontodex.pipeline.pictures import Leaf, document_tree
from ontodex.pipeline.reports import Report, Rows, as_document
from ontodex.pipeline.texts import Texts, as_texts
from ontodex.settings import ClusterSettings
from ontodex_loaders.documents.document import Document

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Dendrogram:
    """The whole tree of an agglomerative run. Leaf `i` is the text `texts[i]` of the input."""

    tree: Tree
    texts: Longs


@dataclass(frozen=True, repr=False, eq=False)
class Fitted:
    """What a result can tell from its model alone."""

    model: Model

    @property
    def clusters(self) -> list[Cluster]:
        return self.model.summary.clusters

    @property
    def lattice(self) -> Lattice:
        return self.model.lattice

    @property
    def tree(self) -> Tree:
        """The merges above the clusters, numbered as in SciPy. A threshold leaves none."""
        return self.model.tree

    @property
    def settings(self) -> ClusterSettings:
        return self.model.settings

    @property
    def notes(self) -> list[str]:
        """Whatever did not go as asked, and why."""
        return self.model.summary.notes

    @property
    def k_scores(self) -> dict[int, float]:
        """Where k was chosen, the score of each k that was weighed."""
        return self.model.summary.k_scores

    def assign(self, texts: Texts) -> Ints:
        """The nearest cluster to each new text, or -1. The clustering does not change."""
        analysis = self.model.ontology.analyser(self.settings)(as_texts(texts))
        return self.model.place(analysis).clusters[:, 0]

    def lattice_of(
        self,
        clusters: Sequence[int] | None = None,
        *,
        branch: str | None = None,
        theta: float | None = None,
        min_support: int | None = None,
    ) -> Lattice:
        """The lattice of some clusters, or over one branch of the ontology, by IRI or label."""
        return self.model.lattice_of(clusters, branch=branch, theta=theta, min_support=min_support)


@dataclass(frozen=True, repr=False, eq=False)
class Clustering(Fitted):
    """Clusters with their descriptions, tree and lattice. Arrays are in input order."""

    corpus: Corpus
    row_labels: Ints
    dendrogram: Dendrogram | None = None

    def __repr__(self) -> str:
        return f"<Clustering of {len(self.corpus):,} texts into {len(self.clusters):,} clusters>"

    @lazy
    def labels(self) -> Ints:
        """Each text's cluster, or -1 where nothing places it."""
        return self.row_labels[self.corpus.rows]

    @property
    def unplaced(self) -> list[int]:
        """The texts with no usable term."""
        return list(np.flatnonzero(self.labels < 0).tolist())

    @property
    def untouched(self) -> list[int]:
        """The texts that match no concept, so that only their words can place them."""
        matched = np.diff(self.corpus.weighted.matched.indptr)[self.corpus.rows]
        return list(np.flatnonzero(matched == 0).tolist())

    @lazy
    def memberships(self) -> Memberships:
        """Each text's own cluster and its two runners-up, with its cosine to each centroid."""
        by_row = rank_clusters(self.corpus.weighted.vectors, self.model.by_term, self.row_labels)
        return Memberships(by_row.clusters[self.corpus.rows], by_row.cosines[self.corpus.rows])

    @property
    def strengths(self) -> Floats:
        """Each text's cosine to its own cluster's centroid."""
        return self.memberships.cosines[:, 0]

    def typical(self, cluster: int, limit: int = 3) -> list[int]:
        """The cluster's texts that are nearest to its centroid."""
        members = self.corpus.order[self.row_labels == cluster]
        return list(members[np.argsort(-self.strengths[members], kind="stable")[:limit]].tolist())

    def cut(self, k: int) -> "Clustering":
        """The same texts in `k` clusters that nest with these, without starting again."""
        from ontodex.pipeline.recut import cut  # which builds on this module

        return cut(self, k)

    def split(self, cluster: int, k: int = 2) -> "Clustering":
        """The same clusters, with one of them split into `k`."""
        from ontodex.pipeline.recut import split

        return split(self, cluster, k)

    def evaluate(self, classes: Iterable[object]) -> Evaluation:
        """Purity, inverse purity, NMI, ARI and a confusion table, against one class per text."""
        return evaluate(self.labels, classes)

    def compare(self, other: "Clustering") -> Comparison:
        """Gamma, ARI and which texts went where, over the texts that both have."""
        return compare(self.corpus, self.row_labels, other.corpus, other.row_labels)

    def gamma(self, other: "Clustering") -> Gamma:
        return self.compare(other).gamma

    def to_frame(self, of: Rows = "documents") -> "DataFrame":
        """A pandas table with a row for each of the "documents", in input order, or "clusters"."""
        return self._report(None).to_frame(of)

    def to_html(self, documents: Sequence[Document] | None = None) -> str:
        """A self-contained page with the clusters, their lattice, map and dendrogram.

        Pass the `documents` that were clustered, for their ids and metadata to be shown.
        """
        return self._report(documents).to_html()

    def _repr_html_(self) -> str:
        return self._report(None).for_notebook()

    def _report(self, documents: Sequence[Document] | None) -> Report:
        if documents is None:
            rows = self.corpus.rows.tolist()
            documents = [as_document(at, self.corpus.texts[row]) for at, row in enumerate(rows)]
        elif len(documents) != len(self.corpus):
            raise InvalidInput(f"Pass the {len(self.corpus):,} documents that were clustered.")
        tree = None
        if whole := self.dendrogram:
            placed = ((documents[at], int(self.labels[at])) for at in whole.texts.tolist())
            leaves = [Leaf(one.title or one.id, cluster, one.id) for one, cluster in placed]
            tree = document_tree(whole.tree, self.clusters, leaves)
        ontology = [Path(source.name).name for source in self.model.ontology.sources]
        return Report(self.model, ontology, documents, self.labels, self.strengths, tree)
