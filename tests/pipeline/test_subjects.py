"""Subjects through the public API. The short texts are model-written."""

import pytest

import ontodex
from text.small_ontologies import concepts, load, name

STORY = """Coffee exports fall after drought

Brazil's coffee exports fell 12 percent last year, officials said on Tuesday. One thing is clear,
they said: the drought cut the harvest by a percentage not seen in years, and next year farmers
will need time. Prices rose 3 percent this week and 9 percent this month."""


@pytest.mark.parametrize(("corpus", "floor"), [("train", 0.36), ("test", 0.32)])
def test_subjects_agree_with_those_of_indexers(benchmark_module, corpus, floor):
    benchmark, name = benchmark_module("subjects"), f"fao-agrovoc-{corpus}"
    assert benchmark.mean_f1(name, benchmark.ours(name)) >= floor


def test_a_lone_story_is_about_its_topics_and_not_about_times_amounts_or_verbs():
    (subjects,) = ontodex.subjects([STORY], "wordnet", limit=100)
    labels = [subject.label for subject in subjects]
    assert set(labels[:4]) == {"coffee", "drought", "export", "Brazil"}
    assert not {"year", "percentage", "thing", "Tuesday", "week", "time"} & set(labels)
    assert all(".n." in subject.concept for subject in subjects)


def test_every_subject_shows_its_spans_and_paths():
    (subjects,) = ontodex.subjects([STORY], "commodities")
    (coffee,) = subjects
    assert [STORY[match.start : match.end] for match in coffee.matches] == ["Coffee", "coffee"]
    ontology = ontodex.load_ontology("commodities")
    distances = {top: len(path) - 1 for top, path in coffee.paths.items()}
    assert distances == ontology.broader(coffee.concept) != {}
    assert all([path[0], path[-1]] == [coffee.concept, top] for top, path in coffee.paths.items())


def test_records_and_missing_values_are_texts():
    texts = [{"title": "Rice", "text": "Oats and rice."}, None, float("nan"), ""]
    found = ontodex.subjects(texts, load(concepts(["oats", "rice"])), limit=1)
    assert [[name(subject.concept) for subject in row] for row in found] == [["rice"], [], [], []]


def test_no_texts_or_no_ontology_give_no_subjects():
    assert ontodex.subjects([], "places") == []
    assert ontodex.subjects(["Kenya"], None) == [[]]


@pytest.mark.parametrize(
    ("texts", "limit", "message"), [("Kenya", 5, "list"), ([7], 5, "Text 0"), (["x"], 0, "limit")]
)
def test_bad_arguments_are_named(texts, limit, message):
    with pytest.raises(ontodex.InvalidInput, match=message):
        ontodex.subjects(texts, "places", limit)
