"""Weights, against a corpus that is small enough to work out here."""

from math import log

import numpy as np
import pytest
from scipy.sparse import csr_array

import ontodex
from ontodex.settings import VectorSettings
from ontodex.vectors.reduction import reduce
from ontodex.vectors.topicality import topical_vectors
from ontodex.vectors.weighting import fit_vectors
from thesauri import thesaurus

TEXTS = ["wheat wheat rice", "rice", "tea harvest", "tea tea tea", "harvest"]
PLAIN = {"tf": "raw", "idf": "plain", "decay": 1, "focus": 1}


def weigh(texts, **given):
    ontology = ontodex.load_ontology(
        thesaurus("crop > grain > wheat", "crop > grain > rice", "crop > tea")
    )
    settings = VectorSettings(**given)
    weighted = fit_vectors(
        ontology.analyser(settings)(texts), ontology.reach, settings, lexical=False
    )
    names = [ontology.concepts.names[at].upper() for at in weighted.space.concepts]
    rows = weighted.vectors.toarray()
    return weighted, [
        {
            name: value
            for name, value in zip(names + weighted.space.stems, row, strict=True)
            if value
        }
        for row in rows
    ]


def unit(share=1.0, **weights):
    length = np.linalg.norm(list(weights.values())) / share**0.5
    return {name: pytest.approx(weight / length, abs=1e-6) for name, weight in weights.items()}


def test_counts_go_up_to_ancestors_and_are_weighted_by_idf():
    _, rows = weigh(TEXTS, **PLAIN)
    rare, common = log(5 / 2), log(5 / 4)
    assert rows[0] == unit(WHEAT=2 * log(5), RICE=rare, GRAIN=3 * rare, CROP=3 * common)
    assert rows[2] == unit(TEA=rare, CROP=common)
    assert rows[4] == {}


def test_depth_and_decay_limit_the_expansion():
    _, rows = weigh(TEXTS, **PLAIN | {"depth": 1, "decay": 0.5})
    assert rows[1] == unit(RICE=1, GRAIN=0.5)


def test_a_rare_concept_adds_nothing_even_to_its_ancestors():
    _, rows = weigh(TEXTS, **PLAIN, min_count=3)
    assert rows[0] == {}
    assert rows[3] == unit(TEA=1, CROP=1)


def test_focus_shares_a_row_between_concepts_and_words():
    _, rows = weigh(TEXTS, **PLAIN | {"focus": 0.8})
    assert rows[2] == unit(0.8, TEA=log(5 / 2), CROP=log(5 / 4)) | unit(0.2, tea=1, harvest=1)
    assert rows[4] == unit(harvest=1)


def test_by_default_counts_are_damped_idf_is_smooth_and_titles_count_more():
    _, rows = weigh(["tea\n\nrice rice rice", "rice"], focus=0, title_weight=2)
    assert rows[0] == unit(tea=log(3) * (1 + log(3 / 2)), rice=log(4))


def test_a_word_that_marks_a_topic_outweighs_one_as_rare_that_does_not():
    topics = ["violin cello viola", "oak elm ash", "iron zinc tin", "cod eel carp"]
    texts = [
        f"{topic} {other}" for topic in topics for other in ("alpha", "beta", "gamma", "delta")
    ]
    weighted, rows = weigh(texts, focus=0)
    assert rows[0]["violin"] == pytest.approx(rows[0]["alpha"])
    topical = topical_vectors(weighted, learn_focus=False, seed=0).toarray()[0]
    column = weighted.space.stem_columns
    assert topical[column["violin"]] > 1.2 * topical[column["alpha"]]


def test_reduction_keeps_what_the_exact_svd_keeps():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(200, 5)) @ random.normal(size=(5, 80))
    matrix += random.normal(0, 0.1, matrix.shape)
    left, values, _ = np.linalg.svd(matrix, full_matrices=False)
    reduced = reduce(csr_array(matrix.astype(np.float32)), 5, seed=0, passes=2)
    assert np.abs(reduced) == pytest.approx(np.abs(left * values)[:, :5], abs=0.01)


def test_directions_from_some_rows_keep_the_products_of_all(monkeypatch):
    monkeypatch.setattr("ontodex.vectors.reduction._MOST_ROWS", 30)
    random = np.random.default_rng(0)
    # Each fifth of the rows has a direction of its own, so the first 30 would not do.
    matrix = np.repeat(random.normal(size=(5, 80)), 40, axis=0) * random.uniform(1, 2, (200, 1))
    reduced = reduce(csr_array(matrix.astype(np.float32)), 5, seed=0, passes=2)
    assert reduced @ reduced.T == pytest.approx(matrix @ matrix.T, abs=0.01)
