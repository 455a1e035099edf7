"""Contexts that the lattice tests share."""

import numpy as np
from hypothesis import strategies as st

from ontodex.lattice.context import Context


def named(table):
    height, width = np.shape(table)
    return Context([f"g{i}" for i in range(height)], [f"m{j}" for j in range(width)], table)


@st.composite
def contexts(draw, heights=(0, 7), widths=(0, 7)):
    shape = draw(st.integers(*heights)), draw(st.integers(*widths))
    density = draw(st.sampled_from([0.5, 0.2, 0.8]))
    return named(np.random.default_rng(draw(st.integers(0, 2**16))).random(shape) < density)
