"""Another level of a clustering, without starting again. The clustering itself never changes."""

from dataclasses import replace

import numpy as np

from ontodex.clustering import tree as trees
from ontodex.clustering.similarity import row_keys
from ontodex.clustering.tree import Partition, Tree, forest, graft
from ontodex.compute import Ints
from ontodex.errors import InvalidInput, NotFound
from ontodex.pipeline.results import Clustering
from ontodex.pipeline.runs import conclude, divide, tree_of
from ontodex.settings import ClusterSettings


def cut(clustering: Clustering, k: int) -> Clustering:
    """`k` clusters: fewer by merging up the tree, more by splitting. Either way they nest."""
    k, have = _with_k(clustering, k).k or 0, clustering.tree.leaves
    labels, dendrogram = clustering.row_labels, clustering.dendrogram
    if dendrogram is not None:
        distinct = 1 + int(np.count_nonzero(dendrogram.tree.heights))
        found = trees.cut(dendrogram.tree, k=min(k, max(distinct, have)))
        labels = np.full_like(labels, -1)
        labels[clustering.corpus.rows[dendrogram.texts]] = found.labels
        return replace(_concluded(clustering, labels, found.tree, k), dendrogram=dendrogram)
    if k > have:
        return _divided(clustering, _shares(clustering, k), k)
    tree = clustering.tree
    if len(tree.heights) < have - k:  # a threshold left a forest
        tree = tree_of(clustering.model.centroids)
    found = trees.cut(tree, k=k)
    return _concluded(clustering, np.append(found.labels, np.int32(-1))[labels], found.tree, k)


def split(clustering: Clustering, cluster: int, k: int = 2) -> Clustering:
    """Split one cluster into `k`. The others keep their members, though not their numbers."""
    k, have = _with_k(clustering, k).k or 0, clustering.tree.leaves
    if not isinstance(cluster, int | np.integer) or not 0 <= cluster < have:
        raise NotFound(f"No cluster {cluster!r}. There are {have:,}, numbered from 0.")
    if k < 2:
        raise InvalidInput("Splitting a cluster needs a k of at least 2.")
    shares = np.ones(have, np.int32)
    shares[cluster] = k
    return _divided(clustering, shares, have + k - 1)


def _shares(clustering: Clustering, k: int) -> Ints:
    """How many of `k` clusters each present one becomes: large, loose ones get most."""
    keys, labels = row_keys(clustering.corpus.weighted.vectors), clustering.row_labels
    room = np.array([len(np.unique(keys[labels == one.id])) for one in clustering.clusters])
    spread = room * np.array([1.001 - one.cohesion for one in clustering.clusters])
    shares = np.ones(len(room), np.int32)
    for _ in range(min(k, int(room.sum())) - len(room)):
        shares[np.argmax(spread / shares * (shares < room))] += 1
    return shares


def _divided(clustering: Clustering, shares: Ints, k: int) -> Clustering:
    _with_k(clustering, k)
    labels, made, branches = np.full_like(clustering.row_labels, -1), 0, []
    for cluster, share in enumerate(shares.tolist()):
        rows = np.flatnonzero(clustering.row_labels == cluster)
        found = Partition(np.zeros(len(rows), np.int32), forest(1))
        if share > 1:
            found, _ = divide(clustering.corpus, rows, _with_k(clustering, share))
        labels[rows] = made + found.labels
        made += found.tree.leaves
        branches.append(found.tree)
    return _concluded(clustering, labels, graft(clustering.tree, branches), k)


def _concluded(clustering: Clustering, labels: Ints, tree: Tree, k: int) -> Clustering:
    return conclude(replace(clustering.corpus, settings=_with_k(clustering, k)), labels, tree)


def _with_k(clustering: Clustering, k: int) -> ClusterSettings:
    checked = ClusterSettings.parse({"k": k}).k
    if checked is None:
        raise InvalidInput("Give k, the number of clusters.")
    return clustering.settings.model_copy(update={"k": checked, "threshold": None})
