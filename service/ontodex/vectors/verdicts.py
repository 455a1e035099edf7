"""What people have decided about texts' subjects, laid over what was found in them."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Bools, Ints, Longs

_LEAST_COUNT = 3.0  # so that one accepted subject outweighs a short text's passing mentions


class Verdicts(NamedTuple):
    """Texts x concepts: 1 where a subject was accepted, and -1 where it was rejected."""

    signs: csr_array

    @classmethod
    def of(cls, accepted: Mapping[tuple[int, int], bool], texts: int, concepts: int) -> Self:
        """`accepted` is by text and concept."""
        pairs = np.array(list(accepted), np.int32).reshape(-1, 2)
        signs = np.array([1 if sign else -1 for sign in accepted.values()], np.int8)
        return cls(csr_array((signs, (pairs[:, 0], pairs[:, 1])), shape=(texts, concepts)))

    def reordered(self, order: Longs) -> "Verdicts":
        return Verdicts(self.signs[order])

    @property
    def accepted(self) -> csr_array:
        return csr_array(self.signs > 0)

    def of_pairs(self, bounds: Longs, concept: Ints) -> Ints:
        """The sign, or 0, of each concept. Text `i` has `concept[bounds[i]:bounds[i + 1]]`."""
        signs = np.zeros(len(concept), np.int32)
        text = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
        judged = np.flatnonzero(np.diff(self.signs.indptr)[text])
        if len(judged):
            signs[judged] = self.signs[text[judged], concept[judged]]
        return signs

    def raise_accepted(self, counts: csr_array) -> csr_array:
        """An accepted subject counts as much as whatever its text names most often."""
        most = np.maximum(counts.max(axis=1).toarray().ravel(), _LEAST_COUNT)
        floors = self.accepted.astype(np.float32)
        floors.data *= np.repeat(most, np.diff(floors.indptr))
        return csr_array(counts.maximum(floors))


def kept_bounds(bounds: Longs, kept: Bools) -> Longs:
    """Where each text's items start and end, once only `kept` are left."""
    return np.concatenate([[0], kept.cumsum()])[bounds]
