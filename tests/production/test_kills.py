"""`kill -9` at random moments. ONTODEX_TEST_KILLS sets how many."""

import os
import random
import signal
import threading
import time

import requests

from servers import Process
from thesauri import stories

KILLS = int(os.environ.get("ONTODEX_TEST_KILLS", "4"))
BATCH, NEWS = 20, "/collections/news"
TEXTS = [story["text"] for story in stories()]


def write_until_killed(api, rng, done):
    """`done` records what was begun and what was acknowledged."""
    try:
        while True:
            kind = rng.choice(["post", "post", "swap", "cluster", "job"])
            if kind == "post":
                batch = done["begun"] = done["begun"] + 1
                texts = rng.sample(TEXTS, BATCH)
                documents = [{"id": f"{batch}-{at}", "text": text} for at, text in enumerate(texts)]
                api.ok("POST", f"{NEWS}/documents", json=documents)
                done["batches"].add(batch)
            elif kind == "swap":
                wanted = rng.choice(["places", "vehicles", "commodities"])
                done["ontologies"].add(wanted)
                api.ok("PUT", NEWS, json={"ontology": wanted})
                done["ontologies"] = {wanted}
            elif kind == "cluster":
                done["run"] = api.ok("POST", f"{NEWS}/clusterings", json={"k": 4})["id"]
            else:
                job = api.post(f"{NEWS}/clusterings", headers={"Prefer": "respond-async"})
                done["jobs"] += [job.json()["id"]] if job.ok else []
    except requests.RequestException:
        done["killed"] = True


def check(api, done):
    info = api.ok("GET", NEWS)
    ids = [
        line.split('"')[3] for line in api.get(f"{NEWS}/export?format=documents").text.splitlines()
    ]
    batches = {int(id.split("-")[0]) for id in ids}
    assert done["batches"] <= batches
    assert info["document_count"] == len(ids) == BATCH * len(batches)
    assert info["ontology"] in done["ontologies"]
    done["batches"], done["ontologies"] = batches, {info["ontology"]}

    run = api.ok("GET", f"{NEWS}/clusterings/current")
    assert run["id"] >= done["run"]
    assert run["ontology"] == info["ontology"]
    assert sum(one["size"] for one in run["clusters"]) + run["unplaced"] == len(ids)
    assert api.ok("GET", f"{NEWS}/search?limit=0")["total"] == len(ids)
    query = "SELECT ?c (COUNT(*) AS ?n) { ?d odx:inCluster/odx:number ?c } GROUP BY ?c"
    sizes = sorted((str(one["id"]), str(one["size"])) for one in run["clusters"])
    assert api.select("news", query) == sizes
    while done["jobs"]:
        assert api.ok("GET", f"/jobs/{done['jobs'].pop()}")["status"] in ("done", "interrupted")


def test_no_acknowledged_write_is_lost_and_no_state_is_mixed(tmp_path):
    rng = random.Random(0)
    done = {"begun": 0, "batches": {0}, "ontologies": {"places"}, "run": 0, "jobs": []}
    for kill in range(KILLS + 1):
        with Process("serve", "--data", tmp_path) as server:
            api = server.client
            if not kill:
                api.ok("PUT", NEWS, json={"ontology": "places"})
                first = [{"id": f"0-{at}", "text": text} for at, text in enumerate(TEXTS[:BATCH])]
                api.ok("POST", f"{NEWS}/documents", json=first)
                api.ok("POST", f"{NEWS}/clusterings", json={"k": 4})
            check(api, done)
            if kill < KILLS:
                work = api, random.Random(kill), done
                writer = threading.Thread(target=write_until_killed, args=work)
                writer.start()
                time.sleep(rng.uniform(0.05, 1))
                server.stop(signal.SIGKILL)
                writer.join()
                assert done.pop("killed")
