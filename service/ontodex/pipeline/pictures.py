"""A clustering's tree and map, as data to draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontodex.clustering.blas import serial_blas
from ontodex.clustering.tree import Tree, roots
from ontodex.compute import Floats
from ontodex.pipeline.clusters import Cluster


@dataclass(frozen=True)
class TreeNode:
    id: int
    children: list[int]
    height: float
    size: int  # the documents below it
    label: str
    cluster: int | None  # set where all that is below it is in one cluster
    document: str | None = None  # set on a dendrogram's leaves, unless the document has gone


@dataclass(frozen=True)
class TreeInfo:
    """Leaves come first, and a node's id is its place in `nodes`. A forest has several roots."""

    nodes: list[TreeNode]
    roots: list[int]


@dataclass(frozen=True)
class Place:
    id: int
    label: str
    size: int
    x: float
    y: float


@dataclass(frozen=True)
class Link:
    source: int
    target: int
    similarity: float


@dataclass(frozen=True)
class ClusterMap:
    """Clusters with like centroids lie close together. Coordinates run from -1 to 1."""

    clusters: list[Place]
    links: list[Link]


class Leaf(NamedTuple):
    """A document in a dendrogram. One that has gone has no id."""

    label: str = ""
    cluster: int | None = None
    id: str | None = None


def cluster_tree(tree: Tree, clusters: Sequence[Cluster]) -> TreeInfo:
    leaves = [TreeNode(one.id, [], 0.0, one.size, one.label, one.id) for one in clusters]
    return _grow(leaves, tree, [one.label for one in clusters])


def document_tree(tree: Tree, clusters: Sequence[Cluster], documents: Sequence[Leaf]) -> TreeInfo:
    leaves = [
        TreeNode(at, [], 0.0, int(leaf.id is not None), *leaf) for at, leaf in enumerate(documents)
    ]
    return _grow(leaves, tree, [one.label for one in clusters])


def _grow(nodes: list[TreeNode], tree: Tree, labels: list[str]) -> TreeInfo:
    """A branch is named after its two largest clusters."""
    sizes = [{} if node.cluster is None else {node.cluster: node.size} for node in nodes]
    for (left, right), height in zip(tree.children.tolist(), tree.heights.tolist(), strict=True):
        both = {
            one: sizes[left].get(one, 0) + sizes[right].get(one, 0)
            for one in sizes[left] | sizes[right]
        }
        largest = sorted(both, key=lambda cluster: (-both[cluster], cluster))[:3]
        sizes.append({cluster: both[cluster] for cluster in largest})
        label = "; ".join(labels[cluster] for cluster in largest[:2]) + "; …" * (len(largest) > 2)
        size, only = nodes[left].size + nodes[right].size, largest[0] if len(largest) == 1 else None
        nodes.append(TreeNode(len(nodes), [left, right], round(height, 6), size, label, only))
    return TreeInfo(nodes, roots(tree).tolist())


def cluster_map(cosines: Floats, clusters: Sequence[Cluster], threshold: float) -> ClusterMap:
    """Classical scaling of the centroids, with a link from each to its nearest few."""
    points = _scale(np.asarray(cosines, np.float64)).round(4).tolist()
    pairs = {
        (min(at, other), max(at, other))
        for at, row in enumerate(cosines)
        for other in np.argsort(-row, kind="stable")[:11].tolist()
        if other != at and row[other] >= threshold
    }
    return ClusterMap(
        [Place(one.id, one.label, one.size, *points[one.id]) for one in clusters],
        [Link(*pair, round(float(cosines[pair]), 4)) for pair in sorted(pairs)],
    )


@serial_blas()
def _scale(cosines: np.ndarray) -> np.ndarray:
    from scipy.sparse.linalg import eigsh  # It is slow to import, and only maps need it.

    count = len(cosines)
    if count < 3:
        return np.array([[-1.0, 0.0], [1.0, 0.0]] if count == 2 else [[0.0, 0.0]])
    centred = cosines - cosines.mean(axis=0) - cosines.mean(axis=1, keepdims=True) + cosines.mean()
    values, vectors = eigsh(
        centred + 1e-6 * np.eye(count), 2, which="LA", v0=np.arange(1.0, count + 1)
    )
    points = (vectors * np.sqrt(np.abs(values)))[:, ::-1]
    return np.asarray(points / np.abs(points).max())
