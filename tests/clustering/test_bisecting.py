import numpy as np
import pytest
from scipy.sparse import csr_array

from ontodex.clustering.bisecting import bisect
from ontodex.vectors.reduction import unit_rows


def divide(rows, k, seed, copies=None):
    copies = np.ones(len(rows)) if copies is None else copies
    return bisect(csr_array(rows), copies, k=k, seed=seed, progress=lambda share: None)


@pytest.mark.parametrize("seed", range(10))
def test_a_split_ends_where_lloyds_passes_would_move_no_row(seed):
    """So few rows that the passes stop only when none moves. A skipped row would show here."""
    random = np.random.default_rng(seed)
    rows = unit_rows(random.random((300, 6), np.float32) ** 3)
    copies = random.integers(1, 4, len(rows)).astype(float)
    found = divide(rows, 2, seed, copies)
    sums = np.array([copies[found.labels == side] @ rows[found.labels == side] for side in (0, 1)])
    nearest = (rows @ (sums / np.linalg.norm(sums, axis=1, keepdims=True)).T).argmax(axis=1)
    assert found.labels.tolist() == nearest.tolist()


def test_unused_columns_change_nothing():
    random = np.random.default_rng(0)
    rows = unit_rows(random.random((200, 30), np.float32) * (random.random((200, 30)) < 0.3))
    wide = np.zeros((200, 3000), np.float32)
    wide[:, 99::100] = rows
    assert divide(wide, 40, 0).labels.tolist() == divide(rows, 40, 0).labels.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_rows_that_cancel_or_are_empty_still_get_clusters(seed):
    rows = np.vstack([np.eye(3), -np.eye(3), np.zeros((2, 3))]).astype(np.float32)
    found = divide(rows, len(rows), seed)
    assert sorted(found.labels.tolist()) == list(range(len(rows)))
    assert np.isfinite(found.tree.heights).all()
