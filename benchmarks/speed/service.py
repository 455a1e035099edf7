"""Work over HTTP, against peers that run in the caller's own process."""

import json
import os
import re
import signal
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from servers import Client, Process
from speed.clock import Clock
from speed.inputs import REUTERS, WARM, records
from speed.library import Side

BATCH = 1_000
_PATIENCE = 15  # seconds for one of rdflib's queries, some of which take many minutes
NEWS = "/collections/news"
BRANCHES = "beverage.n.01", "vehicle.n.01", "metallic_element.n.01", "food.n.01", "country.n.02"
_PAGE = Path(__file__).parents[2] / "docs/rdf.md"
QUERIES = re.findall(r"```sparql\n(.*?)```", _PAGE.read_text(encoding="utf-8"), re.DOTALL)


def batches(corpus: str) -> list[bytes]:
    listed = records(corpus)
    return [json.dumps(listed[at : at + BATCH]).encode() for at in range(0, len(listed), BATCH)]


def post(api: Client, bodies: list[bytes], collection: str = NEWS) -> None:
    """Until a search answers."""
    for body in bodies:
        api.ok("POST", f"{collection}/documents", data=body, headers={"Prefer": "return=minimal"})
    api.ok("GET", f"{collection}/search?q=coffee")


@contextmanager
def warm_service() -> Iterator[Client]:
    with tempfile.TemporaryDirectory() as folder, Process("serve", "--data", folder) as server:
        post(server.client, batches(WARM), "/collections/warm")
        for ontology in ("places", "wordnet"):
            server.client.ok("PUT", "/collections/warm", json={"ontology": ontology})
            server.client.ok("GET", "/collections/warm/search?q=Africa")
        yield server.client


def posting(clock: Clock) -> None:
    bodies = batches(REUTERS)
    with warm_service() as api:
        for _ in clock.runs():
            with clock.timing():
                post(api, bodies)
            api.ok("DELETE", NEWS)


def swapping(before: str, after: str) -> Side:
    def side(clock: Clock) -> None:
        bodies = batches(REUTERS)
        with warm_service() as api:
            for _ in clock.runs():
                api.ok("PUT", NEWS, json={"ontology": before})
                post(api, bodies)
                with clock.timing():
                    api.ok("PUT", NEWS, json={"ontology": after})
                    api.ok("GET", f"{NEWS}/search?q=Africa")
                api.ok("DELETE", NEWS)

    return side


@contextmanager
def _fts5() -> Iterator[sqlite3.Connection]:
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(f"{folder}/db")) as db:
        db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE VIRTUAL TABLE documents USING fts5(id UNINDEXED, title, text)"
        )
        yield db


def _fill(database: sqlite3.Connection) -> None:
    listed = records(REUTERS)
    for at in range(0, len(listed), BATCH):
        with database:
            query = "INSERT INTO documents VALUES (:id, :title, :text)"
            database.executemany(query, listed[at : at + BATCH])


def fts5_load(clock: Clock) -> None:
    records(REUTERS)
    for _ in clock.runs():
        with _fts5() as database, clock.timing():
            _fill(database)


def searching(clock: Clock) -> None:
    with warm_service() as api:
        post(api, batches(REUTERS))
        for _ in clock.runs():
            with clock.timing():
                for branch in BRANCHES:
                    api.ok("GET", f"{NEWS}/search", params={"q": f"<urn:ontodex:wordnet:{branch}>"})


def fts5_search(clock: Clock) -> None:
    import ontodex

    wordnet, queries = ontodex.load_ontology("wordnet"), []
    labels = wordnet.concepts.labels
    for iri in (f"urn:ontodex:wordnet:{branch}" for branch in BRANCHES):
        below = {wordnet.number(one) for one in (iri, *wordnet.narrower(iri))}
        assert len(below) > 100
        words = {text for text, at in zip(labels.text, labels.concept, strict=True) if at in below}
        queries.append(" OR ".join(f'"{text}"' for text in sorted(words)))
    with _fts5() as database:
        _fill(database)
        ranked = "SELECT id FROM documents(?) ORDER BY rank LIMIT 10"
        for _ in clock.runs():
            with clock.timing():
                for query in queries:
                    database.execute(ranked, [query]).fetchall()


@contextmanager
def _clustered() -> Iterator[Client]:
    with warm_service() as api:
        post(api, batches(REUTERS))
        api.ok("POST", f"{NEWS}/clusterings", json={"k": 60})
        api.select("news", "SELECT ?d { ?d a odx:Document } LIMIT 1")
        yield api


def _ask(api: Client, query: str, **headers: Any) -> bytes:
    reply = api.post(f"{NEWS}/sparql", data={"query": query}, headers=headers)
    reply.raise_for_status()
    return bytes(reply.content)


def querying(clock: Clock) -> None:
    with _clustered() as api:
        for _ in clock.runs():
            with clock.timing():
                for query in QUERIES:
                    _ask(api, query)


def rdflib_querying(clock: Clock) -> None:
    import rdflib

    from ontodex.rdf.vocabulary import PREFIXES

    dataset, run = rdflib.Dataset(), "urn:ontodex:collections/news/clusterings/1"
    graphs = {dataset.default_graph: "?s ?p ?o", dataset.graph(run): "GRAPH ?g { ?s ?p ?o }"}
    os.environ.update(ONTODEX_SPARQL_RESULT_MB="2000", ONTODEX_SPARQL_SECONDS="300")  # to copy it
    with _clustered() as api:
        for graph, pattern in graphs.items():
            query = f"CONSTRUCT {{ ?s ?p ?o }} WHERE {{ {pattern} }}"
            graph.parse(data=_ask(api, query, Accept="text/turtle"), format="ox-turtle")
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    stopped = set()
    for _ in clock.runs():
        with clock.timing():
            for query in QUERIES:
                try:
                    signal.alarm(_PATIENCE)
                    list(dataset.query(query, initNs=PREFIXES))
                    signal.alarm(0)
                except KeyboardInterrupt:
                    stopped.add(query)
    clock.notes += [f"{len(stopped)} stopped at {_PATIENCE} s"] * bool(stopped)


_LOAD = "SQLite FTS5's load"
ROWS: dict[str, tuple[str, Side, str, Side, float]] = {
    "post": ("Post over HTTP, durable and searchable", posting, _LOAD, fts5_load, 1 / 1.5),
    "swap": (
        "Swap to `places`, until search answers",
        swapping("wordnet", "places"),
        _LOAD,
        fts5_load,
        1 / 0.75,
    ),
    "swap-back": (
        "Swap to WordNet, until search answers",
        swapping("places", "wordnet"),
        _LOAD,
        fts5_load,
        1 / 0.75,
    ),
    "search": ("Five concept searches over HTTP", searching, "FTS5, labels ORed", fts5_search, 2),
    "sparql": ("The ten SPARQL queries over HTTP", querying, "rdflib", rdflib_querying, 10),
}
