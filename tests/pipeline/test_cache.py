import gc
import os

import pytest

import ontodex
from ontodex.pipeline import cache
from text.small_ontologies import concepts, load, names


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTODEX_CACHE", str(tmp_path))
    return tmp_path / "compiled"


def load_afresh():
    """A new object, which has to come from the disk or the compiler."""
    loaded = load(concepts(["wheat", "barley"]))
    return ontodex.Ontology(loaded.sources, loaded.settings)


def test_a_value_is_made_once_per_key(folder):
    made = [cache.cached(key, lambda at=at: at) for at, key in enumerate("abab")]
    assert made == [0, 1, 0, 1]


def test_a_failure_stores_nothing_and_leaves_the_collector_running(folder):
    with pytest.raises(ZeroDivisionError):
        cache.cached("key", lambda: 1 / 0)
    assert gc.isenabled()
    assert cache.cached("key", lambda: 1) == 1


def test_new_code_ignores_what_old_code_stored(folder, monkeypatch):
    cache.cached("key", lambda: "old")
    monkeypatch.setattr(cache, "code_version", lambda: "next")
    assert cache.cached("key", lambda: "new") == "new"


def with_another_word(data):
    for encoding in ("utf-8", "utf-32-le"):
        data = data.replace("wheat".encode(encoding), "whale".encode(encoding))
    return data


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], with_another_word],
    ids=["emptied", "cut", "altered"],
)
def test_a_damaged_file_is_made_again(folder, damage):
    load_afresh().analyser()
    sizes = {path: path.stat().st_size for path in folder.iterdir()}
    assert len(sizes) == 2
    damaged = {path: damage(path.read_bytes()) for path in sizes}
    for path, data in damaged.items():
        path.write_bytes(data)
    assert names(load_afresh(), "wheat or whale") == ["wheat"]
    assert all(path.read_bytes() != data for path, data in damaged.items())


@pytest.mark.parametrize("obstacle", ["read-only", "a file"])
def test_a_folder_that_cannot_be_written_costs_only_time(folder, obstacle):
    if obstacle == "a file":  # which stops root as well
        folder.touch()
    else:
        folder.mkdir(0o500)
    assert names(load_afresh(), "barley") == ["barley"]


def test_the_least_recently_used_entries_make_room(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 2500)
    for key in "ab":
        cache.cached(key, lambda: bytes(1000))
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    cache.cached("a", list)
    cache.cached("c", lambda: bytes(1000))
    assert [len(cache.cached(key, list)) for key in "abc"] == [1000, 0, 1000]
