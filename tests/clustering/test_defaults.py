"""The default method finds known topics, follows the ontology, and chooses k."""

import numpy as np
import pytest

import ontodex
from clustering.topics import groups, on_topics, story_field
from ontodex.clustering.choice import choose_k, modularity
from thesauri import stories

VIEWS = [("commodities", "commodity"), ("places", "place"), ("vehicles", "vehicle")]


@pytest.mark.parametrize("method", ["bisecting", "agglomerative"])
@pytest.mark.parametrize("ontology", ["wordnet", None])
@pytest.mark.parametrize("each", [3, 12])
def test_plain_topics_are_found_without_a_k(ontology, method, each):
    texts, classes = on_topics(each)
    result = ontodex.cluster(texts, None, ontology, method)
    assert groups(result.labels) == groups(classes)
    assert max(result.k_scores, key=result.k_scores.get) == 4


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("ontology", "field"), VIEWS)
def test_the_same_stories_fall_as_each_ontology_sees_them(ontology, field, seed):
    classes = story_field(field)
    result = ontodex.cluster(stories(), len(set(classes)), ontology, seed=seed)
    assert groups(result.labels) == groups(classes)


@pytest.mark.parametrize(("ontology", "field"), VIEWS[:2])
def test_k_is_chosen_to_suit_the_ontology(ontology, field):
    assert groups(ontodex.cluster(stories(), None, ontology).labels) == groups(story_field(field))


def test_a_new_text_joins_its_own_concept_and_not_a_sibling():
    result = ontodex.cluster(stories(), 6, "commodities")
    placed = result.assign(["Wheat and more wheat.", "Rice.", "Cocoa.", "Coffee."])
    assert [result.clusters[at].label for at in placed] == ["wheat", "rice", "cocoa", "coffee"]


def test_documents_that_a_domain_ontology_does_not_touch_are_shown_as_such():
    texts = [*stories(), "The orchestra played a symphony."]
    result = ontodex.cluster(texts, 6, "commodities")
    assert result.unplaced == result.untouched == [90]
    assert "match no concept" in result.notes[0]
    by_words = ontodex.cluster(texts, 6, "commodities", focus=0.8)
    assert (by_words.unplaced, by_words.untouched) == ([], [90])


def test_modularity_of_two_triangles_joined_by_one_link():
    neighbours = np.array([[1, 2, 0], [0, 2, 1], [0, 1, 3], [4, 5, 2], [3, 5, 4], [3, 4, 5]])
    weights = (neighbours != np.arange(6)[:, None]).astype(np.float32)
    # Six of the seven links are inside, and each half has half of all link ends.
    assert modularity(np.repeat([0, 1], 3), neighbours, weights) == pytest.approx(6 / 7 - 1 / 2)
    assert modularity(np.zeros(6, int), neighbours, weights) == pytest.approx(0, abs=1e-6)


def test_a_flat_top_gives_its_last_k_unless_the_clusters_are_few_or_clean():
    assert choose_k({14: 0.4, 16: 0.45, 18: 0.445, 20: 0.4, 23: 0.448}) == 18
    assert choose_k({3: 0.3, 4: 0.4, 5: 0.399}) == 4
    assert choose_k({20: 0.95, 23: 0.948}) == 20


def test_wordnet_improves_on_words_for_reuters(reuters):
    def nmi(ontology):
        runs = (ontodex.cluster(reuters.texts, 34, ontology, seed=seed) for seed in range(3))
        return np.mean([run.evaluate(reuters.classes).nmi for run in runs])

    words = nmi(None)
    assert words > 0.68
    assert nmi("wordnet") >= words + 0.03


def test_a_swap_of_ontology_swaps_the_view_of_reuters(corpora):
    for ontology, view in zip(("places", "commodities"), corpora.swap_set(), strict=True):
        assert len(view.texts) == 235
        assert ontodex.cluster(view.texts, view.k, ontology).evaluate(view.classes).nmi >= 0.8


def test_documents_posted_again_land_where_the_run_put_them(corpora):
    texts = corpora.read_labelled("agnews").texts[:3000]
    result = ontodex.cluster(texts, 4)
    assert (result.assign(texts) == result.labels).mean() > 0.98


def test_commodity_clusters_of_reuters_name_their_commodity(reuters, benchmark_module):
    labels = benchmark_module("labels")
    runs = (labels.labelled_clusters(reuters, seed) for seed in labels.SEEDS)
    found = [(topic, one.label) for run in runs for one, topic, _ in run if topic in labels.NAMES]
    # Rounding on another processor can move a cluster or two of the sixty.
    assert np.mean([labels.is_named(*pair) for pair in found]) >= 0.75
