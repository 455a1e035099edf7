"""Text in other languages and scripts. The sentences are model-written."""

import pytest

import ontodex
from ontodex_loaders.source import Source
from text.small_ontologies import concepts, load, names, spans

CHINESE = "小麦价格今年大幅上涨"


@pytest.mark.parametrize(
    ("language", "labels", "text"),
    [
        ("de", "Haus Bank Straße EU Öl", "Die Häuser der Banken, STRASSEN der EU und des Öls"),
        ("fr", "avion économie cheval œuf", "Les avions de l’ECONOMIE, les chevaux et les oeufs"),
        ("es", "universidad nación año luz", "Universidades y naciones en años sin luces"),
        ("fi", "hauta kivikausi arkeologia kirkko", "Haudat kivikaudella ja arkeologian kirkossa"),
        ("sv", "grav stenålder arkeologi", "Gravarna från stenåldern och arkeologin"),
        ("ru", "пшеница цена", "Пшеницу продают по ценам"),
    ],
)
def test_inflected_words_match_their_labels(language, labels, text):
    assert names(load(concepts(labels.split()), language=language), text) == labels.split()


@pytest.mark.parametrize(
    ("language", "label", "text"),
    [("de", "MIT", "Mit Freunden mit Hund"), ("sv", "bår", "en bar"), ("fr", "CE", "ce soir")],
)
def test_stop_words_and_other_letters_are_not_labels(language, label, text):
    ontology = load(concepts([label]), language=language)
    assert names(ontology, text) == []
    assert names(ontology, f"{text}, {label}") == [label]


@pytest.mark.parametrize(
    ("file", "language", "text", "word", "english"),
    [
        ("stw-9.06.ttl", "de", "Die Zentralbanken zögern.", "Zentralbanken", "Central bank"),
        ("iptc-mediatopic-2022.ttl", "de", "Nach dem Erdbeben", "Erdbeben", "earthquake"),
        ("iptc-mediatopic-2022.ttl", "fr", "Après l'inondation", "inondation", "flood"),
        ("iptc-mediatopic-2022.ttl", "es", "Tras los sismos", "sismos", "earthquake"),
        ("yso-archaeology.ttl", "fi", "Löytöjä kivikaudelta", "kivikaudelta", "Stone Age"),
        ("yso-archaeology.ttl", "sv", "Nytt om stenåldern", "stenåldern", "Stone Age"),
    ],
)
def test_a_thesaurus_matches_in_one_language_and_shows_another(
    data, file, language, text, word, english
):
    path = data / "thesauri" / file
    ontology = ontodex.load_ontology(path, language=language, label_language="en")
    assert dict(spans(ontology, text))[word] == english


def test_a_script_without_spaces_gets_a_message():
    ontology = load(concepts(["wheat"]))
    with pytest.raises(ontodex.InvalidInput, match="without spaces"):
        ontology.annotate(CHINESE)
    with pytest.raises(ontodex.InvalidInput, match="without spaces"):
        ontodex.subjects([CHINESE], ontology)
    with pytest.warns(UserWarning, match="1 of 2 texts"):
        found = ontodex.subjects([CHINESE, "wheat"], ontology)
    assert list(map(len, found)) == [0, 1]


def test_a_few_such_characters_do_no_harm():
    assert names(load(concepts(["wheat"])), "小麦 means wheat") == ["wheat"]


def test_an_unknown_language_is_answered_with_the_known_ones():
    with pytest.raises(ontodex.InvalidInput, match="'fi', 'fr'"):
        load(concepts(["wheat"]), language="xx")


@pytest.mark.parametrize(
    ("language", "labels", "text", "meant"),
    [
        ("es", "libra libro", "libros", "libro"),
        ("es", "mes mesa", "mesas", "mesa"),
        ("es", "mes mesa", "meses", "mes"),
        ("fr", "port porte", "portes", "porte"),
        ("de", "Reis Reise", "Reisen", "Reise"),
        ("it", "pesca pesce", "pesci", "pesce"),
        ("tr", "ilaç ısı", "İLAÇ", "ilaç"),
        ("tr", "ilaç ısı", "Isı", "ısı"),
    ],
)
def test_a_form_goes_to_its_own_label_among_those_with_its_stem(language, labels, text, meant):
    table = Source("terms.csv", "\n".join(["term", *labels.split()]).encode())
    [match] = ontodex.load_ontology(table, language=language).annotate(text)
    assert match.label == meant


@pytest.mark.parametrize(("tag", "language"), [("nb", "no"), ("eng", "en"), ("ger", "de")])
def test_other_codes_of_a_language_count_as_it(tag, language):
    table = Source("terms.csv", f"id,term@{tag}\n17,fjord".encode())
    assert len(ontodex.load_ontology(table, language=language).annotate("fjord")) == 1
