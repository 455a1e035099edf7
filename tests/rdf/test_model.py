import json
import re
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse
from rdflib import DCTERMS, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef

from ontodex.errors import InvalidInput
from ontodex.rdf.records import CorrectionRecord, DocumentRecord
from ontodex.rdf.turtle import content, to_turtle
from ontodex.rdf.vocabulary import TURTLE_HEADER, Odx, expand
from rdf.newsroom import ROOT, clustering, iri, story

ODX = Namespace("urn:ontodex:")
META = Namespace("urn:ontodex:meta:")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")
DOCUMENT = URIRef(f"{ROOT}documents/1")


def graph(*records, **options):
    return Graph().parse(data=to_turtle(records, collection="news", **options), format="turtle")


def test_a_document_has_its_mentions_subjects_and_scores():
    found = graph(story("1", "coffee", "oil", "wheat", title="Frost"), labels={iri("oil"): "oil"})
    assert found.value(DOCUMENT, RDF.type) == ODX.Document
    assert found.value(DOCUMENT, DCTERMS.title) == Literal("Frost")
    assert len(set(found.objects(DOCUMENT, ODX.mentions))) == 3
    scores = {
        str(found.value(weight, ODX["term"])): found.value(weight, ODX.value).toPython()
        for weight in found.objects(DOCUMENT, ODX.weight)
    }
    assert scores == {iri("coffee"): 1.0, iri("oil"): 0.5}
    assert set(map(str, found.objects(DOCUMENT, DCTERMS.subject))) == scores.keys()
    assert found.value(URIRef(iri("oil")), SKOS.prefLabel) == Literal("oil", lang="en")


def test_a_clustering_has_its_clusters_tree_lattice_and_ancestors():
    found = graph(
        story("1"), story("2"), clustering=clustering("7"), memberships=[("1", 2), ("2", -1)]
    )
    run = Namespace(f"{ROOT}clusterings/7/")
    assert list(found[: ODX.inCluster]) == [(DOCUMENT, run["clusters/2"])]
    assert found.value(run["clusters/2"], RDFS.label) == Literal("oil, barrel")
    labels = found.objects(run["clusters/2"], ODX.describedBy / SKOS.prefLabel)
    assert set(map(str, labels)) == {"oil", "barrel"}
    assert set(found[: ODX.parent]) == {
        (run["clusters/0"], run["tree/3"]),
        (run["clusters/1"], run["tree/3"]),
        (run["tree/3"], run["tree/4"]),
        (run["clusters/2"], run["tree/4"]),
    }
    assert found.value(run["lattice/3"], ODX.below) == run["lattice/1"]
    assert found.value(URIRef(iri("coffee")), SKOS.broader) == URIRef(iri("beverage"))


def test_the_vocabulary_is_what_is_written_and_what_is_documented():
    made = CorrectionRecord(
        "synonym", iri("oil"), "crude", "person", "Desk", "2024-01-01T00:00:00Z"
    )
    corrected = replace(story("1", "oil"), corrections=[made])
    found = graph(corrected, clustering=clustering("1"), memberships=[("1", 0)])
    found.parse(data=TURTLE_HEADER + content(DOCUMENT, "Oil"), format="turtle")
    written = {str(node) for triple in found for node in triple}
    assert {node for node in written if re.fullmatch(r"urn:ontodex:\w+", node)} == set(
        map(expand, Odx)
    )
    page = (Path(__file__).parents[2] / "docs/rdf.md").read_text()
    assert [name for name in Odx if f"{name}`" not in page and f"{name} " not in page] == []


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("007", [Literal("007")]),
        ("2024-02-29", [Literal(date(2024, 2, 29))]),
        ("2023-02-29", [Literal("2023-02-29")]),
        ("2024-02-29T10:00:00Z", [Literal("2024-02-29T10:00:00Z", datatype=XSD.dateTime)]),
        (True, [Literal(True)]),
        (-(10**30), [Literal(-(10**30))]),
        (1e-9, [Literal(1e-9)]),
        (float("inf"), [Literal("INF", datatype=XSD.double)]),
        (None, []),
        (["a", 2, None], [Literal("a"), Literal(2)]),
        ([[1, 2]], [Literal("[1, 2]", datatype=RDF.JSON)]),
    ],
)
def test_metadata_becomes_typed_literals(value, expected):
    assert set(graph(story("1", x=value)).objects(DOCUMENT, META.x)) == set(expected)


def test_nested_metadata_becomes_blank_nodes_until_it_is_too_deep():
    value = "end"
    for _ in range(100):
        value = {"in": value}
    found, node, levels = graph(story("1", **value)), DOCUMENT, 0
    while not isinstance(node, Literal):
        node, levels = found.value(node, META["in"]), levels + 1
    assert json.dumps(json.loads(node)).count('"in"') + levels == 100


@given(st.lists(st.text(), min_size=1, max_size=4, unique=True), st.text(min_size=1))
def test_any_id_title_key_and_value_survive(ids, text):
    records = [DocumentRecord(id, text, {id: f"{text}."}, [], []) for id in ids]
    triples = list(parse(to_turtle(records), RdfFormat.TURTLE))
    assert len(triples) == 4 * len(ids)
    assert len({triple.subject for triple in triples}) == len(ids)
    assert len({triple.predicate for triple in triples}) == 3 + len(ids)
    values = {triple.object.value for triple in triples}
    assert values == {*ids, text, f"{text}.", str(ODX.Document)}


@pytest.mark.parametrize(
    ("own", "honoured"),
    [
        ("https://example.org/é?a=1#b", True),
        ("not an iri", False),
        ("https://example.org/> <a:b> <a:c", False),
        (f"{ROOT}clusterings/1/clusters/0", False),
        (5, False),
    ],
)
def test_an_iri_field_names_the_document_or_stays_metadata(own, honoured):
    found = graph(story("1", iri=own))
    assert list(found.subjects(RDF.type)) == [URIRef(own) if honoured else DOCUMENT]
    assert list(found.objects(None, META.iri)) == ([] if honoured else [Literal(own)])


def test_iris_sit_under_the_chosen_base():
    found = graph(story("a/b"), base="https://example.org/api")
    assert set(found.subjects()) == {
        URIRef("https://example.org/api/collections/news/documents/a%2Fb")
    }
    with pytest.raises(InvalidInput, match="not an absolute IRI"):
        graph(base="example.org")
