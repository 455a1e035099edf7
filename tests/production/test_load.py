"""Mixed load from 32 clients. ONTODEX_TEST_LOAD_SECONDS sets for how long."""

import os
import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from servers import Client, Process
from thesauri import stories

SECONDS = float(os.environ.get("ONTODEX_TEST_LOAD_SECONDS", "4"))
CLIENTS, NEWS = 32, "/collections/news"
KINDS = {"post": 30, "delete": 10, "get": 20, "search": 25, "sparql": 10, "cluster": 1, "swap": 1}


def act(url, owner, until):
    """Each client has documents of its own, so it knows every right answer."""
    rng, api, own, statuses = random.Random(owner), Client(url), {}, Counter()

    def send(method, path, **options):
        while True:
            reply = api.request(method, NEWS + path, **options)
            statuses[reply.status_code] += 1
            if reply.status_code not in (429, 503):
                assert reply.ok, reply.text
                return reply.json() if reply.content else None
            time.sleep(int(reply.headers["Retry-After"]))

    texts = [story["text"] for story in stories()]
    while time.monotonic() < until:
        [kind], id = rng.choices(list(KINDS), list(KINDS.values())), f"{owner}-{rng.randrange(20)}"
        if kind == "post":
            own[id] = rng.choice(texts)
            send("POST", "/documents", json={"id": id, "text": own[id], "owner": owner})
        elif kind == "delete" and own.pop(id, None):
            send("DELETE", f"/documents/{id}")
        elif kind == "get" and id in own:
            assert send("GET", f"/documents/{id}")["text"] == own[id]
        elif kind == "search":
            hits = send("GET", "/search", params={"q": f"owner:{owner}", "limit": 50})["hits"]
            assert {hit["id"] for hit in hits} == own.keys()
        elif kind == "sparql":
            query = f"SELECT ?id {{ ?d meta:owner {owner} ; dcterms:identifier ?id }}"
            rows = send("GET", "/sparql", params={"query": query})["results"]["bindings"]
            assert sorted(row["id"]["value"] for row in rows) == sorted(own)
        elif kind == "cluster":
            assert len(send("POST", "/clusterings", json={"k": 5})["clusters"]) == 5
        elif kind == "swap":
            send("PUT", "", json={"ontology": rng.choice(["places", "commodities"])})
    return statuses


def megabytes(pid):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) >> 10


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="It reads Linux's /proc.")
def test_every_answer_is_right_and_memory_stays_level(tmp_path):
    with Process("serve", "--data", tmp_path) as server, ThreadPoolExecutor(CLIENTS) as pool:
        api, memory = server.client, []
        api.ok("PUT", NEWS, json={"ontology": "places"})
        api.ok("POST", f"{NEWS}/documents", json=[one | {"owner": -1} for one in stories()])
        api.ok("POST", f"{NEWS}/clusterings", json={"k": 5})
        until = time.monotonic() + SECONDS
        clients = [pool.submit(act, api.url, owner, until) for owner in range(CLIENTS)]
        for _ in range(10):
            time.sleep(SECONDS / 10)
            memory.append(megabytes(server.process.pid))
        statuses = sum((client.result() for client in clients), Counter())
    print(f"Replies by status: {dict(statuses)}. Resident MB at each tenth: {memory}")
    assert statuses[200] > CLIENTS
    assert memory[-1] < 1.25 * memory[4]
