import pickle

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ontodex.text.interning import Table, as_lines

# Few letters, so that words repeat, and differ only late or in a letter's high bits.
ENDINGS = st.text("ab\xe1\u0161\U00010061", max_size=10) | st.text("ab", max_size=3)
OPENINGS = st.sampled_from(["", "a" * 6, "a" * 14, "a" * 23])
WORDS = st.lists(st.builds(str.__add__, OPENINGS, ENDINGS))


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


def test_long_words_with_one_key_stay_apart(monkeypatch):
    """Past 16 bytes, the key takes in each eight by `mixed(key) ^ eight`, which can be undone."""
    monkeypatch.setattr("ontodex.text.interning._SEED", np.uint64(0))

    def last_eight(second):
        key = int.from_bytes(second, "little")
        return ((key ^ key >> 32) * 0x2545F4914F6CDD1D % 2**64).to_bytes(8, "little")

    words = [b"the same" + second + last_eight(second) for second in (b"one word", b"another!")]
    table, lines = Table(), np.frombuffer(b"\n".join([*words, *words, b""]), np.uint8)
    assert table.add_lines(lines).tolist() == [
        0,
        1,
        0,
        1,
    ]
    assert table._arrays.keys[2:4].tolist() == table._arrays.keys[4:6].tolist()
