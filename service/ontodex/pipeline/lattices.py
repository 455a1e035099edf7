"""A concept lattice by name: what `result.lattice` and `Lattice.from_cxt` give."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ontodex.compute import lazy
from ontodex.errors import InvalidInput
from ontodex.lattice.context import Context
from ontodex.lattice.export import to_cxt, to_dot
from ontodex.lattice.lattice import build_lattice
from ontodex.pipeline.clusters import Cluster, Term
from ontodex.pipeline.sources import loading
from ontodex_loaders.cxt import read_cxt
from ontodex_loaders.files import read_paths


@dataclass(frozen=True)
class LatticeNode:
    """Objects and attributes are indices into the lattice's lists of them."""

    id: int
    extent: list[int]
    intent: list[int]
    own_objects: list[int]  # with `own_attributes`, its reduced label
    own_attributes: list[int]
    above: list[int]  # the nodes directly above it


@dataclass(frozen=True)
class Entry:
    """An object or an attribute. `key` is a cluster's id or a concept's IRI, where there is one."""

    label: str
    key: int | str | None = None


class Lattice(Sequence[LatticeNode]):
    """Node 0 is the top, and every node comes before those below it."""

    def __init__(
        self,
        objects: list[Entry],
        attributes: list[Entry],
        incidence: Sequence[Sequence[bool]] | np.ndarray,
        *,
        min_support: int = 0,
        max_nodes: int | None = None,
    ) -> None:
        self.objects, self.attributes = objects, attributes
        names = ([entry.label for entry in entries] for entries in (objects, attributes))
        self.context = Context(next(names), next(names), np.asarray(incidence))
        self._lattice = build_lattice(self.context, min_support=min_support, max_nodes=max_nodes)

    @classmethod
    def from_cxt(
        cls, path: str | os.PathLike[str], *, min_support: int = 0, max_nodes: int | None = None
    ) -> "Lattice":
        """The lattice of a formal context in Burmeister's format."""
        with loading():
            sources = read_paths([path])
            if len(sources) != 1:
                raise InvalidInput(f"{path} is a folder. Name one .cxt file.")
            objects, attributes, rows = read_cxt(sources[0])
        named = list(map(Entry, objects)), list(map(Entry, attributes))
        return cls(*named, rows, min_support=min_support, max_nodes=max_nodes)

    def __len__(self) -> int:
        return len(self._lattice)

    def __repr__(self) -> str:
        kind = f"Iceberg lattice (support {self.min_support})" if self.is_iceberg else "Lattice"
        return f"<{kind} of {len(self):,} nodes>"

    def __iter__(self) -> Iterator[LatticeNode]:
        return map(self._node, range(len(self)))

    def __getitem__(self, at: int) -> LatticeNode:  # type: ignore[override]
        return self._node(range(len(self))[at])

    @property
    def is_iceberg(self) -> bool:
        """Whether the nodes with fewer than `min_support` objects were left out."""
        return self._lattice.is_iceberg

    @property
    def min_support(self) -> int:
        return self._lattice.min_support

    @lazy
    def edges(self) -> list[tuple[int, int]]:
        """The order, as pairs (lower, upper) of nodes with no node between them."""
        return [(lower, upper) for lower, upper in self._lattice.edges.tolist()]

    def node_of(self, obj: int) -> int:
        """The lowest node that has this object."""
        return self._lattice.object_node(obj)

    def as_dict(self) -> dict[str, Any]:
        """The whole lattice as JSON values."""
        return {
            "objects": list(map(asdict, self.objects)),
            "attributes": list(map(asdict, self.attributes)),
            "nodes": [vars(node) | {"support": len(node.extent)} for node in self],
            "is_iceberg": self.is_iceberg,
            "min_support": self.min_support,
        }

    def to_cxt(self) -> str:
        return to_cxt(self.context)

    def to_dot(self) -> str:
        return to_dot(self._lattice)

    def _node(self, node: int) -> LatticeNode:
        lattice = self._lattice
        start, stop = np.searchsorted(self._lower_ends, [node, node + 1])
        parts = lattice.extent, lattice.intent, lattice.own_objects, lattice.own_attributes
        extent, intent, objects, attributes = (part(node).tolist() for part in parts)
        above = lattice.edges[start:stop, 1].tolist()
        return LatticeNode(node, extent, intent, objects, attributes, above)

    @lazy
    def _lower_ends(self) -> np.ndarray:
        return self._lattice.edges[:, 0].astype(np.int64)


def cluster_lattice(
    clusters: Sequence[Cluster], terms: Sequence[list[Term]], *, min_support: int, max_nodes: int
) -> Lattice:
    """The lattice of `clusters`, each with its list of `terms`."""
    rows = [[Entry(term.label, term.concept) for term in own] for own in terms]
    column = {entry: at for at, entry in enumerate(dict.fromkeys(e for row in rows for e in row))}
    incidence = np.zeros((len(rows), len(column)), np.bool_)
    for at, row in enumerate(rows):
        incidence[at, [column[entry] for entry in row]] = True
    objects = [Entry(cluster.label, cluster.id) for cluster in clusters]
    return Lattice(objects, list(column), incidence, min_support=min_support, max_nodes=max_nodes)
