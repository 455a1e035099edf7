"""Tables that could be misread with no error."""

import pytest

import ontodex
from loaders.documents.samples import read
from ontodex_loaders.source import Source


@pytest.mark.parametrize(
    ("table", "first_text"),
    [
        ("Key,Title,Notes on it\nA,One,Rust has cut the coffee harvest\nB,Two,\nC,Three,", "Rust"),
        ('Title,Author\nCoffee rust,"Doe, John; Roe, Karl; Poe, Edgar"', "Coffee"),
        ("Nr;Titel;Beschreibung\n1;Kaffee;Preis steigt", "Preis"),
    ],
)
def test_the_text_is_the_column_that_a_person_would_take(table, first_text):
    assert read("table.csv", table).documents[0].text.startswith(first_text)


def test_stray_quotes_in_a_tsv_file_join_no_rows():
    table = 'id\ttext\n1\t"Best in town\n2\tCopper fell\n3\tA pipe of 12"\n'
    assert [one.id for one in read("a.tsv", table).documents] == ["1", "2", "3"]
    assert len(read("a.tsv", 'id\ttext\n1\t"Two\nlines"\n').documents) == 1


def test_a_term_that_says_use_is_a_synonym():
    ontology = ontodex.load_ontology(Source("t.csv", b"term,USE\nfiddle,violin\nviolin,\n"))
    assert (len(ontology), ontology.annotate("a fiddle")[0].label) == (1, "violin")


def test_a_misspelt_column_of_a_term_table_is_refused():
    with pytest.raises(ontodex.InvalidInput, match=r"'broarder'.*'broader'"):
        ontodex.load_ontology(Source("t.csv", b"term,broarder\ntea,drink\n"))
