"""What every back end must do with awkward input."""

import random

import numpy as np
import pytest

import ontodex
from clustering.topics import groups, on_topics
from ontodex.clustering.methods import METHODS
from ontodex.clustering.tree import roots
from thesauri import stories, thesaurus

BACK_ENDS = [
    *({"method": method} for method in METHODS),
    *({"linkage": linkage} for linkage in ("average", "complete", "single", "ward")),
    {"preset": "hotho", "min_count": 1},
    {"preset": "breaux"},
]


@pytest.fixture(params=BACK_ENDS, ids=lambda settings: next(iter(settings.values())))
def cluster(request):
    return lambda *arguments, **more: ontodex.cluster(*arguments, **request.param, **more)


@pytest.mark.parametrize("ontology", ["wordnet", "commodities", None])
def test_the_order_of_documents_changes_nothing(cluster, ontology):
    texts = stories()
    order = random.Random(1).sample(range(len(texts)), len(texts))
    first, second = cluster(texts, 6, ontology), cluster([texts[at] for at in order], 6, ontology)
    assert second.labels.tolist() == first.labels[order].tolist()
    assert second.clusters == first.clusters


def test_the_number_of_threads_changes_nothing(cluster, monkeypatch):
    # Enough texts for several chunks.
    chance, words = random.Random(2), " ".join(story["text"] for story in stories()).split()
    texts = [" ".join(words[at : at + 8]) for at in chance.sample(range(len(words)), 2200)]
    runs = []
    for threads in ("1", "3"):
        monkeypatch.setenv("ONTODEX_THREADS", threads)
        runs.append(cluster(texts, 20, None))
    assert runs[0].labels.tolist() == runs[1].labels.tolist()
    assert runs[0].clusters == runs[1].clusters


def test_no_documents_are_refused_in_words(cluster):
    with pytest.raises(ontodex.InvalidInput, match="no documents"):
        cluster([], 2)


@pytest.mark.parametrize("k", [None, 1, 3])
def test_one_document_is_one_cluster(cluster, k):
    result = cluster(["Coffee."], k)
    assert result.labels.tolist() == [0]
    assert result.clusters[0].label.lower() == "coffee"


@pytest.mark.parametrize("k", [None, 2])
def test_empty_documents_are_all_unplaced(cluster, k):
    result = cluster(["", "  ", None], k)
    assert (result.clusters, result.unplaced) == ([], [0, 1, 2])
    assert "3 of 3 documents are unplaced" in result.notes[0]
    assert result.assign(["coffee"]).tolist() == [-1]


def test_too_high_a_k_gives_what_exists_and_says_why(cluster):
    result = cluster(["coffee", "ship", "violin", "coffee"], 10)
    assert groups(result.labels) == groups([0, 1, 2, 0])
    assert any("k is 10" in note and "distinct" in note for note in result.notes)


@pytest.mark.parametrize("k", [None, 5])
def test_identical_documents_stay_together(cluster, k):
    assert set(cluster(["Coffee prices rose."] * 300, k).labels) == {0}
    result = cluster(["Coffee prices rose."] * 300 + on_topics(4)[0], k)
    assert len(set(result.labels[:300])) == 1


def test_a_document_with_no_usable_term_is_unplaced(cluster):
    result = cluster([*on_topics(4)[0], "the of and", "12 34", "?!"], 4)
    assert result.unplaced == [16, 17, 18]
    assert sum(one.size for one in result.clusters) == 16


def test_documents_that_match_only_the_root_form_one_cluster(cluster):
    source = thesaurus("animal > cat", "animal > dog")
    texts = ["cat", "a cat", "dog", "a dog", "animal", "an animal", "animals"]
    result = cluster(texts, 3, source, idf="plain")
    assert groups(result.labels) == groups([0, 0, 1, 1, 2, 2, 2])
    assert np.isfinite(result.strengths).all()
    assert np.isfinite([one.cohesion for one in result.clusters]).all()


@pytest.mark.parametrize("ontology", ["wordnet", None])
def test_singular_and_plural_are_one_term_and_one_label(cluster, ontology):
    result = cluster(["cat", "cats", "the cats", "ship", "ships"], 4, ontology)
    assert groups(result.labels) == groups([0, 0, 0, 1, 1])
    assert [one.label.removesuffix("s") for one in result.clusters] == ["cat", "ship"]


def test_the_tree_joins_every_cluster_once(cluster):
    tree = cluster(stories(), 7).tree
    assert (tree.leaves, len(roots(tree))) == (7, 1)
    assert sorted(tree.children.ravel()) == list(range(12))
    assert (np.diff(tree.heights) >= 0).all()
