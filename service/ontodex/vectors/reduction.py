"""Latent semantic analysis, by the randomised SVD of Halko, Martinsson and Tropp (2011).

The caller holds BLAS to one thread, or the last bits depend on the number of cores.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontodex.compute import Doubles, Floats, Ints, chunks, in_parallel, reordering_kernel

_CHUNK_ROWS = 2048
_LANES = 16  # widths that are multiples of this fill the processor's vector registers
_SPARE = 8  # the last directions converge slowly, so a few more than needed are followed


def reduce(vectors: csr_array, dimensions: int, *, seed: int, passes: int) -> Floats:
    """Each row's coordinates along the `dimensions` main directions, strongest first.

    There are fewer columns if the rank is lower. Rows are not scaled to unit length.
    """
    by_term = csr_array(vectors.T)
    width = -(-(dimensions + _SPARE) // _LANES) * _LANES
    random = np.random.default_rng(seed)
    basis = random.random((vectors.shape[0], width), np.float32) - np.float32(0.5)
    for _ in range(passes):
        basis = multiply(vectors, multiply(by_term, basis))
        turn, lengths = _axes(basis)
        basis = _turned(basis, turn / lengths)
    terms = multiply(by_term, basis)
    turn, lengths = _axes(terms)
    return multiply(vectors, _turned(terms, (turn / lengths)[:, :dimensions]))


def unit_rows(rows: Floats) -> Floats:
    """A row of zeros stays so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return np.asarray(rows / np.maximum(lengths, np.float32(1e-20))[:, None])


def multiply(sparse: csr_array, dense: Floats) -> Floats:
    """`sparse @ dense`, on every core."""
    product = np.zeros((sparse.shape[0], dense.shape[1]), np.float32)
    (starts, columns, values), dense = csr_parts(sparse), np.ascontiguousarray(dense, np.float32)

    def fill(rows: slice) -> None:
        _multiply(starts[rows.start : rows.stop + 1], columns, values, dense, product[rows])

    in_parallel(fill, chunks(len(product), _CHUNK_ROWS))
    return product


def csr_parts(matrix: csr_array) -> tuple[Ints, NDArray[np.uint32], Floats]:
    """As kernels take them. Unsigned columns spare them the test for a negative index."""
    columns = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
    return matrix.indptr.astype(np.int32, copy=False), columns, np.asarray(matrix.data, np.float32)


def _axes(rows: Floats) -> tuple[Doubles, Doubles]:
    """The right singular vectors and values, without those that are only rounding error."""
    parts = in_parallel(lambda part: rows[part].T @ rows[part], chunks(len(rows), 4 * _CHUNK_ROWS))
    squares, turn = np.linalg.eigh(sum(parts, np.zeros((rows.shape[1],) * 2)))
    real = np.flatnonzero(squares > 1e-6 * squares.max(initial=0))[::-1]
    return turn[:, real], np.sqrt(squares[real])


def _turned(rows: Floats, turn: Doubles) -> Floats:
    turned, narrow = np.empty((len(rows), turn.shape[1]), np.float32), turn.astype(np.float32)
    parts = chunks(len(rows), 4 * _CHUNK_ROWS)
    in_parallel(lambda part: np.matmul(rows[part], narrow, out=turned[part]), parts)
    return turned


@reordering_kernel
def _multiply(
    starts: Ints, columns: NDArray[np.uint32], values: Floats, dense: Floats, product: Floats
) -> None:
    for row in range(len(product)):
        at, stop = starts[row], starts[row + 1]
        # Four terms at a time, so that their cache misses overlap.
        while at + 4 <= stop:
            a, b, c, d = columns[at], columns[at + 1], columns[at + 2], columns[at + 3]
            p, q, r, s = values[at], values[at + 1], values[at + 2], values[at + 3]
            for j in range(product.shape[1]):
                product[row, j] += (
                    p * dense[a, j] + q * dense[b, j] + r * dense[c, j] + s * dense[d, j]
                )
            at += 4
        for rest in range(at, stop):
            a, p = columns[rest], values[rest]
            for j in range(product.shape[1]):
                product[row, j] += p * dense[a, j]
