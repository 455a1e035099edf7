"""Every address here is a loopback mock that the test starts, and every file is the test's own."""

import os
import signal
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from pyoxigraph import Store

from ontodex.errors import Busy, InvalidInput, LimitExceeded, TimedOut
from rdf.newsroom import news, rows

PRODUCT = "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?n ?o }"
ENDLESS = f"SELECT (COUNT(*) AS ?count) {PRODUCT}"
SIZES = "SELECT ?size { ?cluster odx:size ?size }"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and RLIMIT_DATA")


@pytest.fixture(scope="module")
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.calls.append(self.path)
            self.send_error(404)

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def mock(server):
    server.calls = []
    return server


def test_oxigraph_by_itself_would_call_the_mock(mock):
    list(Store().query(f"SELECT * {{ SERVICE SILENT <{mock.url}> {{ ?s ?p ?o }} }}"))
    assert mock.calls


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "SELECT * { sErViCe SILENT <URL> { ?s ?p ?o } }",
        "SELECT * { # comment\r SERVICE <URL> { ?s ?p ?o } \n}",
        "SELECT * { BIND(<URL> AS ?service) SERVICE ?service { ?s ?p ?o } }",
        "PREFIX : <URL> PREFIX service: <URL> SELECT * { service:x { ?s ?p ?o } }",
        "ASK { ?s ?p ?o.SERVICESILENT<URL>{ ?s ?p ?o } }",
        "ASK { FILTER EXISTS { SERVICE <URL> { ?s ?p ?o } } }",
        r"ASK { \u0053ERVICE <URL> { ?s ?p ?o } }",
        "ASK { ſervice <URL> { ?s ?p ?o } }",
        "LOAD <URL>",
    ],
)
def test_no_query_opens_a_connection(shared, mock, query):
    with pytest.raises(InvalidInput):
        rows(*shared, query.replace("URL", mock.url))
    assert mock.calls == []


def test_from_reads_neither_network_nor_file(shared, mock, tmp_path):
    (tmp_path / "a.nt").write_text("<a:a> <a:a> <a:a> .")
    for source in (mock.url, (tmp_path / "a.nt").as_uri()):
        assert rows(*shared, f"SELECT ?s FROM <{source}> {{ ?s ?p ?o }}") == []
        assert rows(*shared, "SELECT ?s { ?s ?p ?o }", default_graphs=[source]) == []
    assert mock.calls == []


def test_the_word_service_works_everywhere_else(shared):
    query = """PREFIX service: <urn:x:service/>  # SERVICE
        SELECT ?service ?Service
        { VALUES (?service ?Service) { ("SERVICE {}" service:service) } }"""
    assert rows(*shared, query) == [("SERVICE {}", "urn:x:service/service")]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("PREFIX a: <a:> INSERT DATA { a:a a:a a:a }", "read-only"),
        ("# tidy\ndelete where { ?s ?p ?o }", "read-only"),
        ("DROP ALL", "read-only"),
        ("ASK { SERVICE ?unbound {} }", "SERVICE is not allowed"),
        ("SELECT * {\n?s ?p", "not valid SPARQL: error at 2:"),
        ("", "not valid SPARQL"),
        ("SELECT (<urn:x:f>(1) AS ?x) {}", "urn:x:f"),
        ("ASK { ?s ?p '\ud800' }", "cannot be answered"),
    ],
)
def test_a_refusal_names_its_cause(shared, query, message):
    with pytest.raises(InvalidInput, match=message):
        rows(*shared, query)


@pytest.mark.parametrize(
    ("limits", "query", "error", "message"),
    [
        ({"seconds": 0.7}, ENDLESS, TimedOut, "sparql_seconds"),
        ({"result_mb": 0.1}, f"SELECT * {PRODUCT}", LimitExceeded, "sparql_result_mb"),
        ({"result_mb": 0.001}, "CONSTRUCT WHERE { ?s a ?o }", LimitExceeded, "sparql_result_mb"),
        pytest.param(
            {"memory_mb": 32, "seconds": 10},
            f"SELECT * {PRODUCT} ORDER BY ?a",
            LimitExceeded,
            "sparql_memory_mb",
            marks=linux_only,
        ),
        ({}, f"ASK {{ FILTER {'(' * 50_000}1{')' * 50_000} }}", LimitExceeded, "nested"),
        ({}, "ASK {}" + " " * 10**6, LimitExceeded, "characters"),
    ],
    ids=["time", "table", "graph", "memory", "nesting", "length"],
)
def test_a_query_past_a_limit_is_an_error_and_costs_one_request(
    start, limits, query, error, message
):
    endpoint, view = start(**limits), news()
    with pytest.raises(error, match=message):
        endpoint.query(view, query)
    assert rows(endpoint, view, SIZES) == ["1", "2", "3"]


def test_with_no_worker_free_a_query_is_told_to_retry(start):
    with pytest.raises(Busy, match="sparql_workers"):
        start(workers=0, seconds=0.01).query(news(), "ASK {}")


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def state(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except OSError:
        return "Z"


@linux_only
def test_a_busy_worker_ends_with_its_parent_and_never_reruns_the_script(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(f"""
import pathlib
from ontodex.rdf.endpoint import Endpoint
from rdf.newsroom import news
endpoint, view = Endpoint(pathlib.Path({str(tmp_path)!r}), seconds=60), news()
endpoint.query(view, "DESCRIBE <urn:x:a>")  # The next query then has nothing to load.
print(open("/proc/thread-self/children").read(), flush=True)
endpoint.query(view, {ENDLESS!r})
""")
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, env=env) as parent:
        try:
            worker = int(parent.stdout.readline())
            wait_until(lambda: state(parent.pid) == "S" and state(worker) == "R")
        finally:
            parent.send_signal(signal.SIGKILL)
    wait_until(lambda: state(worker) == "Z")
