from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lattice.contexts import contexts, named
from ontodex.errors import InvalidInput
from ontodex.lattice.conjunction import shortest_conjunction


def holders(context, attributes):
    return np.flatnonzero(context.incidence[:, list(attributes)].all(axis=1)).tolist()


@given(contexts((1, 40), (0, 11)), st.integers(0, 99))
def test_it_is_the_shortest_and_then_the_most_preferred(context, seed):
    weights = np.random.default_rng(seed).integers(-3, 9, len(context.attributes))
    for obj, row in enumerate(context.incidence[:5]):
        own = np.flatnonzero(row)
        nearest = holders(context, own)
        best = min(
            (size, -weights[list(subset)].sum())
            for size in range(len(own) + 1)
            for subset in combinations(own, size)
            if holders(context, subset) == nearest
        )
        found = shortest_conjunction(context, obj, preference=weights)
        assert found.exact
        assert (len(found.attributes), -weights[found.attributes].sum()) == best
        assert holders(context, found.attributes) == nearest == sorted([obj, *found.others])
        assert (np.diff(weights[found.attributes]) <= 0).all()


def test_it_beats_the_greedy_choice():
    rules_out = [[1, 2, 4, 5], [1, 2, 3], [4, 5, 6]]
    table = np.array([[obj not in objects for objects in rules_out] for obj in range(7)])
    assert shortest_conjunction(named(table), 0).attributes.tolist() == [1, 2]


def test_two_attributes_among_five_hundred_are_found_exactly():
    table = np.random.default_rng(0).random((40, 500)) < 0.5
    table[:, 499] = ~table[:, 498]
    table[:2], table[1, 499] = True, False
    table[1, :498] = False
    found = shortest_conjunction(named(table), 0)
    assert (len(found.attributes), found.exact) == (2, True)


def test_a_hard_case_ends_with_an_answer_that_works_and_says_it_is_not_exact():
    table = np.random.default_rng(0).random((300, 400)) < 0.9
    context = named(table)
    found = shortest_conjunction(context, 0)
    assert not found.exact
    assert holders(context, found.attributes) == [0]
    for dropped in range(len(found.attributes)):
        assert holders(context, np.delete(found.attributes, dropped)) != [0]


@pytest.mark.parametrize("preference", [[1.0], [1.0, np.nan]])
def test_unusable_weights_are_refused(preference):
    with pytest.raises(InvalidInput, match="each of 2"):
        shortest_conjunction(named([[1, 1]]), 0, preference=preference)
