import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from clustering.trees import leaves_under
from clustering.unit_rows import text_like, unit
from ontodex.clustering.agglomerative import DISTINCT_LIMIT, agglomerate
from ontodex.clustering.linkage import LINKAGES
from ontodex.clustering.tree import roots
from ontodex.errors import Cancelled, InvalidInput, LimitExceeded

every_linkage = pytest.mark.parametrize("linkage", LINKAGES)


def scipy_linkage(vectors, linkage):
    metric = "euclidean" if linkage == "ward" else "cosine"
    return hierarchy.linkage(pdist(vectors.toarray().astype(float), metric), linkage)


def joining_heights(tree):
    """For each pair of leaves, the height at which they join."""
    heights = np.zeros((tree.leaves, tree.leaves))
    for children, height in zip(tree.children, tree.heights, strict=True):
        heights[np.ix_(*(leaves_under(tree, child) for child in children))] = height
    return squareform(heights + heights.T)


@every_linkage
@pytest.mark.parametrize("form", [csr_array, csr_array.toarray])
@pytest.mark.parametrize("repeats", [False, True])
def test_the_dendrogram_and_the_cut_equal_scipys(linkage, form, repeats):
    vectors = text_like(300)
    if repeats:
        vectors = vectors[np.random.default_rng(1).integers(0, 200, 300)]
    expected = scipy_linkage(vectors, linkage)
    found = agglomerate(form(vectors), linkage=linkage, k=12)
    assert joining_heights(found.dendrogram) == pytest.approx(
        hierarchy.cophenet(expected), abs=2e-5
    )
    assert adjusted_rand_score(found.labels, hierarchy.fcluster(expected, 12, "maxclust")) == 1
    assert found.tree.leaves == 12
    assert found.tree.heights == pytest.approx(expected[-11:, 2], abs=2e-5)


@every_linkage
def test_a_run_in_several_stages_equals_scipy_and_reports_progress(linkage):
    vectors, shares = text_like(1200, terms=60), []
    found = agglomerate(vectors, linkage=linkage, k=5, progress=shares.append)
    assert found.dendrogram.heights == pytest.approx(
        scipy_linkage(vectors, linkage)[:, 2], abs=1e-4
    )
    assert len(shares) > 2
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] == 1


@pytest.mark.parametrize("linkage", ["average", "ward"])
@pytest.mark.parametrize("repeats", [False, True])
def test_rounds_of_mutual_neighbours_equal_scipy(linkage, repeats, monkeypatch):
    monkeypatch.setattr("ontodex.clustering.neighbours._FEW_GROUPS", 20)
    vectors, shares = text_like(400), []
    if repeats:
        vectors = vectors[np.random.default_rng(1).integers(0, 300, 400)]
    found = agglomerate(vectors.toarray(), linkage=linkage, k=12, progress=shares.append)
    expected = hierarchy.cophenet(scipy_linkage(vectors, linkage))
    assert joining_heights(found.dendrogram) == pytest.approx(expected, abs=2e-5)
    assert len(shares) > 4
    assert shares == sorted(shares)


@pytest.mark.parametrize("linkage", ["average", "ward"])
def test_rounds_give_way_to_the_matrix_when_all_rows_tie(linkage, monkeypatch):
    monkeypatch.setattr("ontodex.clustering.neighbours._FEW_GROUPS", 2)
    shares = []
    found = agglomerate(np.eye(100, dtype=np.float32), linkage=linkage, progress=shares.append)
    assert found.dendrogram.heights == pytest.approx([2**0.5 if linkage == "ward" else 1] * 99)
    assert len(shares) == 3


def test_a_threshold_leaves_a_forest():
    vectors = text_like(150)
    expected = hierarchy.fcluster(scipy_linkage(vectors, "average"), 0.6, "distance")
    found = agglomerate(vectors, threshold=0.6)
    assert adjusted_rand_score(found.labels, expected) == 1
    assert (found.tree.leaves, len(found.tree.children)) == (expected.max(), 0)
    assert len(found.dendrogram.children) == 149
    finer = agglomerate(vectors, k=100, threshold=0.6).tree
    assert (finer.leaves, len(roots(finer))) == (100, expected.max())


@every_linkage
def test_rows_equal_up_to_rounding_are_never_separated(linkage):
    kinds = np.arange(60) % 3
    vectors = unit(text_like(3).toarray()[kinds] * np.arange(1, 61)[:, None])
    assert len(np.unique(vectors, axis=0)) > 3
    for limit in ({"k": 10}, {"threshold": 0.0}):
        assert agglomerate(vectors, linkage=linkage, **limit).labels.tolist() == kinds.tolist()


def test_identical_rows_count_once_against_the_limit_and_form_a_shallow_tree():
    kinds = np.arange(2**16) % 2
    found = agglomerate(text_like(2)[kinds], k=5)
    assert (found.labels == kinds).all()
    depths = [0] * len(kinds)
    for left, right in found.dendrogram.children.tolist():
        depths.append(1 + max(depths[left], depths[right]))
    assert depths[-1] == 16


@every_linkage
def test_rows_that_all_tie_still_form_one_valid_tree(linkage):
    tree = agglomerate(csr_array(np.eye(40, dtype=np.float32)), linkage=linkage, k=3).dendrogram
    assert sorted(leaves_under(tree, 78)) == list(range(40))
    assert (tree.children.max(axis=1) < np.arange(40, 79)).all()
    assert tree.heights == pytest.approx([2**0.5 if linkage == "ward" else 1] * 39)


def test_the_number_of_threads_changes_nothing(monkeypatch):
    vectors = unit(np.random.default_rng(0).normal(size=(701, 600)))
    trees = []
    for threads in (1, 3):
        monkeypatch.setenv("ONTODEX_THREADS", str(threads))
        with threadpool_limits(threads):
            trees.append(agglomerate(vectors, k=2).dendrogram)
    assert np.array_equal(trees[0].children, trees[1].children)
    assert np.array_equal(trees[0].heights, trees[1].heights)


@pytest.mark.parametrize("form", [csr_array, np.asarray])
@pytest.mark.parametrize(("count", "terms"), [(0, 0), (0, 3), (1, 3), (4, 3), (4, 0)])
def test_no_rows_or_only_empty_ones_give_at_most_one_cluster(form, count, terms):
    found = agglomerate(form(np.zeros((count, terms), np.float32)), k=3)
    assert found.labels.tolist() == [0] * count
    assert (found.tree.leaves, found.dendrogram.leaves) == (min(count, 1), count)


def test_too_many_distinct_rows_are_refused():
    with pytest.raises(LimitExceeded, match="bisecting"):
        agglomerate(unit(np.random.default_rng(0).random((DISTINCT_LIMIT + 1, 8))), k=2)


def test_progress_can_cancel():
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        agglomerate(text_like(10), k=2, progress=cancel)


@pytest.mark.parametrize(
    ("name", "value"), [("linkage", "median"), ("k", 0), ("threshold", -1), ("threshold", np.nan)]
)
def test_settings_out_of_range_are_refused(name, value):
    with pytest.raises(InvalidInput, match=f"{name}.*{value}"):
        agglomerate(text_like(3), **{name: value})


def test_rows_with_nan_are_refused():
    with pytest.raises(InvalidInput, match="NaN"):
        agglomerate(np.array([[1, 0], [np.nan, 0]], np.float32), k=1)
