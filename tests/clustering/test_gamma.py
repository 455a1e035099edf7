from fractions import Fraction
from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from clustering.unit_rows import text_like, unit
from ontodex.clustering.gamma import Gamma, gamma
from ontodex.errors import InvalidInput


def triple_loop(x, y):
    changed = sum(
        (x[i][j] < x[j][k] and y[i][j] >= y[j][k])
        or (x[i][j] > x[j][k] and y[i][j] <= y[j][k])
        or (x[i][j] == x[j][k] and y[i][j] != y[j][k])
        for i, j, k in combinations(range(len(x)), 3)
    )
    return changed / comb(len(x), 3)


def exact_dissimilarities(counts):
    """1 - cosine squared in fractions, which orders rows of counts as 1 - cosine does."""
    dots = (counts @ counts.T).tolist()
    return [
        [1 - Fraction(dot * dot, dots[i][i] * dots[j][j] or 1) for j, dot in enumerate(row)]
        for i, row in enumerate(dots)
    ]


@given(st.integers(3, 25), st.integers(1, 6), st.integers(0, 999), st.booleans())
def test_it_equals_the_triple_loop_in_exact_arithmetic_despite_ties(count, terms, seed, sparse):
    random = np.random.default_rng(seed)
    sides = random.poisson(0.8, (2, count, terms)) * random.integers(1, 9, (2, count, 1))
    found = gamma(*(csr_array(unit(side)) if sparse else unit(side) for side in sides))
    assert found == Gamma(triple_loop(*map(exact_dissimilarities, sides)), count, True, 0.0)


def test_copies_tie_among_signed_dense_vectors_in_several_blocks():
    random = np.random.default_rng(0)
    first, second = unit(random.normal(size=(20, 300))), text_like(30)
    kinds, other_kinds = random.integers(0, 20, 90), random.integers(0, 30, 90)
    x, y = (1 - (rows @ rows.T).round(6) for rows in (first.astype(float), second.toarray()))
    expected = triple_loop(x[kinds][:, kinds].tolist(), y[other_kinds][:, other_kinds].tolist())
    assert gamma(first[kinds], second[other_kinds]).value == expected


def test_the_same_vectors_in_another_form_give_zero():
    vectors = text_like(70)
    assert gamma(vectors, vectors.toarray()[:, ::-1]).value == pytest.approx(0, abs=1e-4)


def test_the_estimate_is_seeded_and_within_its_error():
    first = text_like(600)
    second = unit((first + text_like(600, seed=1)).toarray())
    exact = gamma(first, second)
    one, again, other = (gamma(first, second, seed=seed, exact_limit=100) for seed in (0, 0, 1))
    assert one == again != other
    for estimate in (one, other):
        assert (estimate.exact, estimate.documents) == (False, 600)
        assert abs(estimate.value - exact.value) < 3 * estimate.error < 0.01


@pytest.mark.parametrize("count", [0, 1, 2])
def test_without_a_triple_there_is_no_value(count):
    assert gamma(text_like(count), text_like(count)) == Gamma(None, count, True, 0.0)


def test_different_numbers_of_documents_are_refused():
    with pytest.raises(InvalidInput, match="same documents"):
        gamma(text_like(4), text_like(5))
