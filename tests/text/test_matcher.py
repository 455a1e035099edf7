"""The matcher against a plain reference, and against itself in other batches."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontodex
from ontodex.text import tokens
from ontodex.vectors import analysis
from text.small_ontologies import concepts, load, name

WORDS = ["oak", "elm", "fern", "pond", "café"]
GAPS = [" ", "  ", "-", "\n", ". ", ", ", "\n\n", " \U0001f600 "]
ODD = list("aZ9 .,'’&+#-\n\0sİßﬁ\u0301\u200d\xad\ud800\U0001f600\U000e0100\U0010ffff漢½℃")

phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
tokens_and_gaps = st.tuples(
    st.sampled_from([*WORDS, "the"]),
    st.sampled_from([str, str.title, str.upper]),
    st.sampled_from([*GAPS, " ", " ", " "]),
)
prose = st.lists(tokens_and_gaps, max_size=40).map(
    lambda parts: "".join(spell(word) + gap for word, spell, gap in parts)
)
odd_text = st.lists(
    st.sampled_from([*ODD, "US", "us", "Turkey", "turkey ", " will ", " crane ", "New York"])
).map("".join)


def longest_matches(labels, text):
    patterns = {label: r"(?:(?!\n\n)[^\w.,])+".join(label.split()) for label in labels}
    found, done = [], 0
    for word in re.finditer(r"\w+", text):
        options = [
            (match.end(), label)
            for label, pattern in patterns.items()
            if (match := re.compile(pattern + r"\b", re.IGNORECASE).match(text, word.start()))
        ]
        if options and word.start() >= done:
            done, label = max(options)
            found.append((label, word.start(), done))
    return found


@given(st.sets(phrases, min_size=1, max_size=8), prose)
def test_matches_are_those_of_a_search_for_the_longest_label(labels, text):
    found = load(concepts(sorted(labels))).annotate(text)
    assert [(name(m.concept), m.start, m.end) for m in found] == longest_matches(labels, text)


@given(st.lists(odd_text | prose | st.text(), max_size=8), st.sampled_from(["1", "3"]))
def test_matches_depend_on_neither_the_batch_nor_the_threads(texts, threads):
    wordnet = ontodex.load_ontology("wordnet")
    alone = [wordnet.matches(wordnet.analyser()([text], spans=True), 0) for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTODEX_THREADS", threads)
        patch.setattr(tokens, "_CHUNK_CHARACTERS", 64)
        patch.setattr(analysis, "_CHUNK_TOKENS", 16)
        together = wordnet.analyser()(texts, spans=True)
        assert [wordnet.matches(together, at) for at in range(len(texts))] == alone
