import math
from collections import Counter

import orjson
import pytest
from pydantic import TypeAdapter

import ontodex
from ontodex.index.search.results import Results
from thesauri import EX, stories, thesaurus

CRAFT = thesaurus(
    "vehicle > aircraft > helicopter = chopper",
    "aircraft > glider",
    "vehicle > ship > aircraft carrier",
    "ship > ferry",
    "tool > axe = chopper",
    "tool > anti-aircraft gun",
    "research and development",
)
TEXTS = {
    "a": "Two helicopters and a glider flew over the harbour.",
    "b": "The aircraft carrier left the harbour.",
    "c": "A ferry was flying a flag. The ferry sank.",
    "d": "He swung the axe at an anti aircraft gun.",
    "e": "A helicopter landed on the ferry.",
    "f": "Flags fly for research and development.",
}


@pytest.fixture
def craft(index):
    index.ontologies.put("craft", CRAFT)
    collection = index.collection("craft", ontology="craft")
    collection.add([{"id": id, "text": text} for id, text in TEXTS.items()], minimal=True)
    return collection


def found(collection, query):
    return "".join(sorted(hit.id for hit in collection.search(query, limit=100).hits))


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


def test_each_form_of_query_finds_its_documents(craft):
    expected = {
        "": "abcdef",
        "vehicle": "abce",
        "VEHICLES": "abce",
        "vehicle NOT aircraft": "bc",
        "vehicle AND NOT aircraft carrier": "ace",
        "NOT vehicle": "df",
        "NOT NOT tool": "d",
        "aircraft ship": "e",
        "axe OR ship harbour": "bd",
        "(axe OR ship) harbour": "b",
        "NOT (aircraft OR tool) flag": "cf",
        "anti-aircraft guns": "d",
        "research and development": "f",
        f"<{EX}ship>": "bce",
        '"aircraft"': "bd",
        '"the harbour"': "ab",
        "“ferry sank”": "c",
        '"sank ferry"': "",
        '"harbour the"': "",
        "flags": "cf",
        '"flags"': "f",
        "glider - harbour": "a",
        "id:c OR id:nothing": "c",
        "zeppelin": "",
    }
    assert {query: found(craft, query) for query in expected} == expected


def test_the_reply_says_how_each_term_was_read(craft):
    results = craft.search('chopper harbour OR "a flag" NOT aircraft carrier year:1')
    assert [(t.text, t.kind, t.negated, t.count) for t in results.terms] == [
        ("chopper", "concept", False, 3),
        ("harbour", "word", False, 2),
        ('"a flag"', "phrase", False, 1),
        ("aircraft carrier", "concept", True, 1),
        ("year:1", "filter", False, 0),
    ]
    senses = {(one.concept, one.label) for one in results.terms[0].concepts}
    assert senses == {(EX + "axe", "axe"), (EX + "helicopter", "helicopter")}
    assert TypeAdapter(Results).validate_json(orjson.dumps(results)) == results


def test_wordnet_covers_nouns_and_verbs_but_not_adjectives_or_stop_words(index):
    notes = index.collection("notes")
    texts = ["They walk home.", "They swim home.", "It is the move. International!", "IT is dull."]
    notes.add([{"id": id, "text": text} for id, text in zip("abcd", texts, strict=True)])
    assert found(notes, "move") == "abc"
    assert found(notes, "move NOT swim") == "ac"
    iris = [one.concept for one in notes.search("move").terms[0].concepts]
    assert {iri.split(".")[-2] for iri in iris} == {"n", "v"}
    assert found(notes, "<urn:ontodex:wordnet:travel.v.01>") == "ab"
    assert (found(notes, "international"), found(notes, "it")) == ("c", "cd")
    assert notes.search("IT").terms[0].concepts[0].label == "information technology"


def test_another_language_and_no_ontology_use_stems(index):
    notes = index.collection("notes", ontology=None, language="de")
    notes.add([{"id": "a", "text": "Die Häuser an der Straße"}, {"id": "b", "text": "Ein Baum"}])
    assert (found(notes, "Haus"), found(notes, '"der STRASSE"')) == ("a", "a")
    assert notes.search().narrower == []


def test_an_empty_collection_and_empty_documents_can_be_searched(index):
    notes = index.collection("notes", ontology="commodities")
    assert notes.search('wheat OR "a b" OR a:b').total == 0
    notes.add([{"id": "a", "text": ""}])
    assert (found(notes, "NOT wheat"), found(notes, 'wheat OR "a b" OR a:b')) == ("a", "")
    with pytest.raises(ontodex.NotFound, match="No collection"):
        index.collection("other").search()


def test_scores_are_bm25_over_the_documents_that_remain(news):
    records = stories()
    for gone in records[::7]:
        news.search("grain")
        news.remove(gone["id"])
    texts = {r["id"]: f"{r['title']}\n\n{r['text']}" for r in records if r not in records[::7]}
    ontology, tallies, lengths = news.ontology, {"grain": {}, "the": {}}, {}
    [grain] = ontology.find("grain")
    for id, text in texts.items():
        tokens = ontology.analyser()([text]).tokens
        lengths[id] = len(tokens.word)
        tallies["the"][id] = sum(tokens.words[word] == "the" for word in tokens.word)
        named = [match.concept for match in ontology.annotate(text)]
        tallies["grain"][id] = sum(grain in (one, *ontology.broader(one)) for one in named)
    expected, mean = Counter(), sum(lengths.values()) / len(texts)
    for counts in tallies.values():
        having = {id: count for id, count in counts.items() if count}
        idf = math.log(1 + (len(texts) - len(having) + 0.5) / (len(having) + 0.5))
        for id, tf in having.items():
            expected[id] += idf * tf * 2.2 / (tf + 1.2 * (0.25 + 0.75 * lengths[id] / mean))
    hits = news.search('grain OR "the"', limit=100).hits
    assert [hit.id for hit in hits] == sorted(
        expected, key=lambda id: (-round(expected[id], 9), list(texts).index(id))
    )
    assert {hit.id: hit.score for hit in hits} == pytest.approx(expected, abs=1e-5)
    pages = [news.search('grain OR "the"', offset=at, limit=7).hits for at in range(0, 100, 7)]
    assert [hit for page in pages for hit in page] == hits


def test_a_snippet_shows_the_richest_passage_with_offsets_in_code_points(craft):
    filler = "Nothing happened 🚢 all day.\n" * 30
    text = f"A ferry. {filler}The <b>aircraft\n   carrier</b> left the harbour. {filler}"
    craft.add([{"id": "long", "title": "Gliders", "text": text}])
    [hit] = craft.search('id:long ship harbours "the harbour" NOT tool').hits
    assert marked(hit) == ["aircraft carrier", "the harbour"]
    assert "🚢 all day. The <b>aircraft carrier</b> left" in hit.snippet
    assert (hit.snippet[:2], hit.snippet[-2:], len(hit.snippet) < 250) == ("… ", " …", True)
    assert marked(craft.search("id:long glider").hits[0]) == ["Gliders"]
    assert craft.search("id:long").hits[0].snippet.startswith("A ferry. Nothing")


def test_hits_are_counted_by_narrower_concept(craft):
    def counts(query):
        return [(one.label, one.count) for one in craft.search(query).narrower]

    assert counts("vehicle") == [("ship", 3), ("aircraft", 2)]
    assert counts("vehicle NOT glider") == [("ship", 3), ("aircraft", 1)]
    assert counts("") == [("vehicle", 4), ("research and development", 1), ("tool", 1)]
    assert craft.search("vehicle", facets=False).narrower == []
    iris = [EX + "vehicle", EX + "glider", EX + "tool"]
    assert craft.concept_counts(iris) == dict(zip(iris, [4, 1, 1], strict=True))
    assert craft.concept_counts([]) == {}


def test_hits_are_counted_and_filtered_by_the_current_cluster(news):
    assert news.search().clusters == []
    for k in (3, 5):
        clustering = news.cluster(k=k)
        news.search()
        news.add([{"id": f"late{k}", "text": "Wheat and barley."}, {"id": "none", "text": "?"}])
        results = news.search(limit=200)
        assert {(one.cluster, one.label, one.count) for one in results.clusters} == {
            (one.id, one.label, one.size) for one in clustering.info().clusters
        }
        assert all(hit.cluster == news.get(hit.id).cluster for hit in results.hits[-5:])
        assert news.search("cluster:2", limit=200).hits == [
            hit for hit in results.hits if hit.cluster == 2
        ]
    with pytest.raises(ontodex.InvalidInput, match="from 0 to 4"):
        news.search("cluster:5")


def test_a_search_can_be_the_input_of_a_clustering(news):
    whole, total = news.cluster(k=3, query=" "), news.search("grain").total
    part = news.cluster(k=2, query="grain").info()
    assert 0 < total < len(news)
    assert (part.document_count, part.query, part.current) == (total, "grain", False)
    assert whole.info().current
    with pytest.raises(ontodex.InvalidInput, match="finds no documents"):
        news.cluster(k=2, query="zeppelin")


def test_metadata_filters(index):
    notes = index.collection("notes", ontology=None)
    metadata = {
        "a": {"Year": 1999, "price": -2.5, "date": "1987-03-01", "tags": ["Red Sea", "x"]},
        "b": {"Year": "2005", "price": 3.0, "date": "1987-03-31T23:59:00", "by": {"name": "Åsa"}},
        "c": {"Year": "2020.0", "price": 10, "date": "1988-01-01", "ok": True, "zip": "01234"},
        "d": {"first seen": "a" * 300, "cluster": 3, "big": 2**60 + 1, "tags": None, "zip": 1234},
    }
    notes.add([{"id": id, "text": "text", **fields} for id, fields in metadata.items()])
    expected = {
        "year:2005": "b",
        "year:2020": "c",
        "year:>2005": "c",
        "year>=2005": "bc",
        "year:<2005": "a",
        "year:<=2005": "ab",
        "year:1999..2005": "ab",
        "year:2000..": "bc",
        "year:[* TO 2000]": "a",
        "price:<0": "a",
        "price:-3..3": "ab",
        "price:3": "b",
        "price:10.0": "c",
        "date:1987": "ab",
        "date:1987-03-31": "b",
        "date:>1987-03-01": "bc",
        "date:<=1987-03": "ab",
        "date:<1987-03-31": "a",
        "date:>=1987-03-31T12:00": "bc",
        "date:[1987-03-02 TO 1988]": "bc",
        'tags:"red sea"': "a",
        "tags:red": "",
        "tags:X": "a",
        "NOT tags:*": "bcd",
        "by.name:åsa": "b",
        "ok:true": "c",
        "zip:01234": "c",
        "zip:1234": "d",
        f'"first seen":{"a" * 300}': "d",
        f'"first seen":{"a" * 299}': "",
        '"cluster":3': "d",
        f"big:{2**60 + 1}": "d",
        f"big:{2**60}": "",
    }
    assert {query: found(notes, query) for query in expected} == expected


@pytest.mark.parametrize(
    ("query", "noted", "advice"),
    [
        ("coff* wheat", ["coff*"], "wildcards"),
        ('*ffee OR "co?fee beans" OR id:story*', ["*ffee", '"co?fee beans"', "id:story*"], "wild"),
        ("year: 2020", ["year:"], "filter"),
        ("rice year > 2020", ["year"], "filter"),
        ('crude oil: 5 "first seen" :2020', ["crude oil:", '"first seen"'], "filter"),
        ("is it rice? 2 * 3 at 10: wheat:", [], ""),
    ],
)
def test_the_syntax_of_other_engines_gets_a_note(news, query, noted, advice):
    terms = [term for term in news.search(query).terms if term.note]
    assert [term.text for term in terms] == noted
    assert all(advice in term.note for term in terms)


def test_a_filter_notes_an_unknown_field_and_values_that_it_cannot_compare(index):
    notes = index.collection("notes", ontology=None)
    notes.add([{"text": "a", "price": price, "n": 1} for price in ("80", "1234,5", "$9", None)])
    terms = notes.search("price:>5 OR prize:80 OR price:80 OR price:7 OR n:>5").terms
    assert (terms[0].count, terms[0].note[:19]) == (1, "In 2 of 3 documents")
    assert "No document has this field" in terms[1].note
    assert [term.note for term in terms[2:]] == [None] * 3


def test_coverage_names_what_is_unused_and_what_is_missing(craft):
    craft.remove("d")
    craft.add(["Cargo drones reached the harbour.", "A cargo drone, cargo drones. Drone, cargo."])
    report = craft.coverage()
    assert (report.documents, report.matched, report.share_matched) == (7, 5, 0.7143)
    assert (report.concepts, report.used, report.unused) == (11, 8, 3)
    assert [one.label for one in report.unused_examples] == ["tool"]
    assert [(one.label, one.count) for one in report.most_used[:2]] == [
        ("ferry", 2),
        ("helicopter", 2),
    ]
    words = {one.text: one.count for one in report.missing_words}
    assert words.items() >= {"harbour": 3, "cargo": 2}.items()
    assert not words.keys() & {"the", "ferry", "sank"}
    assert [(one.text, one.count) for one in report.missing_phrases] == [("cargo drones", 2)]
    assert len(craft.coverage(limit=1).missing_words) == 1


@pytest.mark.parametrize("ontology", [None, "commodities"])
def test_coverage_of_nothing(index, ontology):
    notes = index.collection("notes", ontology=ontology)
    assert (notes.coverage().documents, notes.coverage().missing_words) == (0, [])
    notes.add(["the", ""])
    assert (notes.coverage().matched, notes.coverage().missing_phrases) == (0, [])
