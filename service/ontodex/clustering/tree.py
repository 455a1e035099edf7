"""What every back end returns: a cluster for each document, and the tree above the clusters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontodex.compute import Doubles, Ints, Longs


@dataclass(frozen=True)
class Tree:
    """A binary forest in SciPy's numbering: nodes below `leaves` are the leaves, and merge `i`
    makes node `leaves + i`. A child always has a lower number than its parent.
    """

    leaves: int
    children: Ints  # merges x 2
    heights: Doubles  # one per merge, never decreasing


@dataclass(frozen=True)
class Partition:
    labels: Ints  # one cluster number per document
    tree: Tree  # its leaves are the clusters
    dendrogram: Tree | None = None  # its leaves are the documents, if the back end builds one
    is_approximate: bool = False


def cut(tree: Tree, *, k: int | None = None, height: float | None = None) -> Partition:
    """Merge the leaves into clusters until `k` remain or the next merge is above `height`.

    `labels` has a cluster for each leaf, numbered in order of first leaf. The new tree has the
    remaining merges, except those above `height`. With neither limit, all merges are made.
    """
    allowed = len(tree.heights)
    if height is not None:
        allowed = int(np.searchsorted(tree.heights, height, side="right"))
    made = allowed if k is None else min(allowed, max(tree.leaves - k, 0))
    root = np.arange(tree.leaves + made)
    root[tree.children[:made]] = np.arange(tree.leaves, len(root))[:, None]
    # Each pass doubles the distance that a node looks up the tree.
    for _ in range(made.bit_length()):
        root = root[root]
    tops, first_leaf = np.unique(root[: tree.leaves], return_index=True)
    number = np.arange(tree.leaves + allowed, dtype=np.int32) - np.int32(2 * made)
    number[tops[np.argsort(first_leaf)]] = np.arange(len(tops))
    above = Tree(len(tops), number[tree.children[made:allowed]], tree.heights[made:allowed])
    return Partition(number[root[: tree.leaves]], above)


def forest(leaves: int) -> Tree:
    """Leaves that nothing joins."""
    return Tree(leaves, np.empty((0, 2), np.int32), np.empty(0))


def renumber(tree: Tree, number: Ints | Longs) -> Tree:
    """The same tree, with leaf `i` as leaf `number[i]`."""
    nodes = np.arange(tree.leaves + len(tree.children), dtype=np.int32)
    nodes[: tree.leaves] = number
    return Tree(tree.leaves, nodes[tree.children], tree.heights)


def graft(tree: Tree, branches: Sequence[Tree]) -> Tree:
    """Put a whole tree in place of each leaf. The new leaves are numbered branch by branch.

    Every merge of a branch comes before those of `tree`, so cutting gives back its leaves. Where
    that needs it, the branches' heights are scaled down.
    """
    leaves = sum(branch.leaves for branch in branches)
    heights = np.concatenate([np.empty(0), *(branch.heights for branch in branches)])
    order = np.argsort(heights, kind="stable")
    merge_nodes = leaves + np.argsort(order)
    children, tops, leaf, merge = [tree.children[:0]], [], 0, 0
    for branch in branches:
        own = merge_nodes[merge : merge + len(branch.heights)]
        nodes = np.concatenate([np.arange(leaf, leaf + branch.leaves), own]).astype(np.int32)
        children.append(nodes[branch.children])
        tops.append(nodes[-1])
        leaf, merge = leaf + branch.leaves, merge + len(own)
    above = np.concatenate([tops, leaves + merge + np.arange(len(tree.heights))])
    ceiling = tree.heights.min(initial=np.inf)
    if heights.max(initial=0) > ceiling:
        heights = heights / heights.max() * ceiling
    joined = np.concatenate([np.concatenate(children)[order], above[tree.children]])
    return Tree(leaves, joined.astype(np.int32), np.concatenate([heights[order], tree.heights]))


def roots(tree: Tree) -> Ints:
    """The nodes that have no parent: one for each tree of the forest."""
    nodes = np.arange(tree.leaves + len(tree.children), dtype=np.int32)
    return np.delete(nodes, tree.children.ravel())
