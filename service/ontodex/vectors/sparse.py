"""Sparse arithmetic in float32 on every core. SciPy's own runs on one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import (
    Floats,
    Indices,
    Ints,
    Longs,
    chunks,
    in_parallel,
    inlined,
    kernel,
    reordering_kernel,
    split_by_size,
    tally,
)
from ontodex.intrinsics import prefetch

_CHUNK_ROWS = 2048
_LEAST_CHUNK_ENTRIES = 1 << 14
_CHUNKS = 16
_AHEAD = 3  # entries
_CACHE_LINE = 64  # bytes

Part = tuple[Indices, Indices, Floats]  # of some rows: their sizes, columns and values


class Rows(NamedTuple):
    """A sparse matrix as kernels take it."""

    starts: Indices
    columns: Indices
    values: Floats

    @classmethod
    def of(cls, matrix: "csr_array[Any, Any]") -> "Rows":
        starts, columns = (
            part.astype(np.int32, copy=False).view(np.uint32)
            for part in (matrix.indptr, matrix.indices)
        )
        return cls(starts, columns, np.asarray(matrix.data, np.float32))

    def part(self, rows: slice) -> "Rows":
        return self._replace(starts=self.starts[rows.start : rows.stop + 1])


@inlined
def prefetch_row(rows: Rows, row: int) -> None:
    for at in range(rows.starts[row], rows.starts[row + 1], _CACHE_LINE // 4):
        prefetch(rows.columns, at)
        prefetch(rows.values, at)


def aligned_zeros(height: int, width: int) -> Floats:
    """Starts on a cache line, as NumPy's arrays need not, so that reading a row touches fewer."""
    spare = np.zeros(height * width + _CACHE_LINE // 4, np.float32)
    first = -spare.ctypes.data % _CACHE_LINE // 4
    return spare[first : first + height * width].reshape(height, width)


def multiply(sparse: csr_array, dense: Floats) -> Floats:
    """`sparse @ dense`."""
    result = aligned_zeros(sparse.shape[0], dense.shape[1])
    rows, dense = Rows.of(sparse), np.ascontiguousarray(dense, np.float32)
    parts = chunks(len(result), _CHUNK_ROWS)
    in_parallel(lambda part: _multiply(rows.part(part), dense, result[part]), parts)
    return result


def product(left: csr_array, right: csr_array) -> csr_array:
    """`left @ right`. A row's columns are in no order."""
    rows, others, width = Rows.of(left), Rows.of(right), right.shape[1]
    parts = split_by_size(np.diff(left.indptr), max(_LEAST_CHUNK_ENTRIES, left.nnz // _CHUNKS))
    lengths = np.diff(others.starts)

    def fill(part: slice) -> Part:
        own = rows.part(part)
        reached = lengths.take(own.columns[own.starts[0] : own.starts[-1]]).sum()
        # Only the pages that are written take up memory.
        size = min(int(reached), (part.stop - part.start) * width) + 1
        out = Rows(np.zeros_like(own.starts), np.empty(size, np.uint32), np.empty(size, np.float32))
        _product(own, others, np.zeros(width, np.float32), np.zeros(width, np.int32), out)
        return np.diff(out.starts), out.columns[: out.starts[-1]], out.values[: out.starts[-1]]

    return stacked(in_parallel(fill, parts), width)


def stacked(parts: Sequence[Part], width: int) -> csr_array:
    columns = [*zip(*parts, strict=True)]
    joined = in_parallel(np.concatenate, columns) if len(parts) > 1 else map(np.copy, parts[0])
    sizes, indices, values = joined
    starts = np.append(0, sizes.cumsum(dtype=np.int64)).astype(np.int32)
    return csr_array((values, indices.view(np.int32), starts), (len(sizes), width))


def sums_by_column(counts: csr_array, dense: Floats) -> Floats:
    """For each column of `counts`, the sum of the rows of `dense` at which it has an entry."""
    sums = aligned_zeros(counts.shape[1], dense.shape[1])
    _scatter(Rows.of(counts), np.ascontiguousarray(dense), sums)
    return sums


def only_rows(matrix: csr_array, rows: Longs) -> csr_array:
    """`matrix[rows]`. Where that only drops empty rows, the entries are shared and not copied."""
    starts = np.append(matrix.indptr[rows], matrix.indptr[-1])
    if starts[0] or not np.array_equal(starts[1:], matrix.indptr[rows + 1]):
        return matrix[rows]
    return csr_array((matrix.data, matrix.indices, starts), (len(rows), matrix.shape[1]))


def only_columns(matrix: csr_array, used: Ints | Longs) -> csr_array:
    """`matrix[:, used]`, where no other column has an entry."""
    number = np.empty(matrix.shape[1], np.int32)
    number[used] = np.arange(len(used))
    parts = matrix.data, number.take(matrix.indices), matrix.indptr
    return csr_array(parts, (matrix.shape[0], len(used)))


def document_frequencies(counts: csr_array) -> Longs:
    """How many rows have an entry in each column."""
    return tally(counts.indices, np.zeros(counts.shape[1], np.int64))


@reordering_kernel
def _multiply(rows: Rows, dense: Floats, result: Floats) -> None:
    starts, columns, values = rows
    for row in range(len(result)):
        at, stop = np.int64(starts[row]), np.int64(starts[row + 1])
        # Four terms at a time, so that their cache misses overlap.
        while at + 4 <= stop:
            a, b, c, d = columns[at], columns[at + 1], columns[at + 2], columns[at + 3]
            p, q, r, s = values[at], values[at + 1], values[at + 2], values[at + 3]
            for j in range(result.shape[1]):
                result[row, j] += (
                    p * dense[a, j] + q * dense[b, j] + r * dense[c, j] + s * dense[d, j]
                )
            at += 4
        for rest in range(at, stop):
            a, p = columns[rest], values[rest]
            for j in range(result.shape[1]):
                result[row, j] += p * dense[a, j]


@kernel
def _scatter(rows: Rows, dense: Floats, sums: Floats) -> None:
    for row in range(len(dense)):
        for at in range(rows.starts[row], rows.starts[row + 1]):
            column = rows.columns[at]
            for j in range(sums.shape[1]):
                sums[column, j] += dense[row, j]


@kernel
def _product(left: Rows, right: Rows, sums: Floats, last_row: Ints, out: Rows) -> None:
    """Gustavson's method. The two arrays, which are by column, start as zeros."""
    filled, last = np.uint64(0), len(left.columns) - 1
    for row in range(len(left.starts) - 1):
        first = filled
        for at in range(left.starts[row], left.starts[row + 1]):
            prefetch_row(right, left.columns[min(at + _AHEAD, last)])
            middle, value = left.columns[at], left.values[at]
            for each in range(right.starts[middle], right.starts[middle + np.uint32(1)]):
                column = out.columns[filled] = right.columns[each]
                sums[column] += value * right.values[each]
                filled += np.uint64(last_row[column] <= row)
                last_row[column] = row + 1
        for entry in range(first, filled):
            out.values[entry], sums[out.columns[entry]] = sums[out.columns[entry]], 0
        out.starts[row + 1] = filled
