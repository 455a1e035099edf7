import pickle

from hypothesis import given
from hypothesis import strategies as st

from ontodex.text.interning import Table, as_lines
from ontodex.text.tokens import tokenize

# Few letters, so that words repeat, and differ only late or in a letter's high bits.
WORDS = st.lists(st.text("ab\xe1\u0161\U00010061", max_size=10) | st.text("ab", max_size=12))


@given(st.lists(WORDS, max_size=5), WORDS)
def test_a_table_numbers_words_as_a_dictionary_does(batches, asked):
    table, numbers = Table(), {}
    for words in batches:
        expected = [numbers.setdefault(word, len(numbers)) for word in words]
        assert table.add_lines(as_lines(words)).tolist() == expected
        table = pickle.loads(pickle.dumps(table)) if len(words) % 2 else table
    assert table.words() == list(numbers)
    asked += numbers
    assert table.find_lines(as_lines(asked)).tolist() == [numbers.get(word, -1) for word in asked]


def test_tokens_do_not_depend_on_chunks_or_threads(monkeypatch):
    texts = [f"-Text {at % 7}\nof the U.S. Café's w{at * at % 50} and W{at}" for at in range(300)]
    whole = tokenize(texts, spans=True)
    monkeypatch.setattr("ontodex.text.tokens._CHUNK_CHARACTERS", 200)
    monkeypatch.setattr("ontodex.text.tokens._FOLDED_AT_ONCE", 5)
    for threads in ("1", "3"):
        monkeypatch.setenv("ONTODEX_THREADS", threads)
        cut = tokenize(texts, spans=True)
        assert (cut.words, cut.forms) == (whole.words, whole.forms)
        for name in ("word", "flags", "bounds", "spans", "form_word", "form_count"):
            assert getattr(cut, name).tolist() == getattr(whole, name).tolist()
