"""Documents as a back end sees them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from ontodex.clustering.similarity import Vectors, distinct_keys, row_keys
from ontodex.compute import Floats, Ints, Longs, lazy
from ontodex.settings import ClusterSettings
from ontodex.vectors.reduction import reduce, unit_rows
from ontodex.vectors.sparse import only_rows

# The rank of the space grows with k. Too low a rank merges topics, and too high a one keeps noise.
_RANK_PER_CLUSTER = 3
_LEAST_RANK = 48
_MOST_RANK = 104
_MANY_ENTRIES = 500_000
_ALL = slice(None)


@dataclass(frozen=True)
class Points:
    """Equal documents share a row, so nothing can part them."""

    documents: csr_array  # a unit row for each
    first: Longs  # each row's first document
    given: Floats | None  # the caller's embeddings, with unit rows
    place: Ints  # each document's row
    settings: ClusterSettings

    @classmethod
    def of(cls, terms: csr_array, given: Floats | None, settings: ClusterSettings) -> "Points":
        """From a row for each document."""
        given = given if settings.blend else None
        keys = (
            row_keys(terms) if given is None else row_keys(terms) * np.uint64(3) + row_keys(given)
        )
        first, place = distinct_keys(keys)
        return cls(terms, first, None if given is None else given[first], place, settings)

    def __len__(self) -> int:
        return len(self.first)

    @lazy
    def terms(self) -> csr_array:
        """Unit rows."""
        return only_rows(self.documents, self.first)

    @property
    def trust(self) -> float:
        """The weight of the terms."""
        return 1.0 if self.given is None else 1 - self.settings.blend

    @lazy
    def latent(self) -> Floats:
        rank = self.settings.dimensions or _rank(self.settings.k)
        # Many terms settle the main directions in fewer passes.
        passes = 2 if self.terms.nnz > _MANY_ENTRIES else 3
        return reduce(self.terms, rank, seed=self.settings.seed, passes=passes)

    def dense(self, k: int | None, rows: Ints | slice = _ALL, detail: float = 1.0) -> Floats:
        """Unit rows in a space of low rank that suits `k` clusters, or in a share of that rank."""
        rank = self.settings.dimensions or _rank(k)
        own = unit_rows(self.latent[rows, : min(rank, max(int(detail * rank), (k or 0) + 2))])
        if self.given is None:
            return own
        parts = own * self.trust**0.5, self.given[rows] * (1 - self.trust) ** 0.5
        return unit_rows(np.hstack(parts))

    def vectors(self, k: int | None, rows: Ints | slice = _ALL, detail: float = 1.0) -> Vectors:
        """Unit rows in the space that the settings ask for."""
        return self.dense(k, rows, detail) if self.settings.dimensions != 0 else self.exact(rows)

    def exact(self, rows: Ints | slice = _ALL) -> csr_array:
        """Unit rows over the terms themselves."""
        terms = self.terms if rows is _ALL else self.terms[rows]
        if self.given is None:
            return terms
        return blend(terms, self.given[rows], self.settings.blend)


def blend(terms: csr_array, given: Floats, share: float) -> csr_array:
    """Unit rows side by side, so that `given` has `share` of each cosine."""
    parts = terms * (1 - share) ** 0.5, csr_array(given * share**0.5)
    return csr_array(hstack(parts, format="csr", dtype=np.float32))


def _rank(k: int | None) -> int:
    return _MOST_RANK if k is None else int(np.clip(_RANK_PER_CLUSTER * k, _LEAST_RANK, _MOST_RANK))
