"""Cosines between all pairs of unit rows, a block at a time."""

from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Bits, Floats, Indices, Ints, Longs, kernel
from ontodex.errors import InvalidInput
from ontodex.vectors.sparse import Rows

Vectors: TypeAlias = "csr_array[np.float32] | Floats"

# Cosines that differ by less than this share are equal but for float32 rounding.
NOISE = 2e-6
# An inverted index pays for a column by the square of its share of rows, BLAS by a flat rate.
_DENSE_SHARE = 0.125


def distinct_rows(vectors: Vectors) -> tuple[Vectors, Ints]:
    """The different rows as float32, in order of first use, and each row's place among them."""
    rows = vectors.astype(np.float32, copy=False)
    first, place = distinct_keys(row_keys(rows))
    return rows if len(first) == len(place) else rows[first], place


def row_keys(vectors: Vectors) -> Bits:
    """A 64-bit hash of each row. Rows that differ only in their last bits nearly always agree."""
    starts, terms, values = Rows.of(csr_array(vectors))
    if not np.isfinite(values).all():
        raise InvalidInput("The vectors hold NaN or infinite values. Remove those rows.")
    keys = np.zeros(len(starts) - 1, np.uint64)
    _hash_rows(starts, terms, values.view(np.uint32), keys)
    return keys


def distinct_keys(keys: Bits) -> tuple[Longs, Ints]:
    """Where each different key first occurs, in order, and each key's place among those."""
    _, first, place = np.unique(keys, return_index=True, return_inverse=True)
    is_first = np.zeros(len(keys), np.bool_)
    is_first[first] = True
    return np.flatnonzero(is_first), (is_first.cumsum(dtype=np.int32) - 1)[first][place]


@kernel
def _hash_rows(starts: Indices, terms: Indices, bits: Indices, keys: Bits) -> None:
    """Sums SplitMix64's finaliser over the entries, so that their order does not matter."""
    for row in range(len(keys)):
        key = np.uint64(0)
        for at in range(starts[row], starts[row + 1]):
            mixed = np.uint64(terms[at]) << np.uint64(32) | np.uint64((bits[at] + 8) >> 4)
            mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
            mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
            key += (mixed ^ mixed >> np.uint64(31)) * np.uint64(bits[at] & 0x7FFFFFFF != 0)
        keys[row] = key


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
        self._rows, self._postings = Rows.of(rare), Rows.of(csr_array(rare.T))

    def block(self, rows: Ints, first_column: int = 0) -> Floats:
        """The dot products of `rows` with every row from `first_column` on."""
        block: Floats = self._dense[rows] @ self._dense[first_column:].T
        _add_rare_terms(block, rows, first_column, self._rows, self._postings)
        return block


@kernel
def _add_rare_terms(
    block: Floats,
    rows: Ints,
    first_column: int,
    rare: Rows,
    postings: Rows,
) -> None:
    (row_starts, terms, weights), (term_starts, posted_rows, posted_weights) = rare, postings
    offset = np.uint64(first_column)
    for row in range(len(block)):
        sums = block[row]
        for entry in range(row_starts[rows[row]], row_starts[rows[row] + 1]):
            term, weight = terms[entry], weights[entry]
            for posting in range(
                np.int64(term_starts[term + 1]) - 1, np.int64(term_starts[term]) - 1, -1
            ):
                other = posted_rows[np.uint64(posting)]
                if other < offset:
                    break
                sums[other - offset] += weight * posted_weights[np.uint64(posting)]
