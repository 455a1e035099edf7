"""A stored clustering, as Python callers and the web layer use it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ontodex.clustering.gamma import Gamma
from ontodex.clustering.quality import ari
from ontodex.errors import Conflict, InvalidInput, NotFound
from ontodex.index import clusterings, drawings
from ontodex.index.clusterings import ClusterInfo, ClusteringInfo
from ontodex.index.memberships import Assignment, assignments_of
from ontodex.index.requests import ClusteringChanges, Page, check_paging
from ontodex.index.rows import Row
from ontodex.index.runs import Run, make_current, store_run, why_unpublishable
from ontodex.index.snapshot import Snapshot, State
from ontodex.index.versions import prune_versions
from ontodex.pipeline.corpus import read_corpus
from ontodex.pipeline.evaluation import Evaluation, evaluate, flows_between
from ontodex.pipeline.lattices import Lattice
from ontodex.pipeline.model import SIMILAR
from ontodex.pipeline.pictures import ClusterMap, TreeInfo, cluster_map
from ontodex.pipeline.reports import Report, Rows
from ontodex.pipeline.results import Clustering, Dendrogram

if TYPE_CHECKING:
    from pandas import DataFrame

_LONGEST_LABEL = 200
_MEMBERS = "number IN (SELECT document FROM memberships WHERE clustering = ? AND arrived <= ?)"
_SHARED = (
    "SELECT id, one.cluster, other.cluster FROM memberships AS one"
    " CROSS JOIN memberships AS other USING (document) CROSS JOIN documents ON number = document"
    " WHERE one.clustering = ? AND other.clustering = ? AND NOT one.arrived AND NOT other.arrived"
    " ORDER BY document"
)


@dataclass(frozen=True)
class Move:
    """The documents in cluster `source` of one clustering and `target` of the other; -1 is none."""

    source: int
    target: int
    moved: bool  # most of `source` went elsewhere
    size: int
    documents: list[str]


@dataclass(frozen=True)
class StoredComparison:
    documents: int  # those that both runs had, and that have not changed since
    gamma: Gamma | None  # None if it was not asked for
    ari: float | None
    flows: list[Move]  # largest first


class StoredClustering:
    """`id` may be "current", which each call looks up afresh."""

    def __init__(self, state: State, collection: str, id: int | str) -> None:
        self._state, self._collection, self.id = state, collection, id

    def __repr__(self) -> str:
        return f"<Clustering {self.id} of {self._collection!r}>"

    def info(self) -> ClusteringInfo:
        with self._reading() as (snapshot, id):
            return clusterings.info_of(snapshot, id)

    @property
    def clusters(self) -> list[ClusterInfo]:
        return self.info().clusters

    @property
    def lattice(self) -> Lattice:
        return self.lattice_of()

    def lattice_of(
        self,
        clusters: Sequence[int] | None = None,
        *,
        branch: str | None = None,
        theta: float | None = None,
        min_support: int | None = None,
    ) -> Lattice:
        """The lattice of some clusters, or over one branch of the ontology, by IRI or label."""
        with self._reading() as (snapshot, id):
            model = clusterings.live_model(snapshot, id)
        return model.lattice_of(clusters, branch=branch, theta=theta, min_support=min_support)

    def tree(self, *, documents: bool = False) -> TreeInfo:
        """The tree above the clusters or, for an agglomerative run, down to the `documents`."""
        with self._reading() as (snapshot, id):
            return drawings.tree_of(snapshot, id, documents=documents)

    def map(self, threshold: float = SIMILAR) -> ClusterMap:
        with self._reading() as (snapshot, id):
            clusters = clusterings.live_clusters(snapshot, id)
            return cluster_map(snapshot.model(id).model.similarities, clusters, threshold)

    def assignments(
        self, *, cluster: int | None = None, offset: int = 0, limit: int = 100
    ) -> Page[Assignment]:
        """In order of arrival or, for one `cluster` (-1 for the unplaced), strongest first."""
        check_paging(offset, limit)
        where, order = ("1", "document") if cluster is None else ("cluster = ?", "strength DESC")
        with self._reading() as (snapshot, id):
            if cluster not in (None, -1):
                self._check_cluster(snapshot, id, cluster)
            chosen = [] if cluster is None else [int(cluster)]
            (total,) = snapshot.database.execute(
                f"SELECT count(*) FROM memberships WHERE clustering = ? AND {where}", [id, *chosen]
            ).fetchone()
            paged = f"{where} ORDER BY {order}, document LIMIT ? OFFSET ?"
            found = assignments_of(snapshot, id, paged, [*chosen, limit, offset])
        return Page(total, offset, limit, found)

    def evaluate(self, field: str) -> Evaluation:
        """Purity, inverse purity, NMI, ARI and a confusion table, against a metadata field."""
        with self._reading() as (snapshot, id):
            labels = self._labels(snapshot, id)
            metadata = {row.number: row.metadata for row in snapshot.rows(_MEMBERS, [id, True])}
        if not any(field in values for values in metadata.values()):
            known = ", ".join(sorted({key for values in metadata.values() for key in values})[:50])
            raise InvalidInput(
                f"No document has the field {field!r}. They have: {known or 'none'}."
            )
        classes = [metadata[number].get(field) for number in labels]
        return evaluate(np.array(list(labels.values()), np.int32), classes)

    def compare(
        self, other: "StoredClustering | int | str", *, limit: int = 100, gamma: bool = True
    ) -> StoredComparison:
        """Gamma, ARI and which documents went where. Each flow lists up to `limit` of them."""
        check_paging(0, limit)
        wanted = other.id if isinstance(other, StoredClustering) else other
        with self._reading() as (snapshot, id):
            second, measured = clusterings.resolve(snapshot, wanted), None
            shared = snapshot.database.execute(_SHARED, [id, second]).fetchall()
            if gamma:
                rows = list(snapshot.rows(f"{_MEMBERS} AND {_MEMBERS}", [id, False, second, False]))
                first = self._restore(snapshot, id, rows)
                measured = first.gamma(self._restore(snapshot, second, rows))
        sources, targets = (np.array([row[side] for row in shared], np.int32) for side in (1, 2))
        flows = [
            Move(
                flow.source,
                flow.target,
                flow.moved,
                len(flow.documents),
                [shared[at][0] for at in flow.documents[:limit]],
            )
            for flow in flows_between(sources, targets, np.arange(len(shared)))
        ]
        agreement = ari(sources, targets) if shared else None
        return StoredComparison(len(shared), measured, agreement, flows)

    def to_frame(self, of: Rows = "documents") -> "DataFrame":
        """A pandas table with a row for each of the "documents" or "clusters"."""
        return self._report().to_frame(of)

    def to_html(self) -> str:
        """A self-contained page with the clusters, their lattice, map and dendrogram."""
        return self._report().to_html()

    def _repr_html_(self) -> str:
        return self._report().for_notebook()

    def cut(self, k: int, *, publish: bool = True) -> "StoredClustering":
        """A new clustering with `k` clusters, from this one's tree."""
        return self._derive(lambda result: result.cut(k), publish)

    def split(self, cluster: int, k: int = 2, *, publish: bool = True) -> "StoredClustering":
        """A new clustering in which one cluster has become `k`."""
        return self._derive(lambda result: result.split(cluster, k), publish)

    def update(self, **changes: Any) -> ClusteringInfo:
        """Set `publish`, `pinned`, `name`, or `labels` by cluster id."""
        wanted = ClusteringChanges.parse(changes)
        with self._state.writing(self._collection) as snapshot:
            id, database = clusterings.resolve(snapshot, self.id), snapshot.database
            entry = clusterings.entry_of(snapshot, id)
            name = wanted.name if "name" in changes else entry.name
            pinned = entry.pinned if wanted.pinned is None else wanted.pinned
            query = "UPDATE clusterings SET name = ?, pinned = ?, stamp = stamp + 1 WHERE id = ?"
            database.execute(query, [name or None, pinned, id])
            for cluster, label in wanted.labels.items():
                self._check_cluster(snapshot, id, cluster)
                if len(label or "") > _LONGEST_LABEL:
                    raise InvalidInput(f"A label may have up to {_LONGEST_LABEL} characters.")
                query = "UPDATE clusters SET name = ? WHERE clustering = ? AND cluster = ?"
                database.execute(query, [(label or "").strip() or None, id, cluster])
            if any(wanted.labels.values()):
                database.execute("UPDATE clusterings SET relabelled = 1 WHERE id = ?", [id])
            if wanted.publish:
                reading = clusterings.reading_of(snapshot, id)
                if reason := why_unpublishable(snapshot, reading, entry.query):
                    raise Conflict(f"Clustering {id} cannot be the current one: {reason}.")
                make_current(snapshot, id)
            elif wanted.publish is False and entry.current:
                make_current(snapshot, None)
            return clusterings.info_of(snapshot.refreshed(), id)

    def delete(self) -> None:
        with self._state.writing(self._collection) as snapshot:
            id = clusterings.resolve(snapshot, self.id)
            snapshot.database.execute("DELETE FROM clusterings WHERE id = ?", [id])
            prune_versions(snapshot.database)

    @contextmanager
    def _reading(self) -> Iterator[tuple[Snapshot, int]]:
        with self._state.reading(self._collection) as snapshot:
            yield snapshot, clusterings.resolve(snapshot, self.id)

    def _report(self) -> Report:
        with self._reading() as (snapshot, id):
            return drawings.report_of(snapshot, id, sorted(snapshot.rows(_MEMBERS, [id, True])))

    def _derive(
        self, change: Callable[[Clustering], Clustering], publish: bool
    ) -> "StoredClustering":
        with self._reading() as (snapshot, id):
            rows = sorted(snapshot.rows(_MEMBERS, [id, True]))
            if not rows:
                raise Conflict(f"None of the documents of clustering {id} is left.")
            result, numbers = (
                change(self._restore(snapshot, id, rows)),
                [row.number for row in rows],
            )
            run = Run.of(result, clusterings.reading_of(snapshot, id), numbers)
            run, key = replace(run, query=clusterings.entry_of(snapshot, id).query), snapshot.key
        return land_run(self._state, self._collection, key, run, publish=publish)

    def _restore(self, snapshot: Snapshot, id: int, rows: list[Row]) -> Clustering:
        """The stored result over `rows`, which are members of it."""
        stored, labels = snapshot.model(id), self._labels(snapshot, id)
        model = stored.model
        texts = [row.full_text for row in rows]
        verdicts = snapshot.corrections.verdicts(model.ontology, [row.id for row in rows])
        corpus = read_corpus(texts, model.ontology, model.settings, model.space, verdicts=verdicts)
        by_row = np.array([labels[row.number] for row in rows], np.int32)[corpus.order]
        placed = {row.number: at for at, row in enumerate(rows) if labels[row.number] >= 0}
        whole = None
        if stored.dendrogram and placed.keys() == set(stored.leaves.tolist()):
            whole = Dendrogram(stored.dendrogram, np.array([placed[n] for n in stored.leaves]))
        return Clustering(model, corpus, by_row, whole)

    @staticmethod
    def _labels(snapshot: Snapshot, id: int) -> dict[int, int]:
        query = "SELECT document, cluster FROM memberships WHERE clustering = ?"
        return dict(snapshot.database.execute(query, [id]))

    @staticmethod
    def _check_cluster(snapshot: Snapshot, id: int, cluster: int | None) -> None:
        k = len(snapshot.model(id).model.summary.clusters)
        if cluster not in range(k):
            raise NotFound(f"No cluster {cluster}. Clustering {id} has ids from 0 to {k - 1}.")


def land_run(
    state: State, collection: str, key: int, run: Run, *, publish: bool
) -> StoredClustering:
    """`key` is that of the collection when the run began."""
    with state.writing(collection) as snapshot:
        if snapshot.key != key:
            raise Conflict(f"The collection {collection!r} was deleted during the run.")
        return StoredClustering(state, collection, store_run(snapshot, run, publish=publish))
