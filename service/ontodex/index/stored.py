"""A stored clustering, as Python callers and the web layer use it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ontodex.clustering.gamma import Gamma
from ontodex.clustering.quality import ari
from ontodex.errors import Conflict, InvalidInput, NotFound
from ontodex.index import clusterings, drawings
from ontodex.index.clusterings import ClusterInfo, ClusteringInfo
from ontodex.index.memberships import Assignment, assignments_of, labels_of, shared_labels
from ontodex.index.recuts import gamma_between, recut
from ontodex.index.requests import ClusteringChanges, Page, check_paging
from ontodex.index.runs import Run, make_current, store_run, why_unpublishable
from ontodex.index.snapshot import Snapshot, State
from ontodex.index.versions import prune_versions
from ontodex.pipeline.evaluation import Evaluation, Flow, evaluate, flows_between
from ontodex.pipeline.lattices import Lattice
from ontodex.pipeline.model import SIMILAR
from ontodex.pipeline.pictures import ClusterMap, TreeInfo, cluster_map
from ontodex.pipeline.reports import Report, Rows
from ontodex.pipeline.results import Clustering

if TYPE_CHECKING:
    from pandas import DataFrame

_LONGEST_LABEL = 200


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
            members = f"FROM memberships WHERE clustering = ? AND {where}"
            counted = snapshot.database.execute(f"SELECT count(*) {members}", [id, *chosen])
            (total,) = counted.fetchone()
            # The page is chosen first, so that the documents before it are not looked up.
            ordered = f"ORDER BY {order}, document"
            paged = f"document IN (SELECT document {members} {ordered} LIMIT ? OFFSET ?) {ordered}"
            found = assignments_of(snapshot, id, paged, [id, *chosen, limit, offset])
        return Page(total, offset, limit, found)

    def evaluate(self, field: str) -> Evaluation:
        """Purity, inverse purity, NMI, ARI and a confusion table, against a metadata field."""
        with self._reading() as (snapshot, id):
            numbers, labels = labels_of(snapshot, id)
            classes, fields = [], set[str]()
            for row in snapshot.rows_of("number", numbers.tolist(), texts=False):
                metadata = row.metadata
                classes.append(metadata.get(field))
                fields.update(metadata)
        if field not in fields:
            known = ", ".join(sorted(fields)[:50])
            raise InvalidInput(
                f"No document has the field {field!r}. They have: {known or 'none'}."
            )
        return evaluate(labels, classes)

    def compare(
        self, other: "StoredClustering | int | str", *, limit: int = 100, gamma: bool = True
    ) -> StoredComparison:
        """Gamma, ARI and which documents went where. Each flow lists up to `limit` of them."""
        check_paging(0, limit)
        wanted = other.id if isinstance(other, StoredClustering) else other
        with self._reading() as (snapshot, id):
            second = clusterings.resolve(snapshot, wanted)
            shared, sources, targets = shared_labels(snapshot, id, second, arrivals=False)
            measured = gamma_between(snapshot, id, second, shared) if gamma else None
            flows = [_move(snapshot, one, limit) for one in flows_between(sources, targets, shared)]
        agreement = ari(sources, targets) if len(shared) else None
        return StoredComparison(len(shared), measured, agreement, flows)

    def to_frame(self, of: Rows = "documents") -> "DataFrame":
        """A pandas table with a row for each of the "documents" or "clusters"."""
        return self._report(texts=False).to_frame(of)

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

    def _report(self, *, texts: bool = True) -> Report:
        with self._reading() as (snapshot, id):
            return drawings.report_of(snapshot, id, texts=texts)

    def _derive(
        self, change: Callable[[Clustering], Clustering], publish: bool
    ) -> "StoredClustering":
        with self._reading() as (snapshot, id):
            run, key = recut(snapshot, id, change), snapshot.key
        return land_run(self._state, self._collection, key, run, publish=publish)

    @staticmethod
    def _check_cluster(snapshot: Snapshot, id: int, cluster: int | None) -> None:
        k = len(snapshot.model(id).model.summary.clusters)
        if cluster not in range(k):
            raise NotFound(f"No cluster {cluster}. Clustering {id} has ids from 0 to {k - 1}.")


def _move(snapshot: Snapshot, flow: Flow, limit: int) -> Move:
    ids = [row.id for row in snapshot.rows_of("number", flow.documents[:limit], texts=False)]
    return Move(flow.source, flow.target, flow.moved, len(flow.documents), ids)


def land_run(
    state: State, collection: str, key: int, run: Run, *, publish: bool
) -> StoredClustering:
    """`key` is that of the collection when the run began."""
    with state.writing(collection) as snapshot:
        if snapshot.key != key:
            raise Conflict(f"The collection {collection!r} was deleted during the run.")
        return StoredClustering(state, collection, store_run(snapshot, run, publish=publish))
