import numpy as np
import pytest
from scipy.cluster import hierarchy

from clustering.trees import leaves_under
from ontodex.clustering.tree import Tree, cut, roots

MERGES = hierarchy.linkage(np.random.default_rng(0).random((40, 2)), "single")
TREE = Tree(40, MERGES[:, :2].astype(np.int32), MERGES[:, 2])
FOREST = Tree(5, np.array([[3, 4], [0, 5]], np.int32), np.array([0.2, 0.5]))


@pytest.mark.parametrize("k", [1, 2, 7, 39])
def test_a_cut_at_k_equals_scipys_and_keeps_the_tree_above(k):
    found = cut(TREE, k=k)
    assert found.labels.tolist() == hierarchy.cut_tree(MERGES, k).ravel().tolist()
    assert found.tree.heights.tolist() == TREE.heights[40 - k :].tolist()
    for merge in range(k - 1):
        under = np.isin(found.labels, leaves_under(found.tree, k + merge))
        assert set(np.flatnonzero(under)) == set(leaves_under(TREE, 80 - k + merge))


def test_a_merge_at_the_height_itself_is_made():
    assert cut(FOREST, height=0.2).labels.tolist() == [0, 1, 2, 3, 3]
    assert cut(FOREST, height=0.19).labels.tolist() == [0, 1, 2, 3, 4]


def test_a_cut_gives_no_fewer_clusters_than_trees_and_no_more_than_leaves():
    assert cut(FOREST, k=1).labels.tolist() == [0, 1, 2, 0, 0]
    assert cut(FOREST, k=9).tree.children.tolist() == FOREST.children.tolist()


def test_roots_include_lone_leaves():
    assert roots(FOREST).tolist() == [1, 2, 6]
