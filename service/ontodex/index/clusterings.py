"""What a stored clustering looks like now: its fixed result, with names and sizes laid over it."""

from dataclasses import dataclass, replace
from typing import Any

import orjson

from ontodex.errors import NotFound
from ontodex.index.lineage import LINEAGE, Lineage
from ontodex.index.snapshot import Snapshot
from ontodex.index.tallies import RunningSums
from ontodex.index.versions import Reading
from ontodex.pipeline.clusters import Cluster
from ontodex.pipeline.model import Model

TYPICAL = 3


@dataclass(frozen=True)
class ClusteringEntry:
    id: int
    name: str | None
    created: str
    current: bool
    pinned: bool
    ontology: str | list[str] | None
    ontology_version: int | list[int] | None
    query: str | None  # the search that chose its documents, if not all
    document_count: int  # when it ran
    cluster_count: int
    settings: dict[str, Any]


@dataclass(frozen=True)
class Typical:
    id: str
    title: str


@dataclass(frozen=True, kw_only=True)
class ClusterInfo(Cluster):
    """`size` counts its present members, arrivals included."""

    key: int  # stays the same from run to run, as `id` does not
    automatic_label: str
    typical: list[Typical]  # the members nearest to its centroid
    similar: list[int]
    lattice_node: int


@dataclass(frozen=True)
class Drift:
    """How the collection has moved since the run."""

    arrived: int
    left: int  # deleted, or replaced by another text
    unassigned: int  # present, but never placed; only the current clustering places arrivals
    fit: float | None  # the mean strength of the documents that it ran on
    arrivals_fit: float | None  # the same for arrivals; much lower means that a rerun is due


@dataclass(frozen=True)
class ClusteringInfo(ClusteringEntry):
    clusters: list[ClusterInfo]
    unplaced: int
    theta: float
    lattice_nodes: int
    has_document_tree: bool
    quality: dict[str, float]
    k_scores: dict[int, float]
    drift: Drift
    lineage: Lineage
    notes: list[str]


def resolve(snapshot: Snapshot, wanted: int | str) -> int:
    """The id that `wanted`, an id or "current", stands for."""
    if wanted == "current":
        if snapshot.current is None:
            raise NotFound(
                f"The collection {snapshot.name!r} has no current clustering. Make one with "
                f"POST /api/collections/{snapshot.name}/clusterings."
            )
        return snapshot.current
    query = "SELECT id FROM clusterings WHERE collection = ? AND CAST(id AS TEXT) = ?"
    if row := snapshot.database.execute(query, [snapshot.key, str(wanted)]).fetchone():
        return int(row[0])
    raise NotFound(f"No clustering {wanted!r} in the collection {snapshot.name!r}.")


def reading_of(snapshot: Snapshot, id: int) -> Reading:
    query = "SELECT reading FROM clusterings WHERE id = ?"
    return Reading.model_validate_json(snapshot.database.execute(query, [id]).fetchone()[0])


def entry_of(snapshot: Snapshot, id: int) -> ClusteringEntry:
    name, created, pinned, query, documents, settings, k = snapshot.database.execute(
        "SELECT name, created, pinned, query, documents, settings,"
        " (SELECT count(*) FROM clusters WHERE clustering = id) FROM clusterings WHERE id = ?",
        [id],
    ).fetchone()
    reading = reading_of(snapshot, id)
    return ClusteringEntry(
        id=id,
        name=name,
        created=created,
        current=id == snapshot.current,
        pinned=bool(pinned),
        ontology=reading.ontology,
        ontology_version=reading.version,
        query=query,
        document_count=documents,
        cluster_count=k,
        settings=orjson.loads(settings) | reading.settings.model_dump(mode="json"),
    )


def live_clusters(snapshot: Snapshot, id: int) -> list[Cluster]:
    query = "SELECT size, name FROM clusters WHERE clustering = ? ORDER BY cluster"
    overlay = snapshot.database.execute(query, [id])
    clusters = snapshot.model(id).model.summary.clusters
    return [
        replace(cluster, size=size, label=name or cluster.label)
        for cluster, (size, name) in zip(clusters, overlay, strict=True)
    ]


def live_model(snapshot: Snapshot, id: int) -> Model:
    model = snapshot.model(id).model
    return replace(model, summary=replace(model.summary, clusters=live_clusters(snapshot, id)))


def info_of(snapshot: Snapshot, id: int) -> ClusteringInfo:
    entry, model, database = entry_of(snapshot, id), snapshot.model(id).model, snapshot.database
    summary = model.summary
    keys = dict(database.execute("SELECT cluster, key FROM clusters WHERE clustering = ?", [id]))
    query = "SELECT lineage, stamp FROM clusterings WHERE id = ?"
    lineage, stamp = database.execute(query, [id]).fetchone()
    typical = (
        "SELECT id, title FROM memberships CROSS JOIN documents ON number = document"
        " WHERE clustering = ? AND cluster = ? ORDER BY strength DESC, document LIMIT ?"
    )
    clusters = [
        ClusterInfo(
            **vars(cluster),
            key=keys[cluster.id],
            automatic_label=summary.clusters[cluster.id].label,
            typical=[Typical(*row) for row in database.execute(typical, [id, cluster.id, TYPICAL])],
            similar=model.similar(cluster.id),
            lattice_node=model.lattice.node_of(cluster.id),
        )
        for cluster in live_clusters(snapshot, id)
    ]
    running = snapshot.state.sums.get((id, entry.created), lambda: RunningSums(id))
    sums = running.read(database, stamp)
    left = entry.document_count - (sums.members - sums.arrived)
    unassigned = snapshot.document_count - sums.members
    return ClusteringInfo(
        **vars(entry),
        clusters=clusters,
        unplaced=sums.unplaced,
        theta=summary.theta,
        lattice_nodes=len(model.lattice),
        has_document_tree=snapshot.model(id).dendrogram is not None,
        quality=summary.quality,
        k_scores=summary.k_scores,
        drift=Drift(sums.arrived, left, unassigned, sums.fit, sums.arrivals_fit),
        lineage=LINEAGE.validate_json(lineage),
        notes=summary.notes,
    )


def list_clusterings(snapshot: Snapshot) -> list[ClusteringEntry]:
    query = "SELECT id FROM clusterings WHERE collection = ? ORDER BY id DESC"
    ids = snapshot.database.execute(query, [snapshot.key]).fetchall()
    return [entry_of(snapshot, id) for (id,) in ids]
