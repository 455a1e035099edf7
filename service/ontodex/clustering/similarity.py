"""Cosines between all pairs of unit rows, a block at a time."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontodex.compute import Floats, Ints, Longs, kernel
from ontodex.errors import InvalidInput

Vectors: TypeAlias = "csr_array[np.float32] | Floats"
_Unsigned = NDArray[np.uint32]  # as indices, they spare a kernel the test for negative ones

# Cosines that differ by less than this share are equal but for float32 rounding.
NOISE = 2e-6
# An inverted index pays for a column by the square of its share of rows, BLAS by a flat rate.
_DENSE_SHARE = 0.125


def distinct_rows(vectors: Vectors) -> tuple[Vectors, Ints]:
    """The different rows as float32, in order of first use, and each row's place among them."""
    rows: Vectors
    if isinstance(vectors, np.ndarray):
        values = rows = vectors.astype(np.float32) + np.float32(0)  # The sum turns -0.0 into 0.0.
        keys = (row.tobytes() for row in values)
    else:
        rows = csr_array(vectors).astype(np.float32)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        values, terms = rows.data, rows.indices
        spans = map(slice, rows.indptr[:-1].tolist(), rows.indptr[1:].tolist())
        keys = (terms[span].tobytes() + values[span].tobytes() for span in spans)
    if not np.isfinite(values).all():
        raise InvalidInput("The vectors hold NaN or infinite values. Remove those rows.")
    seen: dict[bytes, int] = {}
    place = np.array([seen.setdefault(key, len(seen)) for key in keys], np.int32)
    if len(seen) < len(place):
        rows = rows[np.unique(place, return_index=True)[1]]
    return rows, place


class Cosines:
    """Common columns, such as general hypernyms, go to BLAS, and the rest to an inverted index."""

    def __init__(self, vectors: Vectors) -> None:
        count = vectors.shape[0]
        if isinstance(vectors, np.ndarray):
            self._dense, rare = vectors, csr_array((count, 0), dtype=np.float32)
        else:
            terms, uses = np.unique(vectors.indices, return_counts=True)
            common = uses > _DENSE_SHARE * count
            self._dense, rare = vectors[:, terms[common]].toarray(), vectors[:, terms[~common]]
        self._rows, self._postings = _arrays(rare), _arrays(rare.tocsc())

    def block(self, rows: Ints, first_column: int = 0) -> Floats:
        """The dot products of `rows` with every row from `first_column` on."""
        block: Floats = self._dense[rows] @ self._dense[first_column:].T
        _add_rare_terms(block, rows, first_column, *self._rows, *self._postings)
        return block


def _arrays(matrix: Any) -> tuple[Longs, _Unsigned, Floats]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data


@kernel
def _add_rare_terms(
    block: Floats,
    rows: Ints,
    first_column: int,
    row_starts: Longs,
    terms: _Unsigned,
    weights: Floats,
    term_starts: Longs,
    posted_rows: _Unsigned,
    posted_weights: Floats,
) -> None:
    offset = np.uint64(first_column)
    for row in range(len(block)):
        sums = block[row]
        for entry in range(row_starts[rows[row]], row_starts[rows[row] + 1]):
            term, weight = terms[entry], weights[entry]
            for posting in range(term_starts[term + 1] - 1, term_starts[term] - 1, -1):
                other = posted_rows[np.uint64(posting)]
                if other < offset:
                    break
                sums[other - offset] += weight * posted_weights[np.uint64(posting)]
