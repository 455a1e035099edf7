"""The two papers' findings."""

from statistics import fmean

import pytest

import ontodex
from clustering.topics import groups, on_topics, story_field
from clustering.trees import leaves_under
from thesauri import stories


def test_hotho_is_purer_with_wordnet_than_with_stems(reuters):
    def purity(ontology):
        runs = (
            ontodex.cluster(reuters.texts, 60, ontology, preset="hotho", seed=s) for s in range(15)
        )
        return fmean(run.evaluate(reuters.classes).purity for run in runs)

    assert purity("wordnet") >= max(0.60, purity(None) + 0.04)


def test_hotho_finds_the_oil_chain_and_the_beverages(reuters):
    result = ontodex.cluster(reuters.texts, 60, preset="hotho")

    def described_by(*labels):
        return {c.id for c in result.clusters if set(labels) <= {t.label for t in c.concepts}}

    assert described_by("compound") > described_by("compound", "oil")
    assert described_by("compound", "oil") > described_by("compound", "oil", "petroleum") > set()
    coffee, cocoa = described_by("beverage", "coffee"), described_by("beverage", "cocoa")
    assert coffee - cocoa
    assert cocoa - coffee


@pytest.fixture(scope="module")
def breaux():
    return ontodex.cluster(stories(), 3, "vehicles", preset="breaux")


def test_breaux_splits_the_stories_into_air_land_and_water(breaux):
    assert groups(breaux.labels) == groups(story_field("vehicle"))


@pytest.mark.parametrize("kind", ["warplane", "warship"])
def test_breaux_gives_war_craft_a_branch_of_their_own(breaux, kind):
    tree, texts = breaux.dendrogram.tree, breaux.dendrogram.texts
    branches = [set(texts[leaves_under(tree, node)]) for node in range(2 * tree.leaves - 1)]
    assert {at for at, own in enumerate(story_field("vehicle_kind")) if own == kind} in branches


def test_words_alone_do_not_split_the_vehicles(breaux):
    words = ontodex.cluster(stories(), 3, None, preset="breaux")
    assert words.evaluate(story_field("vehicle")).nmi < 0.2
    gamma = breaux.gamma(words)
    assert (gamma.documents, gamma.exact) == (90, True)
    assert 0.3 < gamma.value < 0.7
    assert breaux.gamma(breaux).value == 0


def test_a_threshold_leaves_a_described_forest():
    result = ontodex.cluster(stories(), None, "vehicles", preset="breaux", threshold=0.99)
    assert groups(result.labels) == groups(story_field("vehicle"))
    assert len(result.tree.heights) == 0
    assert len(result.lattice.objects) == 3


def test_a_setting_beside_a_preset_overrides_it():
    settings = ontodex.cluster(stories(), 3, "vehicles", preset="hotho", depth=1).settings
    assert (settings.depth, settings.min_count) == (1, 5)


def test_hotho_splits_a_cluster_that_is_larger_than_its_sample():
    texts, classes = on_topics(2000, ("coffee", "ship"))
    texts = [text + f" {classes[at]}" * (at % 7) for at, text in enumerate(texts)]
    assert len(set(texts)) > 3000
    assert groups(ontodex.cluster(texts, 2, None, preset="hotho").labels) == groups(classes)
