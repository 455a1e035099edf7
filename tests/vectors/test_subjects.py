from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontodex.vectors import subjects
from ontodex.vectors.subjects import Statistics, gather_statistics, rank_subjects
from text.small_ontologies import concepts, load

# Words of one length, so that their labels are equally salient.
LABELS = ["oats", "rice", "kale", "corn", "malt", "beer", "pond", "carp pond"]
LINKS = ":oats skos:related :malt . :rice skos:related :beer ."
FILLER = " and so on" * 20 + ". "

texts = st.lists(st.sampled_from([*LABELS, "Rice", "carp", "the", ".", "\n"]), max_size=30).map(
    " ".join
)


def ranked(batch, statistics=None, limit=99):
    ontology = load(concepts(LABELS) + LINKS)
    analysis = ontology.analyser()(batch)
    statistics = statistics or Statistics(0, np.zeros(len(ontology), np.int64))
    bounds, concept, score = rank_subjects(analysis, ontology.concepts, statistics, limit)
    pairs = list(zip((ontology.concepts.names[at] for at in concept), score.tolist(), strict=True))
    return [dict(pairs[start:stop]) for start, stop in pairwise(bounds)]


@pytest.mark.parametrize(
    ("text", "better", "worse"),
    [
        ("kale, corn, corn", "corn", "kale"),
        (f"corn{FILLER}kale", "corn", "kale"),
        ("the kale, the Corn", "corn", "kale"),
        ("oats, rice, beer", "rice", "oats"),
        ("a carp pond, kale, kale, carp, carp, the pond, the pond", "carp pond", "kale"),
    ],
    ids=["frequency", "position", "capitals", "support", "words of a phrase"],
)
def test_more_evidence_ranks_higher(text, better, worse):
    (scores,) = ranked([text])
    assert scores[better] > scores[worse]


def test_a_title_outweighs_a_capital():
    titled, plain = ranked(["on corn\nand Kale", "on corn and Kale"])
    assert (list(titled), list(plain)) == (["corn", "kale"], ["kale", "corn"])


def test_a_concept_that_every_text_names_counts_for_less():
    batch = ["kale, corn", *["kale"] * 50]
    statistics = gather_statistics(load(concepts(LABELS) + LINKS).analyser()(batch))
    assert sorted(statistics.frequencies)[-2:] == [1, 51]
    assert list(ranked(batch)[0]) == ["kale", "corn"]
    assert list(ranked(batch, statistics)[0]) == ["corn", "kale"]


@given(st.lists(texts, max_size=6), st.integers(1, 4))
def test_a_batch_gives_each_text_the_top_of_its_own_ranking(batch, limit):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subjects, "_CHUNK_MATCHES", 16)
        together = ranked(batch, limit=limit)
    alone = [list(ranked([text])[0].items())[:limit] for text in batch]
    assert [list(scores.items()) for scores in together] == alone


@given(texts)
def test_the_subjects_are_the_matched_concepts_best_first(text):
    (scores,) = ranked([text])
    assert set(scores) == {match.label for match in load(concepts(LABELS) + LINKS).annotate(text)}
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert all(0 < score <= 1 for score in scores.values())
