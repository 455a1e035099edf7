import random
import resource
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

import ontodex
from servers import ONTODEX, Process, problem, serving
from thesauri import stories

NEWS = "/collections/news"


def fill(api):
    api.ok("PUT", NEWS, json={"ontology": "commodities"})
    copies = [one | {"id": f"{one['id']}-{n}"} for n in range(4) for one in stories()]
    api.ok("POST", f"{NEWS}/documents", json=copies)
    api.ok("POST", f"{NEWS}/clusterings", json={"k": 6})
    correction = {"action": "accept", "document": "story-01-0", "concept": "wheat"}
    api.ok("POST", f"{NEWS}/corrections", json=correction)


def answers(api):
    return (
        api.get(f"{NEWS}/export").content,
        api.ok("GET", f"{NEWS}/clusterings/current"),
        api.ok("GET", f"{NEWS}/search?q=grain"),
        api.select("news", "SELECT ?d ?m { ?d odx:mentions|odx:inCluster ?m }"),
    )


@pytest.mark.parametrize("damage", ["deleted", "emptied", "overwritten"])
def test_damaged_derived_files_are_rebuilt(tmp_path, damage):
    with serving(tmp_path) as api:
        fill(api)
        before = answers(api)
    files = [path for path in (tmp_path / "derived").rglob("*") if path.is_file()]
    assert {path.relative_to(tmp_path).parts[1] for path in files} == {"postings", "triples"}
    for path in files:
        size = path.stat().st_size
        path.write_bytes(random.Random(0).randbytes(size) if damage == "overwritten" else b"")
    if damage == "deleted":
        shutil.rmtree(tmp_path / "derived")
    with serving(tmp_path) as api:
        assert answers(api) == before


def test_a_live_backup_restores_whole(tmp_path):
    def run(*arguments):
        return subprocess.run([*ONTODEX, *arguments], cwd=tmp_path, capture_output=True, text=True)

    with serving(tmp_path / "live") as api:
        fill(api)
        before, stop = answers(api), threading.Event()
        other = api.index.collection("other", ontology="places")

        def keep_writing():
            while not stop.wait(0.01):
                other.add([{"text": f"{len(other)} {at}"} for at in range(5)], minimal=True)

        writer = threading.Thread(target=keep_writing)
        writer.start()
        made = run("backup", "copy.sqlite", "--data", "live")
        stop.set()
        writer.join()
        assert made.returncode == 0, made.stderr
        api.ok("DELETE", f"{NEWS}/documents/story-02-0")
        answers(api)
        with pytest.raises(ontodex.Conflict, match="open elsewhere"):
            ontodex.restore(tmp_path / "copy.sqlite", tmp_path / "live", replace=True)
    with pytest.raises(ontodex.Conflict, match="holds data"):
        ontodex.restore(tmp_path / "copy.sqlite", tmp_path / "live")
    assert run("restore", "copy.sqlite", "--data", "live", "--replace").returncode == 0
    with serving(tmp_path / "live") as api:
        assert answers(api) == before
        assert len(api.index.collection("other")) % 5 == 0


def test_a_bad_backup_replaces_nothing(tmp_path):
    with serving(tmp_path / "live") as api:
        fill(api)
    whole, cut, newer = (tmp_path / name for name in ("whole", "cut", "newer"))
    ontodex.backup(tmp_path / "live", whole)
    with pytest.raises(ontodex.Conflict, match="exists"):
        ontodex.backup(tmp_path / "live", whole)
    cut.write_bytes(whole.read_bytes()[:100_000])
    with closing(sqlite3.connect(shutil.copy(whole, newer))) as database:
        database.execute("PRAGMA user_version = 99")
    for path, words in ((cut, "not a whole"), (newer, "format 99"), (__file__, "not a whole")):
        with pytest.raises(ontodex.OntodexError, match=words):
            ontodex.restore(path, tmp_path / "live", replace=True)
    with ontodex.open(tmp_path / "live") as index:
        assert len(index.collection("news")) == 360


@pytest.mark.skipif(sys.platform != "linux", reason="It caps file sizes as Linux does.")
def test_a_full_disk_is_a_clear_error_and_the_store_goes_on(tmp_path):
    large = [{"text": f"{at} " + "wheat " * 1000} for at in range(80)]
    with Process("serve", "--data", tmp_path) as server:
        api, pid, endless = server.client, server.process.pid, resource.RLIM_INFINITY
        fill(api)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (4096, endless))
        assert "has room" in problem(api.post(f"{NEWS}/documents", json=large), 507)
        assert "has room" in problem(api.post(f"{NEWS}/documents", json=large * 20), 507)
        assert api.ok("GET", f"{NEWS}/search")["total"] == 360
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (endless, endless))
        assert api.ok("POST", f"{NEWS}/documents", json=large)["created"] == 80
    with ontodex.open(tmp_path) as index:
        assert len(index.collection("news")) == 440
