from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import ontodex
from ontodex.clustering import methods, microclusters
from ontodex.clustering.points import Points
from ontodex.compute import chunks
from ontodex.pipeline import sampling
from ontodex.pipeline.texts import content_keys


@given(st.lists(st.text("ab", max_size=9), max_size=30), st.integers(1, 7), st.randoms())
def test_a_sample_is_the_lowest_hashes_whatever_the_order_and_the_shards(texts, size, chance):
    expected = sorted(texts)
    if len(texts) > 6 or sum(map(len, texts)) > 25:
        expected = sorted(set(texts), key=lambda text: content_keys([text])[0])[:6]
        while sum(map(len, expected)) > 25:
            expected.pop()
    chance.shuffle(texts)
    sample = sampling.Sample(str)
    with patch.multiple(sampling, MOST_TEXTS=6, MOST_CHARACTERS=25):
        for part in chunks(len(texts), size):
            sample.add(sampling.candidates(texts[part], sample.ceiling))
    assert sorted(sample.items) == sorted(expected)


@pytest.mark.parametrize(
    "settings",
    [{"linkage": "ward"}, {"linkage": "average", "dimensions": 0}, {"method": "agglomerative"}],
)
def test_merging_past_the_limit_finds_the_topics_and_says_that_it_is_approximate(
    records, monkeypatch, settings
):
    texts = [record["text"] for record in records]
    assert not ontodex.cluster(texts, 4, None, **settings).notes
    monkeypatch.setattr(methods, "DISTINCT_LIMIT", 100)
    monkeypatch.setattr(microclusters, "MICRO_CLUSTERS", 60)
    result = ontodex.cluster([*texts, texts[0]], 4, None, **settings)
    assert adjusted_rand_score([one["topic"] for one in records], result.labels[:-1]) > 0.97
    assert result.labels[0] == result.labels[-1]
    assert "approximate" in result.notes[0]
    assert len(result.cut(2).clusters) == 2


def test_a_height_between_micro_clusters_is_their_documents_mean_dissimilarity(
    records, monkeypatch
):
    monkeypatch.setattr(microclusters, "MICRO_CLUSTERS", 20)
    texts = [record["text"] for record in records[:200]]
    corpus = ontodex.cluster(texts, 2, None, linkage="average", dimensions=0).corpus
    points = Points.of(corpus.weighted.vectors, None, corpus.settings)
    found = microclusters.agglomerate_roughly(points, points.vectors(None), 2, lambda share: None)
    rows, labels = corpus.weighted.vectors.toarray(), found.labels[points.place]
    expected = 1 - np.mean(rows[labels == 0] @ rows[labels == 1].T)
    assert found.tree.heights == pytest.approx([expected], abs=1e-4)
