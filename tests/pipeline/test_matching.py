"""What matches, however the ontology's author chose to write the labels."""

from itertools import product

import pytest

import ontodex
from text.small_ontologies import concepts, load, name, names, spans

OTHERS = [
    "bridge",
    "cattle",
    "copper",
    "drainage",
    "fishery",
    "forest",
    "harbour",
    "insect",
    "irrigation",
    "kidney",
    "lake",
    "language",
    "library",
    "market",
    "medicine",
    "museum",
    "poetry",
    "railway",
    "river",
    "school",
    "soil",
    "theatre",
    "timber",
    "village",
    "wheat",
    "water supply",
    "solar energy",
    "Kenya",
]
SPELLINGS = {
    "plain": str,
    "capitalised": lambda label: label[0].upper() + label[1:],
    "title": lambda label: " ".join(word[0].upper() + word[1:] for word in label.split()),
}
WAYS = list(product(SPELLINGS, ["alone", "among others"], ["skos", "rdfs"]))


@pytest.fixture(params=WAYS, ids=" ".join)
def ontology_of(request):
    spelling, company, form = request.param
    others = OTHERS if company == "among others" else []
    return lambda labels, extra="": load(
        concepts([*labels, *others], form, SPELLINGS[spelling]) + extra
    )


# Labels, then texts with each match in brackets as [text] or [text|label].
CASES = {
    "acronyms need their capitals": (
        ["UK", "AIDS", "IT"],
        ["the [UK]", "the [U.K.|UK] economy", "hearing aids", "it rained", "It rained. Aids came"],
    ),
    "acronyms match in running text": (
        ["AIDS", "IT", "UAV"],
        ["[AIDS] research", "the [IT] budget", "two [UAVs|UAV] flew", "[IT]", "[AIDS]'s toll"],
    ),
    "a lone acronym is still one": (["AIDS"], ["hearing aids", "Hearing Aids", "an [AIDS] ward"]),
    "capitals in a headline say nothing": (
        ["UK", "AIDS", "IT", "barley"],
        [
            "[UK] SAYS IT AIDS [BARLEY|barley] GROWERS",
            "NEW [AIDS] DRUG APPROVED\nThe drug slows [AIDS].",
            "HEARING AIDS",
            "BANK SAYS IT WILL CUT RATES\nThe bank said it would.",
        ],
    ),
    "hyphens, spaces and line breaks are alike": (
        ["anti-aircraft gun"],
        [
            "[anti aircraft guns|anti-aircraft gun]",
            "an [anti-aircraft\ngun|anti-aircraft gun]",
            "[anti-\r\n  aircraft gun|anti-aircraft gun]",
            "[Anti\u2011Aircraft\xa0Guns|anti-aircraft gun]",
            "anti-aircraft\n\ngun",
        ],
    ),
    "single letters and numbers count": (
        ["vitamin A", "vitamin B", "segment 7"],
        [
            "[vitamin B]",
            "take [Vitamin A|vitamin A] daily",
            "[vitamin b|vitamin B]",
            "one vitamin a day",
            "vitamin C in segment 8 and [segment 7] but not segment 7.5",
        ],
    ),
    "punctuation ends a label": (
        ["cost of living"],
        ["[cost of living]", "the cost. Of living things", "the cost, of living", "cost living"],
    ),
    "the longest label wins": (
        ["aircraft", "aircraft carrier", "carrier"],
        ["[aircraft carrier]", "[aircraft], [carrier]", "[aircraft carriers|aircraft carrier]"],
    ),
    "plurals match singulars": (
        ["mouse", "policy", "analysis", "child", "fungus", "blockchain"],
        [
            "[mice|mouse], [policies|policy], [analyses|analysis]",
            "[Children|child] and [fungi|fungus] and [blockchains|blockchain]",
        ],
    ),
    "singulars match plurals": (
        ["mice", "policies", "analyses", "goods"],
        ["a [mouse|mice], a [policy|policies], a good [analysis|analyses]"],
    ),
    "a shared stem is not enough": (
        ["university", "organ", "news"],
        ["universe", "organization", "a new organic universal", "[universities|university]"],
    ),
    "signs are part of a word": (
        ["R&D", "U.S.", "C++", "C#"],
        ["[R & D|R&D]", "[R&D] in the [U.S.]", "[C++]", "[C#] or [C++], not C", "[c++|C++] code"],
    ),
    "Unicode forms are alike, and offsets exact": (
        ["café", "Crohn's disease"],
        [
            "a [cafe\u0301|café] nearby",
            "[Crohn\u2019s disease|Crohn's disease]",
            "\U0001f600 \U0001f1eb\U0001f1ee [café] \U0001f44d\U0001f3fd [Crohn's disease]",
            "[CAFÉS|café] and [cafe|café] and [ca\xadfé|café]",
        ],
    ),
    "model numbers may lose their hyphen": (
        ["F-16", "F-35", "Boeing 747"],
        ["an [F-16], two [F16s|F-16], [F-35s|F-35], an F-15 and a [Boeing-747|Boeing 747]"],
    ),
    "a hyphenated label may be closed up, and an inverted one turned round": (
        ["e-mail", "art, modern"],
        ["an [email|e-mail] on [modern art|art, modern]"],
    ),
    "an exact spelling beats another inflection": (
        ["glass", "glasses", "military base"],
        ["[glasses] made of [glass] on [military bases|military base]"],
    ),
    "a name is not the common word": (["Turkey", "turkey meat"], ["[Turkey] sells [turkey meat]"]),
    "a modal or a plain verb is not the noun": (
        ["will", "can", "lead"],
        ["this will lead nowhere, but we can", "a [can] of [lead] in his [will]"],
    ),
}


def unmark(marked):
    text, expected = "", []
    for at, piece in enumerate(marked.replace("]", "[").split("[")):
        if at % 2:
            piece, _, label = piece.partition("|")
            expected.append((label or piece, len(text), len(text) + len(piece)))
        text += piece
    return text, expected


@pytest.mark.parametrize("case", CASES)
def test_labels_match_exactly_the_marked_spans(ontology_of, case):
    labels, texts = CASES[case]
    ontology = ontology_of(labels)
    for text, expected in map(unmark, texts):
        found = [(name(m.concept), m.start, m.end) for m in ontology.annotate(text)]
        assert found == expected, text


def test_a_qualifier_is_not_required_and_context_picks_the_sense(ontology_of):
    planet, metal = "Mercury (planet)", "Mercury (metal)"
    ontology = ontology_of(
        [planet, metal, "sun", "thermometer"],
        """<http://example.org/Mercury%20%28planet%29> skos:related :sun .
           <http://example.org/Mercury%20%28metal%29> skos:related :thermometer .""",
    )
    assert names(ontology, "mercury orbits the sun") == [planet, "sun"]
    assert names(ontology, "Mercury fills the thermometer") == [metal, "thermometer"]
    assert names(ontology, "mercury is the nearest planet") == [planet]
    assert names(ontology, "Mercury is a liquid metal") == [metal]


def test_thousands_of_labels_may_share_their_first_word():
    ontology = load(concepts(f"water {number}x" for number in range(3000)))
    assert names(ontology, "water " * 200_000 + "2999x") == ["water 2999x"]


def test_a_thesaurus_printed_in_capitals_matches_ordinary_text():
    ontology = load(concepts([*OTHERS, "rice"], spell=str.upper))
    assert names(ontology, "Rice and wheat need a water supply.") == [
        "rice",
        "wheat",
        "water supply",
    ]


def test_an_ontology_of_actions_matches_every_tense():
    ontology = load(concepts(["swim", "run", "move"]))
    assert names(ontology, "They swam, are running and will move.") == ["swim", "run", "move"]


def test_a_symbol_counts_only_beside_its_name():
    ontology = load(':co a skos:Concept ; skos:prefLabel "Cobalt" ; skos:altLabel "Co (symbol)" .')
    assert spans(ontology, "Ford Motor Co said") == []
    assert spans(ontology, "cobalt (Co)") == [("cobalt", "Cobalt"), ("Co", "Cobalt")]


def test_a_headline_word_takes_its_case_from_the_body():
    places = ontodex.load_ontology("places")
    assert not places.annotate("TURKEY PRICES RISE SHARPLY\nFrozen turkey costs more.")
    assert len(places.annotate("TURKEY RAISES ITS PRICES\nPrices in Turkey rose.")) == 2


def test_own_stop_words_never_match_alone():
    ontology = load(concepts(["oil", "palm oil", "wheat"]), stop_words=["Oil"])
    assert names(ontology, "oil, palm oil and wheat") == ["palm oil", "wheat"]


@pytest.mark.parametrize("text", ["", " \n\n ", "\0", "\ud800", "&", "U.", "n'", "C+", "\u0301"])
def test_a_text_with_no_words_has_no_matches(text):
    assert load(concepts(["wheat"])).annotate(text) == []


@pytest.fixture(scope="module")
def wordnet():
    return ontodex.load_ontology("wordnet")


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("an international agreement", "international"),
        ("The International Monetary Fund and International trade", "International"),
        ("INTERNATIONAL TALKS RESUME TODAY", "INTERNATIONAL"),
        ("prices will rise", "will"),
        ("they told us", "us"),
        ("the man who left", "who"),
        ("WHO WILL TELL US NOW", "WHO"),
        ("Acme Inc said", "Inc"),
        ("ACME INC RAISES DIVIDEND", "INC"),
        ("according to the bank", "according"),
    ],
)
def test_wordnet_finds_no_noun_in_another_part_of_speech(wordnet, text, word):
    assert word not in dict(spans(wordnet, text))


@pytest.mark.parametrize(
    ("text", "word", "ancestor"),
    [
        ("the WHO said", "WHO", "organization"),
        ("exports to the US", "US", "country"),
        ("the U.S. and Japan", "U.S.", "country"),
        ("the U.S. and Japan", "Japan", "country"),
        ("a flight to Turkey", "Turkey", "country"),
        ("a roast turkey", "turkey", "bird"),
        ("two geese", "geese", "bird"),
        ("they swam home", "swam", "travel"),
    ],
)
def test_wordnet_senses_follow_case_and_grammar(wordnet, text, word, ancestor):
    found = {text[match.start : match.end]: match.concept for match in wordnet.annotate(text)}
    assert ancestor in map(wordnet.label, wordnet.broader(found[word]))
