import threading

import pytest
import rdflib

from servers import problem, serving
from thesauri import stories

RUNS = "/collections/news/clusterings"
ASYNC = {"Prefer": "respond-async"}


def test_every_view_of_a_clustering_shows_the_same_clusters(news):
    run = news.ok("POST", RUNS, json={"k": 6})
    sizes = {one["label"]: one["size"] for one in run["clusters"]}
    assert sum(sizes.values()) == 90
    tree, places = news.ok("GET", f"{RUNS}/current/tree"), news.ok("GET", f"{RUNS}/current/map")
    assert {one["label"]: one["size"] for one in tree["nodes"][:6]} == sizes
    assert {one["label"]: one["size"] for one in places["clusters"]} == sizes
    lattice = news.ok("GET", f"{RUNS}/{run['id']}/lattice")
    assert [one["label"] for one in lattice["objects"]] == list(sizes)
    assert len(news.ok("GET", f"{RUNS}/current/lattice?cluster=0&cluster=2")["objects"]) == 2
    assert news.get(f"{RUNS}/current/lattice?format=cxt").text.startswith("B\n")
    members = news.ok("GET", f"{RUNS}/current/assignments?cluster=0")
    assert members["total"] == run["clusters"][0]["size"]
    query = "SELECT ?label ?size { ?c a odx:Cluster ; rdfs:label ?label ; odx:size ?size }"
    assert {label: int(size) for label, size in news.select("news", query)} == sizes
    assert news.ok("GET", f"{RUNS}/current/evaluation?field=commodity")["purity"] > 0.95


def test_a_clustering_is_cut_compared_published_and_deleted(news):
    first = news.ok("POST", RUNS, json={"k": 6})["id"]
    cut = news.ok("POST", f"{RUNS}/current/cut", json={"k": 3, "publish": False})
    split = news.ok("POST", f"{RUNS}/{cut['id']}/split", json={"cluster": 0, "publish": False})
    assert (len(cut["clusters"]), len(split["clusters"]), split["current"]) == (3, 4, False)
    assert len(news.ok("GET", f"{RUNS}/{first}/compare/{cut['id']}")["flows"]) == 6
    changed = news.ok("PATCH", f"{RUNS}/{cut['id']}", json={"publish": True, "labels": {0: "Big"}})
    assert (changed["current"], changed["clusters"][0]["label"]) == (True, "Big")
    assert news.delete(f"{RUNS}/{first}").status_code == 204
    assert [one["id"] for one in news.ok("GET", RUNS)["items"]] == [split["id"], cut["id"]]


def test_a_job_ends_with_what_the_call_would_have_answered(news):
    reply = news.post(RUNS, json={"k": 6}, headers=ASYNC)
    assert (reply.status_code, reply.headers["Location"]) == (
        202,
        f"/api/jobs/{reply.json()['id']}",
    )
    job = news.finished(reply.json())
    assert (job["status"], job["progress"]) == ("done", 1)
    assert job["result"] == news.ok("GET", f"{RUNS}/current")
    problem(news.delete(f"/jobs/{job['id']}"), 409)
    failed = news.finished(news.ok("POST", "/collections/none/clusterings", headers=ASYNC))
    assert (failed["status"], failed["error"]["kind"]) == ("failed", "NotFound")


def test_a_deleted_document_leaves_every_answer(news):
    job = news.finished(news.ok("POST", RUNS, json={"k": 6}, headers=ASYNC))
    gone = job["result"]["clusters"][0]["typical"][0]
    news.ok("POST", RUNS, json={"k": 4, "method": "agglomerative"})
    paths = [
        f"/jobs/{job['id']}",
        f"{RUNS}/{job['result']['id']}",
        f"{RUNS}/{job['result']['id']}/assignments",
        f"{RUNS}/current/tree?documents",
        "/collections/news/search?limit=100",
        "/collections/news/export",
        "/collections/news/export?format=turtle",
        "/collections/news/sparql?query=SELECT * { ?d dcterms:title ?title }",
    ]
    assert all(gone["title"] in news.get(path).text for path in paths)
    news.ok("DELETE", f"/collections/news/documents/{gone['id']}")
    for path in paths:
        reply = news.get(path)
        assert (reply.status_code, gone["title"] in reply.text) == (200, False), path


def test_the_turtle_export_has_what_the_endpoint_has(news):
    news.ok("POST", RUNS, json={"k": 6})
    graph = rdflib.Graph().parse(data=news.get("/collections/news/export?format=turtle").text)
    pattern = "?d odx:inCluster/rdfs:label ?c ; odx:mentions/skos:broader*/skos:prefLabel ?l"
    query = f"PREFIX odx: <urn:ontodex:> SELECT DISTINCT ?d ?c ?l {{ {pattern} }}"
    assert sorted(tuple(map(str, row)) for row in graph.query(query)) == news.select("news", query)
    texts = graph.objects(None, rdflib.URIRef("urn:ontodex:content"))
    assert sorted(map(str, texts)) == sorted(story["text"] for story in stories())


@pytest.mark.parametrize("setting", ["max_calls", "max_jobs"])
def test_overload_is_told_to_retry_while_short_calls_go_on(tmp_path, monkeypatch, setting):
    started, release = threading.Event(), threading.Event()

    def slow(*_):
        started.set()
        release.wait(30)

    monkeypatch.setattr("ontodex.index.collection.Collection.coverage", slow)
    headers = ASYNC if setting == "max_jobs" else {}
    with serving(tmp_path, **{setting: 1}) as api:
        call = {"path": "/collections/news/coverage", "headers": headers}
        first = threading.Thread(target=api.request, args=["GET"], kwargs=call)
        first.start()
        started.wait(30)
        refused = api.request("GET", **call)
        assert api.ok("GET", "/collections")["total"] == 0
        release.set()
        first.join()
    assert setting in problem(refused, 429)
    assert int(refused.headers["Retry-After"]) > 0


def test_a_word_that_only_a_deleted_document_had_describes_no_cluster(api):
    texts = (
        "Zorblax quarry",
        "Zorblax quarry stone",
        "Harbour ferry",
        "Harbour ferry crew",
        "Quarry",
    )
    api.ok("PUT", "/collections/news", json={"ontology": None})
    documents = [{"id": at, "text": text} for at, text in enumerate(texts)]
    api.ok("POST", "/collections/news/documents", json=documents)
    api.ok("POST", RUNS, json={"k": 3})
    api.ok("POST", RUNS, json={"k": 1})
    paths = [f"{RUNS}/1{view}" for view in ("", "/lattice")]
    paths.append("/collections/news/sparql?query=SELECT * { GRAPH ?g { ?s ?p ?o } }")
    api.ok("DELETE", "/collections/news/documents/0")
    assert all("Zorblax" in api.get(path).text for path in paths)
    api.ok("DELETE", "/collections/news/documents/1")
    paths += f"{RUNS}/2", f"{RUNS}/1/tree", "/collections/news/export?format=turtle"
    for path in paths:
        reply = api.get(path)
        assert (reply.status_code, "zorblax" in reply.text.lower()) == (200, False), path
    assert "quarry" in api.get(paths[0]).text.lower()


def test_deleting_a_collection_drops_its_own_jobs_alone(news):
    news.ok("PUT", "/collections/new", json={"ontology": "places"})
    news.ok("POST", "/collections/new/documents", json={"title": "Kenya", "text": "Nairobi"})
    kept, gone = (
        news.finished(news.ok("POST", f"/collections/{name}/clusterings", headers=ASYNC))
        for name in ("news", "new")
    )
    swap = news.ok("PUT", "/collections/new", json={"ontology": "vehicles"}, headers=ASYNC)
    failed = news.ok("POST", "/collections/new/clusterings", json={"keep": ["none"]}, headers=ASYNC)
    assert [news.finished(job)["status"] for job in (swap, failed)] == ["done", "failed"]
    news.ok("DELETE", "/collections/new")
    assert news.ok("GET", f"/jobs/{kept['id']}") == kept
    for job in (gone, swap, failed):
        problem(news.get(f"/jobs/{job['id']}"), 404)
