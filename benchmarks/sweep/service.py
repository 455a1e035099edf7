"""A data folder: its routes on a real server, and the calls that have no route.

A route only parses, calls the method that its row names, and renders. So one row times both.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import Any

from speed.service import NEWS, QUERIES

import ontodex
from servers import Client, Process, serving
from sweep.commands import command
from sweep.inputs import BRANCH, Input, K, Record
from sweep.sheet import Sheet

_CURRENT = f"{NEWS}/clusterings/current"
_REGIONS = "/ontologies/regions"
_POSTS = 31
_CONCEPT = f"<{BRANCH}>"
_SEARCHES = {
    "a concept": _CONCEPT,
    "a word": "bababa",
    "a phrase": '"of the"',
    "filters": "topic:vehicle.n.01 NOT cluster:0",
    "everything": "",
}
_MENTIONS = f"SELECT ?d {{ ?d odx:mentions <{BRANCH}> }} LIMIT 10"


def _ask(api: Client, method: str, path: str, body: object = None, **options: Any) -> Any:
    """JSON is parsed, and anything else is read and dropped."""
    with api.request(method, path, json=body, stream=True, **options) as reply:
        if not reply.ok:
            is_limit = reply.json()["type"].endswith(":LimitExceeded")
            raise (ontodex.LimitExceeded if is_limit else RuntimeError)(reply.text)
        if reply.headers.get("Content-Type") == "application/json":
            return reply.json()
        return sum(map(len, reply.iter_content(1 << 20)))


class _Routes:
    """Makes requests that are yet to be sent."""

    def __init__(self, api: Client) -> None:
        self.api = api

    def send(self, method: str, path: str, body: object = None, **options: Any) -> Callable:
        return partial(_ask, self.api, method, path, body, **options)

    def get(self, path: str, **parameters: object) -> Callable:
        return self.send("GET", path, params=parameters)

    def then_search(self, change: Callable[[], Any], q: str = "Africa") -> Callable:
        """A change leaves the postings to the background, or to the next search."""
        return lambda: (change(), self.get(f"{NEWS}/search", q=q)())[0]


def sweep(sheet: Sheet, given: Input, scratch: Path) -> None:
    folder, first = scratch / "data", next(given.records())["id"]
    with serving(folder) as api:
        routes, news = _Routes(api), api.index.collection("news")
        routes.send("PUT", _REGIONS, data=_places())()
        post = "post", given.file, "-c", "news", "--ontology", "regions", "--url", api.url
        sheet.once("`ontodex post`, then search", routes.then_search(command(*post)))
        _versions(sheet, routes, given.arrivals[0])
        swap = routes.send("PUT", NEWS, {"ontology": "wordnet"})
        sheet.once("PUT collection (`use`), then search", routes.then_search(swap))
        run = routes.send("POST", f"{NEWS}/clusterings", {"k": K})
        sheet.once("POST clusterings (`cluster`)", run)
        sheet.once("GET sparql, on clusters", routes.get(f"{NEWS}/sparql", query=QUERIES[1]))
        _reads(sheet, routes, first)
        _exports(sheet, routes, news)
        _writes(sheet, routes, iter(given.arrivals), first)
        _runs(sheet, routes)
        if (model := scratch / "results" / "model.zip").exists():  # `commands` wrote it
            load = routes.send("POST", f"{NEWS}/models", data=model.read_bytes())
            sheet.once("POST models (`load_model`)", load)
        swap = routes.send("PUT", NEWS, {"ontology": "places"})
        sheet.extra("PUT collection, with a rerun, then search", routes.then_search(swap))
    _folder(sheet, folder, scratch / "backup")


def _places() -> bytes:
    return (files("ontodex_ontologies") / "places" / "places.ttl").read_bytes()


def _versions(sheet: Sheet, routes: _Routes, one: Record) -> None:
    """Before there is a clustering, since rerunning it would hide the cost of all else."""
    send, get, searched = routes.send, routes.get, routes.then_search
    new = _places() + b':Africa skos:altLabel "bababa"@en .'
    preview = send("PUT", f"{_REGIONS}?dry_run=true", data=new)
    sheet.extra("PUT ontology, dry run (`preview`)", preview)
    sheet.once("PUT ontology (`put`), then search", searched(send("PUT", _REGIONS, data=new)))
    sheet.repeated("GET versions/compare (`compare`)", get(f"{_REGIONS}/versions/1/compare/2"))
    sheet.extra("POST rollback, then search", searched(send("POST", f"{_REGIONS}/rollback")))
    synonym = {"action": "synonym", "label": "bababe", "concept": "Africa"}
    correct = send("POST", f"{NEWS}/corrections", synonym)
    if made := sheet.extra("POST a synonym (`correct`), then search", searched(correct)):
        send("DELETE", f"{NEWS}/corrections/{made['corrections'][0]['id']}")()
    sheet.repeated("GET ontologies (`entries`)", get("/ontologies"))
    sheet.repeated("GET ontology concepts", get("/ontologies/wordnet/concepts", q="cof"))
    annotate = send("POST", "/ontologies/wordnet/annotate", {"text": one["text"]})
    sheet.repeated("POST annotate, one", annotate)


def _reads(sheet: Sheet, routes: _Routes, id: str) -> None:
    get = routes.get
    last = get(NEWS)()["document_count"] - 100
    reads = {
        "GET collections (`collections`, `info`)": get("/collections"),
        "GET documents, last page (`documents`)": get(f"{NEWS}/documents", offset=last),
        "GET document (`get`)": get(f"{NEWS}/documents/{id}"),
        **{f"GET search, {what}": get(f"{NEWS}/search", q=q) for what, q in _SEARCHES.items()},
        "GET concepts (`concepts`, `concept_counts`)": get(f"{NEWS}/concepts", roots=True),
        "GET coverage": get(f"{NEWS}/coverage"),
        "GET clusterings": get(f"{NEWS}/clusterings"),
        "GET clustering (`info`)": get(_CURRENT),
        "GET lattice (`lattice_of`)": get(f"{_CURRENT}/lattice"),
        "GET tree": get(f"{_CURRENT}/tree"),
        "GET map": get(f"{_CURRENT}/map"),
        "GET assignments, last page": get(f"{_CURRENT}/assignments", offset=last),
        "GET clustering evaluation (`evaluate`)": get(f"{_CURRENT}/evaluation", field="topic"),
    }
    for call, read in reads.items():
        sheet.repeated(call, read)


def _exports(sheet: Sheet, routes: _Routes, news: Any) -> None:
    export = partial(routes.get, f"{NEWS}/export")
    sheet.once("GET export, `documents`", export(format="documents"))
    sheet.once("GET export, `jsonl`", export(format="jsonl"))
    sheet.extra("GET export, `turtle`", export(format="turtle"))
    sheet.repeated("Stored `to_frame`", news.clustering().to_frame)
    sheet.repeated("Stored `to_html`", news.clustering().to_html)


def _writes(sheet: Sheet, routes: _Routes, arrivals: Iterator[Record], id: str) -> None:
    send, get = routes.send, routes.get
    posted = []

    def post() -> None:
        posted.extend(send("POST", f"{NEWS}/documents", next(arrivals))()["documents"])

    info = get(_CURRENT)
    sheet.repeated("POST one document (`add`)", post, _POSTS)
    sheet.repeated("POST one, then that concept search", routes.then_search(post, _CONCEPT), _POSTS)
    sheet.repeated("POST one, then GET clustering", lambda: (post(), info()), _POSTS)
    query, after = get(f"{NEWS}/sparql", query=_MENTIONS), "POST one, then that sparql"
    if sheet.extra("GET sparql, first on documents", query):
        sheet.repeated(after, lambda: (post(), query()), _POSTS)
    sheet.once("POST 50 documents", send("POST", f"{NEWS}/documents", list(islice(arrivals, 50))))

    def delete() -> None:
        send("DELETE", f"{NEWS}/documents/{posted.pop()['id']}")()

    sheet.repeated("DELETE document (`remove`), then search", routes.then_search(delete))
    accept = {"action": "accept", "document": id, "concept": BRANCH}
    made = sheet.repeated("POST a subject (`correct`)", send("POST", f"{NEWS}/corrections", accept))
    sheet.repeated("GET export, `corrections`", get(f"{NEWS}/export", format="corrections"))
    sheet.repeated("GET corrections", get(f"{NEWS}/corrections"))
    sheet.repeated("GET subject evaluation (`evaluate`)", get(f"{NEWS}/evaluation"))
    undo = send("DELETE", f"{NEWS}/corrections/{made['corrections'][0]['id']}")
    sheet.once("DELETE correction (`undo`)", undo)
    sheet.once("DELETE a clustered document", send("DELETE", f"{NEWS}/documents/{id}"))
    sheet.repeated("PATCH clustering (`update`)", send("PATCH", _CURRENT, {"labels": {0: "One"}}))


def _runs(sheet: Sheet, routes: _Routes) -> None:
    send, first = routes.send, routes.get(_CURRENT)()["id"]
    sheet.extra("POST split", send("POST", f"{_CURRENT}/split", {"cluster": 0}))
    sheet.once("POST cut", send("POST", f"{_CURRENT}/cut", {"k": K // 2}))
    sheet.once("GET compare", routes.get(f"{_CURRENT}/compare/{first}"))
    sheet.once("DELETE clustering", send("DELETE", f"{NEWS}/clusterings/{first}"))
    some = {"k": 2, "method": "agglomerative", "query": "topic:bird.n.01"}
    made = sheet.once("POST clusterings, of a search", send("POST", f"{NEWS}/clusterings", some))
    tree = routes.get(f"{NEWS}/clusterings/{made['id']}/tree", documents=True)
    sheet.repeated("GET tree, down to those documents", tree)
    start = send("POST", f"{NEWS}/clusterings", {"k": K}, headers={"Prefer": "respond-async"})
    job = f"/jobs/{sheet.once('POST clusterings, as a job', start)['id']}"
    sheet.repeated("GET job, while it runs", routes.get(job))
    sheet.once("DELETE job, until it ends", lambda: _cancel(routes, job))


def _cancel(routes: _Routes, job: str) -> None:
    routes.api.request("DELETE", job)  # A small job may have ended already.
    while routes.get(job)()["status"] in ("queued", "running"):
        time.sleep(0.01)


def _folder(sheet: Sheet, folder: Path, backup: Path) -> None:
    def restart() -> Process:
        server = Process("serve", "--data", folder)
        server.client.get(f"{NEWS}/search?q=beverage")
        return server

    sheet.once("`ontodex backup`", command("backup", backup, "--data", folder))
    with sheet.once("`ontodex serve` (`open`), then search", restart) as server:
        sheet.once("DELETE collection", _Routes(server.client).send("DELETE", NEWS))
    sheet.once("`ontodex restore`", command("restore", backup, "--data", folder, "--replace"))
