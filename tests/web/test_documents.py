import gzip
import json
from urllib.parse import quote

import pytest

from servers import problem
from thesauri import EX, thesaurus

DOCUMENTS = "/collections/news/documents"


def test_a_first_post_creates_the_collection_on_wordnet(api):
    first = api.post(DOCUMENTS, json={"id": 7, "text": "Coffee prices rose.", "year": 1987})
    assert (first.status_code, first.json()["ontology"]) == (201, "wordnet")
    [posted] = first.json()["documents"]
    assert (posted["id"], posted["subjects"][0]["label"], posted["cluster"]) == (
        "7",
        "coffee",
        None,
    )
    again = api.post(DOCUMENTS, json=[{"id": 7, "text": "Tea"}, {"text": "Cocoa"}])
    assert (again.status_code, again.json()["created"], again.json()["replaced"]) == (200, 1, 1)
    assert api.ok("GET", "/collections/news")["document_count"] == 2
    expanded = {
        one["label"]: one["distance"] for one in api.ok("GET", f"{DOCUMENTS}/7")["concepts"]
    }
    assert (expanded["tea"], expanded["beverage"]) == (0, 1)


@pytest.mark.parametrize(
    "options",
    [
        {"json": [{"id": "a", "text": "Rice"}]},
        {"data": '{"id": "a", "text": "Rice"}\n', "headers": {"Content-Type": "application/jsonl"}},
        {"data": "id;Text\na;Rice\n", "headers": {"Content-Type": "text/csv"}},
        {"data": gzip.compress(b'{"id": "a", "text": "Rice"}')},
        {
            "data": '{"id": "a", "text": "Rice"}',
            "headers": {"Content-Type": "application/x-www-form-urlencoded"},
        },
        {
            "files": {"file": ("t.csv", "key,x,y\na,Rice,Tin")},
            "data": {"text_field": "x"},
            "params": {"id_field": "key"},
        },
    ],
)
def test_each_way_to_send_a_document_gives_the_same(news, options):
    [posted] = news.ok("POST", DOCUMENTS, **options)["documents"]
    assert (posted["id"], posted["subjects"][0]["label"]) == ("a", "rice")


def test_uploaded_files_keep_their_relative_paths(news):
    files = [("file", (f"{year}/report.txt", "Wheat")) for year in (2023, 2024)]
    posted = news.ok("POST", DOCUMENTS, files=files)["documents"]
    assert [one["id"] for one in posted] == ["2023/report.txt", "2024/report.txt"]


@pytest.mark.parametrize("id", ["a/b", "/a//b/", "a#b?c", "two words", "café", "100%", "a\nb"])
def test_an_odd_id_is_stored_fetched_exported_and_deleted(news, id):
    news.ok("POST", DOCUMENTS, json={"id": id, "text": "Copper"})
    path = f"{DOCUMENTS}/{quote(id, safe='')}"
    assert news.ok("GET", path)["id"] == id
    assert json.loads(news.get("/collections/news/export").text.split("\n")[-2])["id"] == id
    assert news.delete(path).status_code == 204
    problem(news.get(path), 404)


def test_a_minimal_reply_has_no_documents(news):
    reply = news.ok("POST", DOCUMENTS, json={"text": "Tin"}, headers={"Prefer": "return=minimal"})
    assert reply["created"] == 1
    assert "documents" not in reply


def test_one_bad_line_stores_nothing_unless_it_is_skipped(news):
    options = {
        "data": '{"text": "Tin"}\n{"text": \n',
        "headers": {"Content-Type": "application/jsonl"},
    }
    assert "line 2" in problem(news.post(DOCUMENTS, **options), 400)
    assert news.ok("GET", "/collections/news")["document_count"] == 90
    reply = news.ok("POST", f"{DOCUMENTS}?skip_bad", **options)
    assert (reply["created"], len(reply["skipped"])) == (1, 1)


def test_lists_are_paged(news):
    page = news.ok("GET", DOCUMENTS, params={"offset": 88, "limit": 5})
    assert (page["total"], [one["id"] for one in page["items"]]) == (90, ["story-89", "story-90"])


@pytest.mark.parametrize(
    ("method", "path", "options", "status", "words"),
    [
        ("GET", "/nothing", {}, 404, "/api/docs"),
        ("POST", "/health", {}, 405, "no POST"),
        ("GET", "/collections/other", {}, 404, "No collection 'other'"),
        ("GET", f"{DOCUMENTS}?limit=-1", {}, 400, "limit"),
        ("POST", DOCUMENTS, {}, 400, "no file"),
        ("PUT", "/collections/news", {"data": "{"}, 400, "not valid JSON"),
        ("PUT", "/collections/news", {"json": [1]}, 400, "JSON object"),
        ("PUT", "/collections/news", {"json": {"ontology": "nope"}}, 404, "commodities"),
        ("PUT", "/ontologies/food?dryrun=true", {"data": "x"}, 400, "dry_run"),
        ("PUT", "/ontologies/food", {"data": "<html><body>Gone</body></html>"}, 400, "HTML"),
        ("DELETE", "/ontologies/commodities", {}, 409, "'news'"),
        ("POST", "/collections/news/clusterings", {"json": {"k": 10**6}}, 400, "'k'"),
        ("GET", "/collections/news/clusterings/current", {}, 404, "no current clustering"),
        ("GET", "/collections/news/search?q=(rice", {}, 400, "bracket"),
    ],
)
def test_errors_are_problem_documents(news, method, path, options, status, words):
    assert words in problem(news.request(method, path, **options), status)


def test_an_ontology_of_several_files_is_uploaded_browsed_and_used(api):
    parts = thesaurus("food > fruit"), thesaurus("fruit > apple = pippin")
    files = [("file", (f"{at}.ttl", part.data)) for at, part in enumerate(parts)]
    reply = api.put("/ontologies/food", files=files)
    assert (reply.status_code, reply.json()["concepts"], reply.json()["version"]) == (201, 3, 1)
    [child] = api.ok("GET", "/ontologies/food/concepts", params={"parent": f"{EX}fruit"})["items"]
    assert sorted(child["labels"]) == ["apple", "pippin"]
    found = api.ok("POST", "/ontologies/food/annotate", json={"text": "🍏 Two pippins"})
    assert [(one["start"], one["end"]) for one in found["matches"]] == [(6, 13)]
    assert [one["label"] for one in found["ancestors"]] == ["fruit", "food"]
    assert api.ok("GET", "/collections")["total"] == 0


def test_an_export_of_documents_posts_back_as_the_same_collection(news):
    news.ok("POST", DOCUMENTS, json={"id": "x", "text": "Tin", "metadata": {"title": 1, "n": [2]}})
    exported = news.get("/collections/news/export?format=documents").content
    news.ok("PUT", "/collections/copy", json={"ontology": "places"})
    news.ok("POST", "/collections/copy/documents", data=exported)
    assert news.get("/collections/copy/export?format=documents").content == exported


def test_a_fetched_document_is_edited_and_posted_back(news):
    fetched = news.ok("GET", f"{DOCUMENTS}/story-01")
    news.ok("POST", DOCUMENTS, json=fetched | {"title": "", "text": "Copper"})
    edited = news.ok("GET", f"{DOCUMENTS}/story-01")
    assert [one["label"] for one in edited["subjects"]] == ["copper"]
    assert edited["metadata"] == fetched["metadata"]


@pytest.mark.parametrize("body", ["stories.csv", "text=coffee+rose&id=1"])
def test_what_curl_sends_by_mistake_is_no_document(news, body):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert "--data-binary" in problem(news.post(DOCUMENTS, data=body, headers=form), 400)


def test_listed_corrections_can_be_made_in_another_collection(news):
    made = {"action": "reject", "document": "story-01", "concept": "coffee", "by": "Desk"}
    news.ok("POST", "/collections/news/corrections", json=made)
    news.ok("PUT", "/collections/copy", json={"ontology": "commodities"})
    news.ok("POST", "/collections/copy/documents", json={"id": "story-01", "text": "Coffee"})
    listed = news.ok("GET", "/collections/news/corrections")
    [copy] = news.ok("POST", "/collections/copy/corrections", json=listed)["corrections"]
    assert (copy["by"], news.found("copy", "coffee")) == ("Desk", [])
    misspelt = problem(news.post("/collections/copy/corrections", json=made | {"doc": 1}), 400)
    assert "'doc'" in misspelt
    assert "action, document, concept" in misspelt
