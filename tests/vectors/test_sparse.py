import numpy as np
import pytest
from scipy.sparse import csr_array

from ontodex.vectors.sparse import (
    document_frequencies,
    multiply,
    only_rows,
    product,
    sums_by_column,
)


def matrix(height, width, seed):
    random = np.random.default_rng(seed)
    values = random.integers(-3, 4, (height, width)) * (random.random((height, width)) < 0.3)
    return values.astype(np.float32)


@pytest.mark.parametrize("shape", [(0, 4, 3), (5, 0, 3), (5, 4, 0), (7, 9, 20), (3000, 40, 33)])
def test_products_equal_numpys(shape):
    height, middle, width = shape
    left, right, rows = matrix(height, middle, 0), matrix(middle, width, 1), matrix(height, 5, 2)
    sparse = csr_array(left)
    assert np.array_equal(product(sparse, csr_array(right)).toarray(), left @ right)
    assert np.array_equal(multiply(sparse, right), left @ right)
    assert np.array_equal(sums_by_column(sparse, rows), (left != 0).T @ rows)
    assert np.array_equal(document_frequencies(sparse), (left != 0).sum(axis=0))


@pytest.mark.parametrize("rows", [[], [1, 3], [0, 1, 2, 3, 4], [1, 2], [3], [3, 1]])
def test_chosen_rows_equal_numpys(rows):
    dense = matrix(5, 30, 0) * np.array([[0], [1], [0], [1], [0]], np.float32)
    chosen = only_rows(csr_array(dense), np.array(rows, np.int64))
    assert np.array_equal(chosen.toarray(), dense[rows])
