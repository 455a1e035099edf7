"""How far apart groups of unit rows are."""

from typing import Literal, get_args

import numpy as np

from ontodex.clustering.similarity import NOISE, Cosines, Vectors
from ontodex.compute import Doubles, Floats, Ints, kernel

Linkage = Literal["average", "complete", "single", "ward"]
LINKAGES: tuple[Linkage, ...] = get_args(Linkage)
ROWS_PER_BLOCK = 128


class Groups:
    """Average linkage and Ward's need only a group's mean. The others take each for one point.

    `halves` has half of each mean's squared length for Ward, and otherwise a half.
    """

    def __init__(self, linkage: Linkage, means: Vectors, sizes: Doubles, halves: Floats) -> None:
        self.linkage, self.means, self.sizes, self.halves = linkage, means, sizes, halves
        self._cosines = Cosines(means)
        counted = sizes if linkage == "ward" else np.ones(len(sizes))
        self._scales = (0.5 / counted).astype(np.float32)

    def __len__(self) -> int:
        return len(self.sizes)

    def dissimilarities(self, rows: Ints, first_column: int = 0) -> Floats:
        """1 - mean cosine or, for Ward, half the squared height of a merge."""
        block, scales = self._cosines.block(rows, first_column), self._scales
        columns = slice(first_column, None)
        _convert(block, self.halves[rows], scales[rows], self.halves[columns], scales[columns])
        return block


@kernel
def _convert(
    block: Floats, row_halves: Floats, row_scales: Floats, halves: Floats, scales: Floats
) -> None:
    for row in range(len(block)):
        half, scale = row_halves[row], row_scales[row]
        for column in range(len(halves)):
            gap = half + halves[column] - block[row, column]
            gap *= np.float32(gap >= np.float32(NOISE))
            block[row, column] = gap / (scale + scales[column])
