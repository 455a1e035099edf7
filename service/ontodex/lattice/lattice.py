"""The concept lattice of a formal context, whole or cut to an iceberg."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ontodex.compute import Bits, Bools, Ints
from ontodex.errors import InvalidInput, LimitExceeded
from ontodex.lattice.bitsets import Columns, clarify, closed_sets, covers, pack, unpack
from ontodex.lattice.context import Context

NODE_LIMIT = 5_000_000
INTENT_BYTES_LIMIT = 2**28  # lowers the node limit of a context with very many attributes


@dataclass(frozen=True, eq=False)
class ConceptLattice:
    """Nodes are numbered by falling support: 0 is the top, and a node precedes all below it.

    An iceberg holds the top and the nodes with at least `min_support` objects. It need not have
    a bottom. Objects and attributes are indices into `context`.
    """

    context: Context = field(repr=False)
    min_support: int
    supports: Ints = field(repr=False)  # the size of each node's extent
    _columns: Columns = field(repr=False)
    _intents: Bits = field(repr=False)

    def __len__(self) -> int:
        return len(self.supports)

    @cached_property
    def is_iceberg(self) -> bool:
        """Whether `min_support` left out any node."""
        return len(self.intent(len(self) - 1)) < len(self.context.attributes)

    @cached_property
    def edges(self) -> Ints:
        """The line diagram: sorted rows (lower, upper) of nodes with no node between them."""
        return covers(self._columns, self._intents, self.supports, self.min_support)

    def intent(self, node: int) -> Ints:
        """The attributes that all of the node's objects share."""
        return _indices(unpack(self._intents[node])[self._columns.of_attribute])

    def extent(self, node: int) -> Ints:
        """The objects that have all of the node's attributes."""
        return _indices(self.context.incidence[:, self.intent(node)].all(axis=1))

    def own_attributes(self, node: int) -> Ints:
        """The attributes that no node above has."""
        intent = self.intent(node)
        own: Ints = intent[self._attribute_supports[intent] == self.supports[node]]
        return own

    def own_objects(self, node: int) -> Ints:
        """The objects that no node below has.

        In an iceberg an object may label several nodes, so that every extent can still be read
        off the diagram.
        """
        extent = self.extent(node)
        rows = self.context.incidence[extent]
        counts = rows.sum(axis=0, dtype=np.int32)
        leads_down = (counts >= self.min_support) & (counts < len(extent))
        own: Ints = extent[~(rows & leads_down).any(axis=1)]
        return own

    def object_node(self, obj: int) -> int:
        """The lowest node that has the object; in an iceberg, as `node_of` chooses."""
        return self.node_of(_indices(self.context.incidence[obj]))

    def node_of(self, attributes: Sequence[int] | Ints) -> int:
        """Where a new object with these attributes belongs. The lattice does not change.

        That is the lowest node whose whole intent the object has. Among several, the one with
        the fewest objects wins, then the one with the most attributes. With none, it is the top.
        """
        missing = np.delete(self._columns.of_attribute, np.asarray(attributes, np.int64))
        lacks = np.zeros((1, len(self._columns.bits)), np.bool_)
        lacks[0, missing] = True
        fitting = np.flatnonzero(~(self._intents & pack(lacks)).any(axis=1))
        if not len(fitting):
            return 0
        lowest = fitting[self.supports[fitting] == self.supports[fitting[-1]]]
        return int(max(lowest, key=lambda node: len(self.intent(node))))

    @cached_property
    def _attribute_supports(self) -> Ints:
        supports: Ints = self.context.incidence.sum(axis=0, dtype=np.int32)
        return supports


def build_lattice(
    context: Context, *, min_support: int = 0, max_nodes: int | None = None
) -> ConceptLattice:
    """Find the nodes with at least `min_support` objects.

    If there are more than `max_nodes`, the support rises to the lowest at which they fit. Each of
    the log2(objects) trials stops at `max_nodes`, however large the whole lattice is. Without
    `max_nodes`, a lattice past `NODE_LIMIT` or `INTENT_BYTES_LIMIT` is refused.
    """
    if min_support < 0:
        raise InvalidInput(f"min_support counts objects, so it cannot be {min_support}.")
    if max_nodes is not None and max_nodes < 1:
        raise InvalidInput(f"max_nodes must be at least 1, for the top, not {max_nodes}.")
    columns = clarify(context.incidence)
    limit = min(NODE_LIMIT, INTENT_BYTES_LIMIT // (len(columns.bits) // 8 + 8))
    limit = min(limit, max_nodes or limit, 2 ** min(context.incidence.shape))
    found = closed_sets(columns, min_support, limit)
    if found is None and max_nodes is None:
        raise LimitExceeded(
            f"The lattice has more than {limit:,} nodes. "
            "Set max_nodes or raise min_support to get its upper part."
        )
    if found is None:
        # Only the top has every object, so the highest support always fits.
        too_low, min_support = min_support, len(context.objects)
        found = closed_sets(columns, min_support, limit)
        while min_support - too_low > 1:
            middle = (too_low + min_support) // 2
            if trial := closed_sets(columns, middle, limit):
                min_support, found = middle, trial
            else:
                too_low = middle
    assert found is not None
    intents, supports = found
    return ConceptLattice(context, min_support, supports, columns, intents)


def _indices(mask: Bools | np.bool_) -> Ints:
    return np.flatnonzero(mask).astype(np.int32)
