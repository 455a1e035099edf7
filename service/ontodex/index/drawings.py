"""A stored clustering's tree and report, with its present names and members."""

import numpy as np

from ontodex.errors import Conflict
from ontodex.index.clusterings import live_clusters, live_model, reading_of
from ontodex.index.snapshot import Snapshot
from ontodex.pipeline.pictures import Leaf, TreeInfo, cluster_tree, document_tree
from ontodex.pipeline.reports import OPENING, Report
from ontodex_loaders.documents.document import Document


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


def report_of(snapshot: Snapshot, id: int, *, texts: bool) -> Report:
    """It holds no more of each text than a page needs, and nothing without `texts`."""
    query = (
        "SELECT document, cluster, strength FROM memberships WHERE clustering = ? ORDER BY document"
    )
    columns = [("number", np.int64), ("cluster", np.int32), ("strength", np.float32)]
    placed = np.fromiter(snapshot.database.execute(query, [id]), columns)
    rows = snapshot.rows_of("number", placed["number"].tolist(), texts=texts)
    return Report(
        live_model(snapshot, id),
        reading_of(snapshot, id).names,
        [Document(row.id, row.title, row.text[: OPENING + 1], row.metadata) for row in rows],
        placed["cluster"],
        placed["strength"],
        tree_of(snapshot, id, documents=True) if snapshot.model(id).dendrogram else None,
    )
