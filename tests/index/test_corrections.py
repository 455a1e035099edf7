import csv
import io

import pytest

import ontodex
from thesauri import EX, thesaurus

FOOD = "food > drink > coffee = java", "food > drink > tea", "food > grain > rice = paddy"


@pytest.fixture
def notes(index):
    index.ontologies.put("food", thesaurus(*FOOD))
    collection = index.collection("notes", ontology="food")
    texts = "Java is an island.", "Coffee, then tea.", "A mocha to go.", "Rice and paddy."
    collection.add([{"id": id, "text": text} for id, text in zip("abcd", texts, strict=True)])
    return collection


@pytest.fixture
def under(select):
    """The documents under a concept, once search, SPARQL and JSON have agreed on them."""

    def agreed(collection, name):
        iri = EX + name
        found = sorted(hit.id for hit in collection.search(f"<{iri}>", limit=100).hits)
        pattern = f"?d dcterms:identifier ?id ; odx:mentions/skos:broader* <{iri}>"
        assert [id for (id,) in select(collection, f"SELECT DISTINCT ?id {{ {pattern} }}")] == found
        listed = [collection.get(one.id) for one in collection.documents().items]
        assert [one.id for one in listed if iri in {c.concept for c in one.concepts}] == found
        return "".join(found)

    return agreed


def test_subjects_are_rejected_added_and_restored(notes, under):
    assert under(notes, "drink") == "ab"
    [rejected] = notes.correct(action="reject", document="a", concept="coffee")
    notes.correct(action="add", document="c", concept=f"{EX}coffee")
    assert under(notes, "drink") == "bc"
    [subject] = notes.get("c").subjects
    assert (subject.label, subject.score, subject.accepted) == ("coffee", 1, True)
    notes.undo(rejected.id)
    assert under(notes, "drink") == "abc"


def test_an_accepted_subject_comes_first_and_the_last_word_holds(notes):
    notes.correct(action="reject", document="b", concept="tea")
    notes.correct(action="accept", document="b", concept="tea")
    assert [(s.label, s.accepted) for s in notes.get("b").subjects] == [
        ("tea", True),
        ("coffee", False),
    ]
    assert notes.corrections().total == 1


def test_labels_are_suppressed_and_added_for_one_collection_alone(index, notes, under):
    other = index.collection("other", ontology="food")
    other.add({"id": "a", "text": "Java"})
    suppressed, _ = notes.correct(
        [
            {"action": "suppress", "label": "Java"},
            {"action": "synonym", "label": "mocha", "concept": "coffee"},
        ]
    )
    assert (under(notes, "coffee"), under(other, "coffee")) == ("bc", "a")
    assert [hit.id for hit in notes.search("mocha AND tea").hits] == ["b"]
    notes.undo(suppressed.id)
    assert under(notes, "coffee") == "abc"


def test_a_synonym_wins_over_a_lexicons_own_senses(index):
    notes = index.collection("notes")
    notes.add({"id": "a", "text": "The joe was cold."})
    coffee = "urn:ontodex:wordnet:coffee.n.01"
    notes.correct(action="synonym", label="joe", concept=coffee)
    assert notes.get("a").matches[0].concept == coffee


def test_corrections_outlast_swaps_new_text_and_a_replacement_that_is_later_forgotten(
    index, notes, under
):
    notes.correct(action="accept", document="d", concept="tea")
    notes.correct(action="synonym", label="island", concept="tea")
    notes.use("places")
    assert [one.active for one in notes.corrections().items] == [False, False]
    notes.use("food")
    notes.add({"id": "d", "text": "Other words."})
    assert under(notes, "tea") == "abd"
    renamed = thesaurus(FOOD[0], "food > drink > chai")
    retired = (
        f"<{EX}tea> a skos:Concept ; <http://www.w3.org/2002/07/owl#deprecated> true ;"
        f" <http://purl.org/dc/terms/isReplacedBy> <{EX}chai> ."
    )
    index.ontologies.put("food", type(renamed)("a.ttl", renamed.data + retired.encode()))
    assert under(notes, "chai") == "abd"
    index.ontologies.put("food", renamed)
    assert under(notes, "chai") == "ad"
    assert {one.stated_concept for one in notes.corrections().items} == {f"{EX}tea"}
    index.ontologies.rollback("food")
    index.ontologies.rollback("food")
    assert under(notes, "tea") == "abd"


@pytest.mark.parametrize(
    "value",
    [
        [f"{EX}tea", f"{EX}rice"],
        f"<{EX}tea> <{EX}rice>",
        f"{EX}tea; {EX}rice",
        f"{EX}tea,{EX}rice",
        f"{EX}tea||{EX}rice",
        [{"uri": f"{EX}tea"}, {"uri": f"{EX}rice"}, "coffee", "http://elsewhere.example/x"],
    ],
)
def test_subjects_that_arrive_with_a_document_are_accepted(notes, value):
    [posted] = notes.add({"id": "e", "text": "Nothing.", "subjects": value}).documents
    assert sorted(one.label for one in posted.subjects if one.accepted) == ["rice", "tea"]
    notes.correct(action="reject", document="e", concept="rice")
    [again] = notes.add({"id": "e", "text": "Nothing.", "subjects": value}).documents
    assert [one.label for one in again.subjects] == ["tea"]
    assert notes.add({"id": "e", "text": "Nothing."}).documents[0].subjects == []


def test_evaluation_scores_the_automatic_subjects_against_the_accepted(notes):
    assert notes.evaluate().f1 is None
    pairs = [("b", "tea"), ("c", "coffee"), ("d", "rice"), ("d", "grain")]
    notes.correct([{"action": "accept", "document": d, "concept": c} for d, c in pairs])
    notes.correct(action="reject", document="b", concept="coffee")
    scores = notes.evaluate()
    # b: 1 of 2 given and of 1 wanted. c: none given. d: 1 of 1 given and of 2 wanted.
    assert (scores.documents, scores.precision, scores.recall) == (3, 0.5, 0.5)
    assert scores.f1 == pytest.approx((2 / 3 + 0 + 2 / 3) / 3, abs=1e-4)


def test_a_correction_moves_its_document_now_and_in_a_rerun(news):
    labels = [one.label for one in news.cluster(6).clusters]
    story = news.get("story-01")
    news.correct(action="accept", document=story.id, concept=story.subjects[0].concept)
    assert news.clustering().info().drift.arrived == 0
    wrong = [{"action": "reject", "concept": one.concept} for one in story.subjects]
    right = [{"action": "accept", "concept": "copper"}]
    news.correct([{"document": story.id} | one for one in wrong + right])
    assert labels[news.get(story.id).cluster] == "copper"
    assert news.cluster(6).clusters[news.get(story.id).cluster].label == "copper"


def test_provenance_is_in_rdf_and_in_the_export(notes, select):
    notes.correct(action="reject", document="a", concept="coffee", by='=Desk "2"')
    notes.correct(action="suppress", label="paddy", by="Desk 1")
    pattern = "?c a odx:Correction ; odx:action ?a ; dcterms:creator ?by ; prov:generatedAtTime ?t"
    assert select(notes, f"SELECT ?a ?by {{ {pattern} }}") == [
        ("reject", '=Desk "2"'),
        ("suppress", "Desk 1"),
    ]
    rows = list(csv.DictReader(io.StringIO(b"".join(notes.export("corrections")).decode())))
    assert [row["by"] for row in rows] == ['\'=Desk "2"', "Desk 1"]
    notes.remove("a")
    assert select(notes, f"SELECT ?a {{ {pattern} }}") == [("suppress",)]


@pytest.mark.parametrize(
    ("bad", "error", "words"),
    [
        ({"action": "accept", "document": "z", "concept": "tea"}, ontodex.NotFound, "'z'"),
        ({"action": "accept", "document": "a", "concept": "cofee"}, ontodex.NotFound, "'coffee'"),
        ({"action": "accept", "document": "a"}, ontodex.InvalidInput, "'concept'"),
        ({"action": "suppress", "label": "teas"}, ontodex.NotFound, "one of: tea"),
    ],
)
def test_one_bad_correction_stops_its_batch(notes, bad, error, words):
    with pytest.raises(error, match=words):
        notes.correct([{"action": "suppress", "label": "java"}, bad])
    assert notes.corrections().total == 0
    assert notes.get("a").matches


def test_corrections_follow_a_concept_to_its_new_iri_and_a_preview_counts_the_stranded(
    index, notes, under
):
    notes.correct(action="accept", document="d", concept="tea")
    notes.correct(action="synonym", label="island", concept="tea")
    [impact] = index.ontologies.preview("food", thesaurus(FOOD[0])).collections
    assert impact.stranded == 2
    for spelling in ("Tea", "TEA"):
        version = thesaurus(FOOD[0], f"food > drink > {spelling}")
        assert index.ontologies.preview("food", version).collections[0].stranded == 0
        index.ontologies.put("food", version)
        assert {"a", "d"} <= set(under(notes, spelling))
