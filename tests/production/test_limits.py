"""Input past each limit, sent to one service that has little memory and little time."""

import gzip
import json
import os
import resource
import sys
import time
from functools import partial

import pytest

from ontodex.errors import LimitExceeded, TimedOut
from ontodex.workers.pool import Pool, Wording
from servers import Process, problem
from thesauri import stories, thesaurus

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It caps memory as Linux does.")

NEWS, CAP_BYTES, CAP_SECONDS = "/collections/news", 3 << 30, 60
DOCUMENTS, ONTOLOGY = ("POST", f"{NEWS}/documents"), ("PUT", "/ontologies/x")
RUN, QUERY = ("POST", f"{NEWS}/clusterings"), ("POST", f"{NEWS}/sparql")
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">{}</rdf:RDF>'
TRIPLES = "?a ?b ?c . ?d ?e ?f"


def laughs():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return f'<!DOCTYPE r [<!ENTITY e0 "ha">{levels}]>' + RDF.format("&e9;")


def packed(data, times):
    for _ in range(times):
        data = gzip.compress(data, 1)
    return data


CASES = {
    "body": (DOCUMENTS, lambda: iter([b" " * (21 << 20)]), "max_body_mb"),
    "document": (DOCUMENTS, lambda: json.dumps({"text": "a " * 5_000_001}), "10,000,000"),
    "id": (DOCUMENTS, lambda: json.dumps({"id": "a" * 1001, "text": ""}), "1,000"),
    "JSON nesting": (
        DOCUMENTS,
        lambda: '{"text": "", "a": ' + "[" * 10**5 + "]" * 10**5 + "}",
        "nested",
    ),
    "HTML nesting": (DOCUMENTS, lambda: "<html>" + "<div>" * 10**5, "5,000"),
    "unpacked size": (DOCUMENTS, lambda: gzip.compress(bytes(1 << 24)) * 1000, "MiB"),
    "archive nesting": (DOCUMENTS, lambda: packed(b"text", 20), "deep"),
    "entities": (ONTOLOGY, laughs, "entit"),
    "XML nesting": (ONTOLOGY, lambda: RDF.format("<rdf:a>" * 10**5 + "</rdf:a>" * 10**5), "nest"),
    "closure": (
        ONTOLOGY,
        lambda: thesaurus(" > ".join(f"c{n}" for n in range(40_000))).data,
        "deep|ancestor",
    ),
    "k": (RUN, lambda: '{"k": 5001}', "5000"),
    "lattice nodes": (RUN, lambda: '{"max_nodes": 100001}', "max_nodes"),
    "search nesting": (("GET", f"{NEWS}/search?q={'(' * 900}a{')' * 900}"), str, "nest|deep"),
    "SPARQL time": (
        QUERY,
        lambda: {"query": f"SELECT (COUNT(*) AS ?n) {{ {TRIPLES} . ?g ?h ?i }}"},
        "sparql_seconds",
    ),
    "SPARQL memory": (
        QUERY,
        lambda: {"query": f"SELECT * {{ {TRIPLES} }} ORDER BY ?f"},
        "sparql_memory_mb",
    ),
    "SPARQL rows": (QUERY, lambda: {"query": f"SELECT * {{ {TRIPLES} }}"}, "sparql_result_mb"),
    "SPARQL nesting": (QUERY, lambda: {"query": "ASK " + "{" * 10**5 + "}" * 10**5}, "nested"),
}


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    flags = "--max-body-mb 20 --sparql-seconds 2 --sparql-memory-mb 30 --sparql-result-mb 1"
    flags += f" --parse-seconds {CAP_SECONDS}"
    with Process("serve", "--data", tmp_path_factory.mktemp("data"), *flags.split()) as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
        server.client.ok("PUT", NEWS, json={"ontology": "places"})
        server.client.ok("POST", f"{NEWS}/documents", json=stories())
        yield server.client


@pytest.mark.parametrize("case", CASES)
def test_it_is_refused_with_the_limit_and_the_service_goes_on(capped, case):
    route, body, words = CASES[case]
    reply = capped.request(*route, data=body())
    assert reply.status_code in (400, 413, 422)
    detail = problem(reply, reply.status_code)
    assert any(word in detail for word in words.split("|")), detail
    assert capped.ok("GET", NEWS)["document_count"] == 90


def test_an_upload_past_its_memory_names_the_setting(tmp_path):
    with Process("serve", "--data", tmp_path, "--parse-memory-mb", "30") as server:
        server.client.ok("PUT", NEWS, json={"ontology": "places"})
        reply = server.client.request(
            *DOCUMENTS, files={"f": ("a.csv", "text\n" + "a b\n" * 10**6)}
        )
        assert "parse_memory_mb" in problem(reply, 422)
        assert server.client.ok(*DOCUMENTS, files={"f": ("a.csv", "text\nKenya")})["created"] == 1


def test_work_that_crashes_or_hangs_costs_one_call():
    pool = Pool(1, "os", Wording("It", "parse", "Less", "Less", "Damaged", "Busy"), 0.5, 1)
    with pytest.raises(LimitExceeded, match="status 11"):
        pool.run(partial(os._exit, 11))
    with pytest.raises(TimedOut, match="parse_seconds"):
        pool.run(partial(time.sleep, 60))
    assert pool.run(os.getppid) == os.getpid()
    pool.close()
