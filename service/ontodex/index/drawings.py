"""A stored clustering's tree and report, with its present names and members."""

import numpy as np

from ontodex.errors import Conflict
from ontodex.index.clusterings import live_clusters, live_model, reading_of
from ontodex.index.rows import Row
from ontodex.index.snapshot import Snapshot
from ontodex.pipeline.pictures import Leaf, TreeInfo, cluster_tree, document_tree
from ontodex.pipeline.reports import Report


def tree_of(snapshot: Snapshot, id: int, *, documents: bool) -> TreeInfo:
    stored, clusters = snapshot.model(id), live_clusters(snapshot, id)
    if not documents:
        return cluster_tree(stored.model.tree, clusters)
    if stored.dendrogram is None:
        raise Conflict("Only an agglomerative run that is exact has a tree down to its documents.")
    rows = snapshot.database.execute(
        "SELECT number, coalesce(nullif(title, ''), id), cluster, id"
        " FROM memberships JOIN documents ON number = document WHERE clustering = ?",
        [id],
    )
    present = {number: Leaf(*rest) for number, *rest in rows}
    leaves = [present.get(number, Leaf()) for number in stored.leaves.tolist()]
    return document_tree(stored.dendrogram, clusters, leaves)


def report_of(snapshot: Snapshot, id: int, members: list[Row]) -> Report:
    """`members` are in order of their numbers."""
    query = "SELECT cluster, strength FROM memberships WHERE clustering = ? ORDER BY document"
    placed = np.array(snapshot.database.execute(query, [id]).fetchall()).reshape(-1, 2)
    return Report(
        live_model(snapshot, id),
        reading_of(snapshot, id).names,
        [row.document for row in members],
        placed[:, 0].astype(np.int32),
        placed[:, 1].astype(np.float32),
        tree_of(snapshot, id, documents=True) if snapshot.model(id).dendrogram else None,
    )
