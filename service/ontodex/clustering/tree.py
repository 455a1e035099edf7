"""What every back end returns: a cluster for each document, and the tree above the clusters."""

from dataclasses import dataclass

from ontodex.compute import Doubles, Ints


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
