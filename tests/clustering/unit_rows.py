"""Random document vectors."""

import numpy as np
from scipy.sparse import csr_array


def unit(rows):
    """Scaled in float32, so that parallel rows end up equal only up to rounding."""
    rows = np.asarray(rows, np.float32)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(lengths, lengths, np.float32(1))


def text_like(count, seed=0, terms=200):
    """A few columns that nearly every row uses, and many rare ones."""
    random = np.random.default_rng(seed)
    used = random.random((count, terms)) < 2 / np.arange(1, terms + 1)
    return csr_array(unit(used * random.uniform(0.1, 1, (count, terms))))
