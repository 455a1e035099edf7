import socket
import stat
import string

import pytest
import requests

from ontodex.web.app import ROUTES
from servers import problem, serving
from thesauri import thesaurus

WRITE, READ = "write-token", "read-token"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_it_listens_on_loopback_by_default(api):
    assert api.url.startswith("http://127.0.0.1:")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:8000"},
        {"Host": "localhost.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_page_can_neither_read_nor_write(api, headers):
    problem(api.get("/collections", headers=headers), 403)
    problem(api.put("/collections/c", json={"ontology": "places"}, headers=headers), 403)
    assert api.ok("GET", "/collections")["total"] == 0


@pytest.mark.parametrize("host", ["localhost:8000", "[::1]:8000", "LOCALHOST"])
def test_its_own_pages_are_let_in(api, host):
    reply = api.get("/collections", headers={"Host": host, "Origin": f"http://{host}"})
    assert reply.ok
    assert "Access-Control-Allow-Origin" not in reply.headers


@pytest.mark.parametrize(
    "header", ["Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP"]
)
def test_a_forwarded_request_needs_the_token_that_was_made(api, header):
    problem(api.get("/collections", headers={header: "for=x"}), 401)
    path = api.index.folder / "token"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert api.get("/collections", headers={header: "for=x"} | bearer(path.read_text().strip())).ok


@pytest.mark.parametrize(
    "settings", [{"public_url": "https://example.org/odx"}, {"prefix": "odx"}, {"read_token": READ}]
)
def test_a_public_service_needs_a_token_even_on_loopback(tmp_path, settings):
    with serving(tmp_path, **settings) as api:
        reply = api.get("/collections")
        assert "token" in problem(reply, 401)
        assert reply.headers["WWW-Authenticate"].startswith("Bearer")
        assert api.get("/health").ok
        assert api.get("/collections", headers=bearer((tmp_path / "token").read_text().strip())).ok


def test_every_route_checks_its_token(tmp_path):
    reads = {"annotate", "post_sparql"}
    with serving(tmp_path, token=WRITE, read_token=READ) as api:
        for route in ROUTES:
            path, name = route.path.replace("{", "").replace("}", ""), route.view.__name__
            path = "/".join("1" if route.hints.get(p) is int else p for p in path.split("/"))
            statuses = [
                api.request(route.method, path, headers=headers).status_code
                for headers in ({}, bearer("wrong"), bearer(READ), bearer(WRITE))
            ]
            if name in ("health", "ready"):
                assert statuses == [200] * 4
                continue
            assert statuses[:2] == [401, 401], name
            assert (statuses[2] == 403) == (route.method != "GET" and name not in reads), name
            assert statuses[3] not in (401, 403), name
        assert api.ok("GET", "/about", auth=("anyone", READ))["may_write"] is False
        problem(api.get(f"/collections?token={WRITE}"), 401)
        assert requests.get(f"{api.url}/metrics", timeout=30).status_code == 401


def test_a_token_may_hold_any_punctuation(tmp_path):
    token = f"a{string.punctuation}z"
    with serving(tmp_path, token=token) as api:
        assert api.ok("GET", "/about", headers=bearer(token))["may_write"]
        assert api.ok("GET", "/about", auth=("anyone", token))["may_write"]
        problem(api.get("/about", headers=bearer(token.partition("=")[0])), 401)


def test_a_name_is_never_a_path(api, tmp_path):
    path = tmp_path / "private.ttl"
    path.write_bytes(thesaurus("secret").data)
    api.ok("PUT", "/collections/c", json={"ontology": "places"})
    api.ok("POST", "/collections/c/documents", json={"text": "a secret in Kenya"})
    for route in (("PUT", "/collections/c"), ("POST", "/collections/c/clusterings")):
        assert "cannot name" in problem(api.request(*route, json={"ontology": str(path)}), 400)
    words = api.ok("PUT", "/collections/c", json={"stop_words": str(path)})["settings"][
        "stop_words"
    ]
    assert words == [str(path)]


def test_no_upload_or_query_opens_a_connection(news):
    with socket.create_server(("127.0.0.1", 0)) as trap:
        url = f"http://127.0.0.1:{trap.getsockname()[1]}/x"
        uploads = [
            f'{{"@context": "{url}", "@id": "urn:a", "@type": "Concept"}}',
            f'<!DOCTYPE r [<!ENTITY e SYSTEM "{url}">]><rdf:RDF xmlns:rdf='
            '"http://www.w3.org/1999/02/22-rdf-syntax-ns#">&e;</rdf:RDF>',
            thesaurus("a").data.decode()
            + f"<urn:o> <http://www.w3.org/2002/07/owl#imports> <{url}> .",
        ]
        statuses = [news.put("/ontologies/x", data=body).status_code for body in uploads]
        assert statuses == [400, 400, 201]
        queries = (
            f"ASK {{ SERVICE <{url}> {{ ?s ?p ?o }} }}",
            f"LOAD <{url}>",
            f"ASK FROM <{url}> {{}}",
        )
        replies = [news.get("/collections/news/sparql", params={"query": q}) for q in queries]
        assert [reply.status_code for reply in replies] == [400, 400, 200]
        trap.setblocking(False)
        with pytest.raises(BlockingIOError):
            trap.accept()


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit_is_refused_by_name(tmp_path, chunked):
    body = b'{"text": "%s"}' % (b"a " * 6_000)
    with serving(tmp_path, max_body_mb=0.01) as api:
        reply = api.post("/collections/c/documents", data=iter([body]) if chunked else body)
        assert "max_body_mb" in problem(reply, 413)
        assert api.ok("GET", "/collections")["total"] == 0
