"""Answers are compared with rdflib's own engine and parsers."""

import io
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from rdflib import Dataset, Graph, Literal, URIRef
from rdflib.compare import isomorphic
from rdflib.query import Result

from ontodex.errors import InvalidInput
from ontodex.rdf.formats import GRAPH_FORMATS, NotAcceptable
from ontodex.rdf.scope import needs_documents
from ontodex.rdf.turtle import to_turtle
from ontodex.rdf.vocabulary import PREFIXES
from rdf.newsroom import ROOT, SOURCE, View, clustering, news, rows, story

PAGE = Path(__file__).parents[2] / "docs/rdf.md"
DOCUMENTED = re.findall(r"```sparql\n(.*?)```", PAGE.read_text(), re.DOTALL)
RUN = f"{ROOT}clusterings/1"
# rdflib warns of its own use of its Dataset.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")


@pytest.fixture(scope="module")
def oracle():
    view, dataset = news(), Dataset()
    documents = [record for _, record in view.changes(0)]
    turtle = to_turtle(documents, view.runs["1"], view.memberships("1", 0), collection="news")
    dataset.default_graph.parse(data=turtle + SOURCE, format="turtle")
    run = to_turtle([], view.runs["1"], collection="news")
    dataset.graph(URIRef(RUN)).parse(data=run, format="turtle")
    return dataset


def values(result):
    return [[node.toPython() for node in row] for row in result]


def by_value(graph):
    """The engines spell the same number differently."""
    same = Graph()
    for s, p, o in graph:
        same.add((s, p, Literal(o.toPython()) if isinstance(o, Literal) and o.datatype else o))
    return same


def test_the_page_has_ten_queries_of_all_four_forms():
    assert len(DOCUMENTED) == 10
    assert {query.split()[0] for query in DOCUMENTED} == {"SELECT", "ASK", "CONSTRUCT", "DESCRIBE"}


@pytest.mark.parametrize("query", DOCUMENTED, ids=range(1, len(DOCUMENTED) + 1))
def test_documented_queries_agree_with_rdflib(shared, oracle, query):
    endpoint, view = shared
    body, expected = endpoint.query(view, query).body, oracle.query(query, initNs=PREFIXES)
    assert expected
    if expected.graph is not None:
        assert isomorphic(by_value(Graph().parse(data=body)), by_value(expected.graph))
    elif expected.type == "ASK":
        assert Result.parse(io.BytesIO(body), format="json").askAnswer is True
    else:
        assert values(Result.parse(io.BytesIO(body), format="json")) == values(expected)


def test_many_first_queries_at_once_are_all_correct(start):
    endpoint, view = start(workers=2), news()
    cases = [("SELECT ?s { ?c odx:size ?s }", 3), ("SELECT ?d { ?d odx:inCluster ?c }", 6)] * 12
    with ThreadPoolExecutor(len(cases)) as pool:
        counts = list(pool.map(lambda case: len(rows(endpoint, view, case[0])), cases))
    assert counts == [count for _, count in cases]
    assert view.reads == ["ontology", 0]


@pytest.mark.parametrize(
    ("accept", "expected", "parser"),
    [
        (None, "application/sparql-results+json", "json"),
        ("text/html,*/*;q=0.8", "application/sparql-results+json", "json"),
        ("text/turtle", "application/sparql-results+json", "json"),
        ("application/json; charset=utf-8", "application/json", "json"),
        ("text/csv;q=0.5, application/sparql-results+xml", "application/sparql-results+xml", "xml"),
        ("text/csv", "text/csv", "csv"),
        ("text/tab-separated-values", "text/tab-separated-values", "tsv"),
    ],
)
def test_tables_come_in_the_accepted_format(shared, accept, expected, parser):
    endpoint, view = shared
    answer = endpoint.query(view, r'SELECT ("é, \"<&\r\n\t" AS ?x) {}', accept=accept)
    assert answer.media_type == expected
    assert values(Result.parse(io.BytesIO(answer.body), format=parser)) == [['é, "<&\r\n\t']]


def test_an_unknown_format_is_refused_with_the_known_ones(shared):
    endpoint, view = shared
    with pytest.raises(NotAcceptable, match="text/csv"):
        endpoint.query(view, "ASK {}", accept="image/png")


def test_a_control_character_is_refused_in_xml_only(shared):
    query = r'SELECT ("a\u0003" AS ?x) {}'
    assert rows(*shared, query) == ["a\x03"]
    with pytest.raises(NotAcceptable, match="control character"):
        shared[0].query(shared[1], query, accept="application/xml")


def test_graphs_with_odd_characters_in_iris_parse_back(start):
    keys = {"Price (USD)": 1, "2020": "a\r\nb", "größe": {"a.": True}, "": "<&>", "~": " x "}
    records = [story(id, "oil", **keys) for id in ("a b/c.", "..", "<é>#?%", "-~'\"\\")]
    records.append(story("own", iri="https://example.org/a(b),c;d='é'&e."))
    source = "<urn:x:a> a <https://example.org/class/123> ."
    endpoint, view = start(), View(source=source, concepts=None).post(*records)
    expected = by_value(Graph().parse(data=to_turtle(records, collection="news") + source))
    for media_type, form in GRAPH_FORMATS.items():
        answer = endpoint.query(view, "CONSTRUCT WHERE { ?s ?p ?o }", accept=media_type)
        assert answer.media_type == media_type
        found = Graph().parse(data=answer.body, format=form.media_type)
        assert isomorphic(by_value(found), expected), media_type


def test_the_protocols_dataset_replaces_the_querys(start):
    endpoint, view = start(), news().cluster(clustering("2"), [1])
    other, members = f"{ROOT}clusterings/2", "{ ?d odx:inCluster ?c }"
    assert len(rows(endpoint, view, f"SELECT ?d {members}")) == 1
    assert len(rows(endpoint, view, f"SELECT ?d FROM <{RUN}> {members}")) == 6
    assert (
        len(rows(endpoint, view, f"SELECT ?d FROM <{RUN}> {members}", default_graphs=[other])) == 1
    )
    assert rows(endpoint, view, f"SELECT ?d {members}", named_graphs=[RUN]) == []
    graphs = "SELECT ?g { GRAPH ?g { ?g a odx:Clustering } }"
    assert rows(endpoint, view, graphs) == [RUN, other]
    assert rows(endpoint, view, graphs, named_graphs=[RUN]) == [RUN]
    with pytest.raises(InvalidInput, match="absolute IRI"):
        endpoint.query(view, graphs, named_graphs=["1"])


WITHOUT_DOCUMENTS = [
    *DOCUMENTED[:4],
    "SELECT ?t ?v { ?c a odx:Cluster ; odx:weight [ odx:term ?t ; odx:value ?v ] }",
    "PREFIX o: <urn:ontodex:> SELECT ?p { ?c a o:Cluster; ?p ?o. } # odx:mentions",
    "SELECT ?c { ?c odx:describedBy/skos:broader*/skos:prefLabel 'beverage'@en }",
    "SELECT ?c { ?c odx:size ?n OPTIONAL { ?c odx:similarTo ?o } FILTER (?n > 1) VALUES ?n {2 3} }",
]
WITH_DOCUMENTS = [
    "SELECT ?s { ?s ?p ?o }",
    "SELECT ?t { [] a ?t }",
    "SELECT ?d { ?d a <urn:ontodex:Document> }",
    "SELECT ?v { ?w odx:value ?v }",
    "SELECT ?d { ?d meta:place 'peru' }",
    "SELECT ?x { ?x skos:broader* ?x }",
    "SELECT ?x { ?x (skos:broader|skos:related*) ?x }",
    "SELECT ?x { ?x skos:broader? ?y . ?y skos:related* ?z }",
    "SELECT ?x { ?x !skos:broader ?y }",
    "SELECT ?d { ?c a odx:Cluster . ?d ?p ?c }",
    "SELECT ?d { ?c a odx:Cluster ; ^odx:inCluster ?d }",
    "SELECT ?v { { ?c a odx:Cluster } UNION { ?c odx:weight/odx:value ?v } FILTER BOUND(?v) }",
    "SELECT ?c { ?c odx:weight ?w OPTIONAL { ?c a odx:Cluster } }",
    "SELECT ?c { ?c odx:size 1 FILTER EXISTS { ?d odx:inCluster ?c } }",
    "SELECT (EXISTS { ?d odx:mentions ?c } AS ?any) {}",
    "SELECT ?c { ?c odx:size ?n } GROUP BY ?c HAVING (EXISTS { ?d odx:inCluster ?c })",
    "SELECT ?d { # comment\r ?d odx:mentions ?c \n}",
    "PREFIX skos: <urn:ontodex:ment> SELECT ?d { ?d skos:ions ?c }",
    r"SELECT ?d { ?d <urn:ontodex:\u006Dentions> ?c }",
    "PREFIXskos:<urn:ontodex:ment> SELECT ?d { ?d skos:ions ?c }",
    "BASE <http://purl.org/dc/terms/> SELECT ?t { ?d <title> ?t }",
    "SELECT ?g { GRAPH ?g { ?d odx:inCluster ?c } }",
]


def test_queries_on_clusters_do_not_wait_for_documents(start, shared):
    endpoint, view = start(), news()
    for query in WITHOUT_DOCUMENTS:
        assert rows(endpoint, view, query) == rows(*shared, f"BASE <urn:x:> {query}") != [], query
    assert view.reads == ["ontology"]


@pytest.mark.parametrize("query", [*WITH_DOCUMENTS, "DESCRIBE <urn:x:a>", ""])
def test_queries_that_can_see_a_document_wait_for_them(query):
    assert needs_documents(query)
