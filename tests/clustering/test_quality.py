import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn import metrics

from ontodex.clustering.quality import ari, confusion, inverse_purity, nmi, purity
from ontodex.errors import InvalidInput


@given(st.lists(st.tuples(st.integers(-1, 3), st.integers(-1, 5)), min_size=1, max_size=40))
@example([(0, 0), (0, 0)])
@example([(0, 1), (1, 0)])
@example([(0, 0), (0, 1)])
def test_measures_equal_scikit_learns(pairs):
    labels = np.array(pairs).T
    assert nmi(*labels) == pytest.approx(metrics.normalized_mutual_info_score(*labels), abs=1e-9)
    assert ari(*labels) == pytest.approx(metrics.adjusted_rand_score(*labels))
    table = confusion(*labels).counts.toarray()
    assert table.tolist() == metrics.cluster.contingency_matrix(*labels).tolist()


def test_a_worked_example():
    classes, clusters = [7, 7, 7, 7, 9, 9], [-1, -1, 0, 2, 2, 2]
    table = confusion(classes, clusters)
    assert (table.classes.tolist(), table.clusters.tolist()) == ([7, 9], [-1, 0, 2])
    assert (purity(classes, clusters), inverse_purity(classes, clusters)) == (5 / 6, 4 / 6)


def test_large_collections_overflow_nothing():
    documents = np.arange(300_000)
    halves, sixths = documents % 2, documents % 6
    assert ari(halves, sixths) == pytest.approx(metrics.adjusted_rand_score(halves, sixths))
    assert purity(documents, documents // 2) == 0.5


@pytest.mark.parametrize("labels", [([], []), ([1], [1, 2]), ([[1]], [[1]])])
def test_labels_that_do_not_pair_up_are_refused(labels):
    with pytest.raises(InvalidInput, match="one class and one cluster"):
        nmi(*labels)
