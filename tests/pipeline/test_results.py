"""What can be done with a clustering once it is made."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import ontodex
from clustering.topics import groups, on_topics, story_field
from thesauri import stories


@pytest.fixture(scope="module", params=["bisecting", "agglomerative"])
def result(request):
    return ontodex.cluster(stories(), 6, "commodities", request.param)


def nests(fine, coarse):
    return all(any(part <= whole for whole in groups(coarse)) for part in groups(fine))


@pytest.mark.parametrize("k", [1, 4, 6, 11])
def test_a_cut_has_k_clusters_that_nest_with_the_run(result, k):
    other = result.cut(k)
    assert len(other.clusters) == other.tree.leaves == k
    assert nests(result.labels, other.labels) if k < 6 else nests(other.labels, result.labels)


def test_a_cut_joins_the_commodities_that_the_ontology_joins(result):
    assert {one.label for one in result.cut(4).clusters} >= {"grain", "beverage crop"}


def test_a_split_leaves_the_other_clusters_alone(result):
    other = result.split(2, 3)
    assert len(other.clusters) == 8
    assert groups(result.labels) - groups(other.labels) == {
        frozenset(np.flatnonzero(result.labels == 2))
    }
    assert groups(other.cut(6).labels) == groups(result.labels)


def test_a_cut_or_split_that_cannot_be_is_refused(result):
    with pytest.raises(ontodex.NotFound, match="No cluster 6"):
        result.split(6)
    with pytest.raises(ontodex.InvalidInput, match="at least 2"):
        result.split(0, 1)
    with pytest.raises(ontodex.InvalidInput, match="'k'"):
        result.cut(0)


def test_memberships_cohesion_and_typical_texts_follow_from_the_vectors(result):
    vectors = result.corpus.weighted.vectors[result.corpus.rows].toarray()
    sums = np.array([vectors[result.labels == at].sum(axis=0) for at in range(6)])
    cosines = vectors @ (sums / np.linalg.norm(sums, axis=1, keepdims=True)).T
    own = cosines[np.arange(90), result.labels]
    assert result.strengths == pytest.approx(own, abs=1e-5)
    cosines[np.arange(90), result.labels] = -1
    assert result.memberships.clusters[:, 1].tolist() == cosines.argmax(axis=1).tolist()
    for one in result.clusters:
        inside = np.where(result.labels == one.id, own, 0)
        assert one.cohesion == pytest.approx(inside.sum() / one.size, abs=1e-3)
        assert result.typical(one.id, 1) == [inside.argmax()]


def test_evaluation_agrees_with_scikit_learn_and_skips_missing_classes(result):
    classes = story_field("place")
    scores = result.evaluate([None, "", *classes[2:]])
    pair = classes[2:], result.labels[2:]
    assert scores.documents == sum(sum(row.values()) for row in scores.confusion.values()) == 88
    assert scores.nmi == pytest.approx(normalized_mutual_info_score(*pair))
    assert scores.ari == pytest.approx(adjusted_rand_score(*pair))
    with pytest.raises(ontodex.InvalidInput, match="90 documents but 2 classes"):
        result.evaluate("ab")


def test_a_comparison_covers_the_shared_texts_and_says_where_each_went(result):
    other = ontodex.cluster(stories()[10:], 5, "places")
    comparison = result.compare(other)
    assert comparison.documents == comparison.gamma.documents == 80
    assert comparison.ari == pytest.approx(adjusted_rand_score(result.labels[10:], other.labels))
    went = {at: (flow.source, flow.target) for flow in comparison.flows for at in flow.documents}
    assert went == {at: (result.labels[at], other.labels[at - 10]) for at in range(10, 90)}


def test_describe_keeps_the_given_clusters_and_labels_them():
    classes = [None, *story_field("place")[1:]]
    result = ontodex.describe(stories(), classes, "places")
    assert [one.label for one in result.clusters] == sorted(set(classes[1:]))
    assert [None if at < 0 else result.clusters[at].given for at in result.labels] == classes
    assert len(result.cut(2).clusters) == 2
    with pytest.raises(ontodex.InvalidInput, match="90 texts but 2 labels"):
        ontodex.describe(stories(), [0, 1])


@pytest.mark.parametrize("method", ["bisecting", "agglomerative"])
def test_blend_weighs_the_callers_vectors_against_the_terms(method):
    texts, topics = on_topics()
    sides = np.arange(len(texts)) % 4
    vectors = np.eye(4)[sides] + np.random.default_rng(0).normal(0, 0.02, (len(texts), 4))
    for blend, expected in ((0.9, sides), (0.1, topics), (0, topics)):
        result = ontodex.cluster(texts, 4, method=method, vectors=vectors, blend=blend)
        assert groups(result.labels) == groups(expected)


@pytest.mark.parametrize(
    ("vectors", "cause"),
    [([[1.0]], "a row for each"), ([[1.0], [np.nan]], "Row 1"), ([[1], [1, 2]], "dense array")],
)
def test_unusable_vectors_are_refused(vectors, cause):
    with pytest.raises(ontodex.InvalidInput, match=cause):
        ontodex.cluster(["coffee", "tea"], 2, vectors=vectors)
