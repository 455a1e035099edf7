"""Words, their places and their flags."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontodex.text import scanning
from ontodex.text.scanning import BREAK, CASE, TITLE
from ontodex.text.tokens import tokenize

ODD = list("aZ9 .,'’&+#-\n\0sİßﬁ\u0301\u200d\xad\ud800\U0001f600\U000e0100\U0010ffff漢½℃")
# Letters and gaps of one to four bytes. None of these gaps can be inside a word.
PLAIN = st.text("abÉяḁ\U00010428 \t\n\0\x85\xa0\u2028;«\U0001f600", max_size=30)
CASES = {
    scanning.LOWER: "l",
    scanning.CASELESS: "-",
    scanning.OPENING: "o",
    scanning.CAPITALISED: "c",
    scanning.SHOUTED: "s",
    scanning.CAPITALS: "C",
}


@given(st.lists(PLAIN, max_size=5))
def test_plain_words_are_those_of_a_regular_expression(texts):
    found = tokenize(texts, spans=True)
    for at, text in enumerate(texts):
        own, expected = slice(*found.bounds[at : at + 2]), list(re.finditer(r"\w+", text))
        assert found.spans[own].tolist() == [list(one.span()) for one in expected]
        words = [found.words[word] for word in found.word[own]]
        assert words == [one[0].lower() for one in expected]


@given(st.lists(st.sampled_from(ODD)).map("".join) | st.text())
def test_tokens_are_ordered_pieces_of_the_text(text):
    edges = tokenize([text], spans=True).spans.ravel().tolist()
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


def test_words_are_folded_and_keep_their_inner_marks():
    found = tokenize(["The U.S. didn’t ﬁnd 1,000.5 UAVs in C++ & Ann's STRAßE"])
    words = [found.words[at] for at in found.word]
    assert " ".join(words) == "the us didn't find 1,000.5 uav in c++ and ann strasse"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They sell Java, or JAVA. Java sells", "|o l c |l C |o l"),
        ("they said ( so ) . Java", "|l l |l |o"),
        ("said well-known - Java", "|l l l |c"),
        ("COCOA RISES IN U.S.\n\nCocoa rose", "|sT sT sT CT |o l"),
        ("Cocoa Rises Again\u2028while Java fell", "|oT oT oT l c l"),
        ("HIV AIDS", "|C C"),
        ("they sold\n \t\nJava\n", "|lT lT |o"),
        ("word " * 20, "|" + " ".join("-" * 20)),
    ],
)
def test_flags_give_breaks_case_and_title(text, expected):
    flags = tokenize([text]).flags.tolist()
    shown = ["|" * bool(one & BREAK) + CASES[one & CASE] + "T" * bool(one & TITLE) for one in flags]
    assert " ".join(shown) == expected


def test_a_text_is_unspaced_by_all_its_paragraphs():
    texts = ["News\n\n東京市場の経済政府", "\n\n東京", "Markets rose in 東京"]
    assert tokenize(texts).unspaced.tolist() == [True, True, False]


def test_tokens_do_not_depend_on_chunks_or_threads(monkeypatch):
    texts = [f"-Text {at % 7}\nof the U.S. Café's w{at * at % 50} and W{at}" for at in range(300)]
    whole = tokenize(texts, spans=True)
    monkeypatch.setattr("ontodex.text.tokens._CHUNK_CHARACTERS", 200)
    monkeypatch.setattr("ontodex.text.scanning._CHUNK_BYTES", 30)
    monkeypatch.setattr("ontodex.text.tokens._FOLDED_AT_ONCE", 5)
    for threads in ("1", "3"):
        monkeypatch.setenv("ONTODEX_THREADS", threads)
        cut = tokenize(texts, spans=True)
        assert (cut.words, cut.forms.words()) == (whole.words, whole.forms.words())
        for name in ("word", "flags", "bounds", "spans", "form_word", "form_count"):
            assert getattr(cut, name).tolist() == getattr(whole, name).tolist()
