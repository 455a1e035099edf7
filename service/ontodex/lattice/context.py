"""A formal context: which objects have which attributes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontodex.compute import Bools, Ints, Longs
from ontodex.errors import InvalidInput

Indices = Sequence[int] | Ints | Longs


@dataclass(frozen=True, eq=False)
class Context:
    """Objects and attributes go by their index everywhere, so their names may repeat."""

    objects: list[str]
    attributes: list[str]
    incidence: Bools  # objects x attributes

    def __post_init__(self) -> None:
        shape = (len(self.objects), len(self.attributes))
        incidence = np.array(self.incidence, dtype=np.bool_, order="C")
        if incidence.size == 0 and 0 in shape:
            incidence = incidence.reshape(shape)
        if incidence.shape != shape:
            raise InvalidInput(
                f"The incidence table has shape {incidence.shape}, but needs a row for each of "
                f"{shape[0]} objects and a column for each of {shape[1]} attributes."
            )
        # A lattice reads its context long after it was built.
        incidence.flags.writeable = False
        object.__setattr__(self, "incidence", incidence)

    def with_objects(self, objects: Indices) -> "Context":
        """The sub-context of these objects, in the order given, with every attribute."""
        names = [self.objects[index] for index in objects]
        return Context(names, self.attributes, self.incidence[list(objects)])

    def with_attributes(self, attributes: Indices) -> "Context":
        """The sub-context of these attributes, in the order given, with every object."""
        names = [self.attributes[index] for index in attributes]
        return Context(self.objects, names, self.incidence[:, list(attributes)])

    def without_unused_attributes(self) -> "Context":
        """Drop the attributes that no object has, which would only label an empty bottom node."""
        return self.with_attributes(np.flatnonzero(self.incidence.any(axis=0)))
