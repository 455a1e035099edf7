"""A formal context: which objects have which attributes."""

from dataclasses import dataclass

import numpy as np

from ontodex.compute import Bools
from ontodex.errors import InvalidInput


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
