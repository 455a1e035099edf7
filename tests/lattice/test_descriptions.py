"""Labels, definitions and lattices of clusters whose members are known."""

import re

import pytest

import ontodex
from clustering.topics import on_topics, story_field
from thesauri import stories

OTHERS, OTHER_TOPICS = on_topics(8, ("violin", "tennis"))


def describe(texts, ontology="wordnet", **settings):
    """The cluster of `texts`, beside two on other topics."""
    classes = ["a"] * len(texts) + OTHER_TOPICS
    return ontodex.describe(texts + OTHERS, classes, ontology, **settings).clusters[0]


@pytest.fixture(scope="module")
def commodities():
    return ontodex.describe(stories(), story_field("commodity"), "commodities")


@pytest.mark.parametrize("ontology", ["wordnet", None])
def test_a_label_is_a_written_word_and_no_unit_verb_or_stem(ontology):
    texts = [f"It said that batteries rose to {count} mln dlrs in March." for count in range(8)]
    assert describe(texts, ontology).label == "batteries"


@pytest.mark.parametrize(("ontology", "label"), [("wordnet", "cereal"), ("commodities", "grain")])
def test_members_of_several_kinds_get_their_common_ancestor(ontology, label):
    texts = [f"The {kind} was sold." for kind in ("wheat", "maize", "millet")] * 4
    assert describe(texts, ontology).label == label


def test_a_concept_that_the_members_name_is_not_replaced_by_its_part():
    texts = ["Spain voted, and Madrid cheered."] * 4 + ["Kenya voted."]
    assert describe(texts, "places").label.startswith("Spain")


def test_synonyms_are_one_term_and_one_topic():
    one = describe(["The gasoline was sold."] * 6 + ["The petrol was sold."] * 4)
    assert (one.label, one.mixed) == ("gasoline", False)


def test_a_word_stands_for_the_phrase_that_the_texts_spell_out_once():
    texts = ["It sells natural gas. The gas is cheap, and the gas is clean, and the gas is near."]
    assert describe(texts * 5).label == "natural gas"


def test_a_name_is_not_read_as_the_common_noun():
    one = describe([f"How do I {verb} this in Cocoa?" for verb in ("draw", "print", "save")] * 2)
    assert one.label == "Cocoa"
    assert {term.concept for term in one.concepts if term.label == "Cocoa"} == {None}


def test_a_cluster_of_two_topics_is_flagged_and_names_both():
    mixed = describe(on_topics(8, ("coffee", "ship"))[0])
    assert mixed.mixed
    assert set(mixed.label.split(", ")) == {"coffee", "ship"}
    assert not describe(on_topics(16, ("coffee",))[0]).mixed


@pytest.mark.parametrize("ontology", ["wordnet", "commodities"])
def test_excluded_words_stay_out_of_labels(ontology):
    texts = on_topics(8, ("coffee",))[0]
    assert describe(texts, ontology).label == "coffee"
    assert "coffee" not in describe(texts, ontology, exclude_labels=["Coffees"]).label


@pytest.mark.parametrize("ontology", ["wordnet", "places", None])
def test_labels_are_distinct_however_alike_the_clusters(ontology):
    assert len({one.label for one in ontodex.cluster(stories(), 40, ontology).clusters}) == 40
    twins = ontodex.describe(["Kenya"] * 3, range(3), ontology).clusters
    assert len({one.label for one in twins}) == 3


def test_a_cluster_that_the_ontology_does_not_touch_says_so():
    one = describe(on_topics(8, ("ship",))[0], "places", focus=0.8)
    assert (one.label, one.coverage) == ("ship (outside the ontology)", 0)


def test_a_definition_singles_out_its_cluster_and_is_scored_on_the_documents():
    texts = ["coffee ship"] * 4 + ["coffee"] + ["coffee violin"] * 4 + ["ship violin"] * 4
    texts += ["coffee ship"]
    result = ontodex.describe(texts, [0] * 5 + [1] * 4 + [2] * 5, None, theta=0.3)
    definition = result.clusters[0].definition
    assert {term.label for term in definition.terms} == {"coffee", "ship"}
    assert (definition.precision, definition.recall, definition.shared_with) == (0.8, 0.8, [])


def extents(lattice):
    """The clusters under each attribute."""
    return {
        lattice.attributes[at].label: {lattice.objects[one].label for one in node.extent}
        for node in lattice
        for at in node.own_attributes
    }


def test_clusters_meet_under_their_shared_ancestors(commodities):
    found = extents(commodities.lattice)
    assert found["grain"] == {"wheat", "rice"}
    assert found["beverage crop"] == {"coffee", "cocoa"}


def test_folding_drops_only_ancestors_that_repeat_a_child():
    def lattice(fold):
        classes = story_field("commodity")
        return ontodex.describe(stories(), classes, "commodities", fold=fold, theta=0.2).lattice

    whole, folded = extents(lattice(False)), extents(lattice(True))
    assert whole["metal"] == folded["copper"] == {"copper"}
    assert "metal" not in folded


def test_a_branch_gives_a_scale_with_only_its_concepts(commodities):
    found = extents(commodities.lattice_of(branch="grain"))
    assert found["grain"] == {"wheat", "rice"}
    assert set().union(*found.values()) == {"wheat", "rice"}
    with pytest.raises(ontodex.NotFound):
        commodities.lattice_of(branch="no such thing")


def test_the_lattice_of_chosen_clusters_has_only_those(commodities):
    assert [entry.key for entry in commodities.lattice_of([4, 1]).objects] == [4, 1]
    with pytest.raises(ontodex.NotFound, match="No cluster 6"):
        commodities.lattice_of([6])


def test_a_lattice_past_the_limit_is_an_iceberg_and_says_so(commodities):
    result = ontodex.describe(stories(), story_field("commodity"), "commodities", max_nodes=5)
    support = int(re.search(r"iceberg .* at least (\d+)", result.notes[-1])[1])
    expected = [node.extent for node in commodities.lattice if len(node.extent) >= support]
    assert result.lattice.is_iceberg
    assert sorted(node.extent for node in result.lattice) == sorted(expected)
    assert len(expected) <= 5
