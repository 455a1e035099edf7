import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontodex_loaders.decoding import decode
from ontodex_loaders.errors import LoadError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["", "a", "é", "café", "Öl;Maß\r\n", "€5 – “naïve”", "niño"])
def test_short_files_come_out_right(text, encoding):
    assert decode(text.encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")))
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_one_accent_at_the_end_of_a_large_file_counts(encoding):
    assert decode(("word " * 2_200_000 + "café").encode(encoding)) == "word " * 2_200_000 + "café"


def test_a_declaration_that_is_wrong_is_ignored():
    text = '<meta charset="windows-1252">café'
    assert decode(text.encode()) == text


def test_other_bytes_are_refused_by_name():
    with pytest.raises(LoadError, match=r"a\.csv is not text.*UTF-8"):
        decode(b"\x81\x8d\xff", "a.csv")
