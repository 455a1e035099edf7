from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib
import SPARQLWrapper
from rdflib.plugins.stores.sparqlstore import SPARQLStore

from servers import Client, problem, serving
from thesauri import stories

PATH = "/collections/news/sparql"
COUNT = "SELECT (COUNT(*) AS ?n) { ?d a <urn:ontodex:Document> }"
DOCUMENTS = "CONSTRUCT WHERE { ?d a <urn:ontodex:Document> }"


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("GET", {"params": {"query": COUNT}}),
        ("POST", {"data": {"query": COUNT}}),
        ("POST", {"data": COUNT, "headers": {"Content-Type": "application/sparql-query"}}),
    ],
)
def test_each_form_of_the_protocol_sees_the_latest_write(news, method, options):
    for expected in ("90", "91"):
        assert news.ok(method, PATH, **options)["results"]["bindings"][0]["n"]["value"] == expected
        news.ok("POST", "/collections/news/documents", json={"text": "Tin"})


def test_the_protocol_refuses_what_it_should(news):
    assert "read-only" in problem(news.post(PATH, data={"update": "CLEAR ALL"}), 400)
    update = {"Content-Type": "application/sparql-update"}
    assert "read-only" in problem(news.post(PATH, data="CLEAR ALL", headers=update), 400)
    problem(news.get(PATH), 400)
    problem(news.get(PATH, params={"query": [COUNT, COUNT]}), 400)
    problem(news.get(PATH, params={"query": "SELECT"}), 400)
    problem(news.post(PATH, json={"query": COUNT}), 415)
    problem(news.get(PATH, params={"query": COUNT}, headers={"Accept": "image/png"}), 406)
    assert (
        news.get(PATH, params={"query": COUNT}, headers={"Accept": "text/csv"}).text
        == "n\r\n90\r\n"
    )


@pytest.mark.filterwarnings("ignore:ConjunctiveGraph")
@pytest.mark.parametrize("method", ["GET", "POST"])
def test_sparqlwrapper_needs_no_change(news, method):
    wrapper = SPARQLWrapper.SPARQLWrapper(f"{news.url}/api{PATH}")
    wrapper.setMethod(method)
    wrapper.setQuery(COUNT)
    assert wrapper.queryAndConvert().getElementsByTagName("literal")[0].firstChild.data == "90"
    wrapper.setQuery(DOCUMENTS)
    assert len(wrapper.queryAndConvert()) == 90
    wrapper.setReturnFormat(SPARQLWrapper.JSON)
    wrapper.setQuery("ASK { ?s ?p ?o }")
    assert wrapper.queryAndConvert()["boolean"] is True


def test_rdflibs_sparql_store_needs_no_change(news):
    store = SPARQLStore(f"{news.url}/api{PATH}")
    graph = rdflib.Graph(store, identifier=rdflib.graph.DATASET_DEFAULT_GRAPH_ID)
    assert [int(row.n) for row in graph.query(COUNT)] == [90]
    ids = sorted(map(str, graph.objects(None, rdflib.DCTERMS.identifier)))
    assert ids == [story["id"] for story in stories()]
    # A graph with no name of its own, as most examples make it.
    assert [int(row.n) for row in rdflib.Graph(store).query(COUNT)] == [90]


def test_many_first_queries_at_once_are_all_right(news):
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda _: Client(news.url).select("news", COUNT), range(16)))
    assert answers == [[("90",)]] * 16


def test_a_query_past_its_time_limit_is_an_error_and_the_next_one_works(tmp_path):
    with serving(tmp_path, sparql_seconds=0.5) as api:
        api.ok("PUT", "/collections/news", json={"ontology": "places"})
        query = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
        assert "sparql_seconds" in problem(api.get(PATH, params={"query": query}), 422)
        assert api.select("news", COUNT) == [("0",)]
