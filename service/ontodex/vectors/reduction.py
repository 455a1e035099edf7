"""Latent semantic analysis, by the randomised SVD of Halko, Martinsson and Tropp (2011).

The caller holds BLAS to one thread, or the last bits depend on the number of cores.
"""

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Doubles, Floats, chunks, in_parallel
from ontodex.vectors.sparse import aligned_zeros, multiply

_CHUNK_ROWS = 8192
_MOST_ROWS = 30_000  # The directions are learnt from no more. Further rows hardly change them.
_LANES = 16  # widths that are multiples of this fill the processor's vector registers
_SPARE = 8  # the last directions converge slowly, so a few more than needed are followed


def reduce(vectors: csr_array, dimensions: int, *, seed: int, passes: int) -> Floats:
    """Each row's coordinates along the `dimensions` main directions, strongest first.

    There are fewer columns if the rank is lower. Rows are not scaled to unit length.
    """
    some = vectors
    if vectors.shape[0] > _MOST_ROWS:
        some = vectors[np.arange(_MOST_ROWS) * vectors.shape[0] // _MOST_ROWS]
    by_term = csr_array(some.T)
    width = -(-(dimensions + _SPARE) // _LANES) * _LANES
    random = np.random.default_rng(seed)
    basis = random.random((some.shape[0], width), np.float32) - np.float32(0.5)
    for _ in range(passes):
        basis = multiply(some, multiply(by_term, basis))
        turn, lengths = _axes(basis)
        basis = _turned(basis, turn / lengths)
    terms = multiply(by_term, basis)
    turn, lengths = _axes(terms)
    return multiply(vectors, _turned(terms, (turn / lengths)[:, :dimensions]))


def unit_rows(rows: Floats) -> Floats:
    """A row of zeros stays so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return np.asarray(rows / np.maximum(lengths, np.float32(1e-20))[:, None])


def _axes(rows: Floats) -> tuple[Doubles, Doubles]:
    """The right singular vectors and values, without those that are only rounding error."""
    parts = in_parallel(lambda part: rows[part].T @ rows[part], chunks(len(rows), _CHUNK_ROWS))
    squares, turn = np.linalg.eigh(sum(parts, np.zeros((rows.shape[1],) * 2)))
    real = np.flatnonzero(squares > 1e-6 * squares.max(initial=0))[::-1]
    return turn[:, real], np.sqrt(squares[real])


def _turned(rows: Floats, turn: Doubles) -> Floats:
    turned, narrow = aligned_zeros(len(rows), turn.shape[1]), turn.astype(np.float32)
    parts = chunks(len(rows), _CHUNK_ROWS)
    in_parallel(lambda part: np.matmul(rows[part], narrow, out=turned[part]), parts)
    return turned
