import shutil
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontodex
from ontodex.index import collection as collection_module
from ontodex.index.search import shelves
from ontodex.index.snapshot import Snapshot
from thesauri import EX, stories, thesaurus

HIERARCHIES = {
    "kinds": ["food > fruit > plum", "fruit > fig", "food > rye", "crop > rye", "crop > fig"],
    "colours": ["dark > plum", "dark > rye", "pale > fig", "pale > milk"],
}
WORDS = ["food", "fruit", "plum", "fig", "rye", "crop", "dark", "pale", "milk", "box"]

words, ids = st.sampled_from(WORDS), st.sampled_from("abcdefghij")
records = st.tuples(st.lists(words, max_size=5), st.integers(0, 3))
steps = st.one_of(
    st.tuples(st.just("add"), st.dictionaries(ids, records, min_size=1, max_size=6)),
    st.tuples(st.just("relabel"), ids),
    st.tuples(st.just("remove"), ids),
    st.tuples(st.just("swap"), st.sampled_from(list(HIERARCHIES))),
    st.tuples(st.just("restart"), st.none()),
)
queries = st.recursive(
    st.tuples(st.just("word"), words)
    | st.tuples(st.just("phrase"), words, words)
    | st.tuples(st.just("least"), st.integers(0, 3)),
    lambda inner: (
        st.tuples(st.sampled_from(["AND", "OR"]), inner, inner) | st.tuples(st.just("NOT"), inner)
    ),
    max_leaves=4,
)


@pytest.fixture
def on_disk(monkeypatch):
    monkeypatch.setattr(shelves, "SMALLEST_FILE", 1)


@pytest.fixture
def analysed(monkeypatch):
    """How many documents each analysis was of."""
    sizes, analyse = [], Snapshot.analyse

    def counting(self, rows, **options):
        sizes.append(len(rows))
        return analyse(self, rows, **options)

    monkeypatch.setattr(Snapshot, "analyse", counting)
    return sizes


def files_in(folder):
    return sorted((folder / "derived" / "postings").glob("*/*"))


def written(query):
    kind, *parts = query
    if kind in ("AND", "OR"):
        return f"({written(parts[0])} {kind} {written(parts[1])})"
    if kind == "NOT":
        return f"NOT {written(parts[0])}"
    return {"word": "{}", "phrase": '"{} {}"', "least": "n:>={}"}[kind].format(*parts)


def is_under(word, top, hierarchy):
    paths = [row.split(" > ") for row in HIERARCHIES[hierarchy]]
    parents = [path[at - 1] for path in paths for at in range(1, len(path)) if path[at] == word]
    return word == top or any(is_under(parent, top, hierarchy) for parent in parents)


def holds(query, record, hierarchy):
    (kind, *parts), (text, n) = query, record
    if kind == "word":
        return any(is_under(word, parts[0], hierarchy) for word in text)
    if kind == "phrase":
        return any(text[at : at + 2] == parts for at in range(len(text)))
    if kind == "least":
        return n >= parts[0]
    truths = [holds(part, record, hierarchy) for part in parts]
    return {"AND": all(truths), "OR": any(truths), "NOT": not truths[0]}[kind]


@settings(max_examples=40)
@given(st.lists(st.tuples(steps, st.lists(queries, max_size=2)), min_size=8, max_size=25))
def test_search_equals_a_scan_after_any_history(history):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(shelves, "SMALLEST_FILE", 4)
        index, stored, active = ontodex.open(folder), {}, "kinds"
        for name, rows in HIERARCHIES.items():
            index.ontologies.put(name, thesaurus(*rows))
        notes = index.collection("notes", ontology=active)
        for (action, what), asked in history:
            if action == "relabel" and what in stored:
                action, what = "add", {what: (stored[what][0], (stored[what][1] + 1) % 4)}
            if action == "add":
                stored |= what
                notes.add([{"id": i, "text": " ".join(t), "n": n} for i, (t, n) in what.items()])
            elif action == "remove" and stored.pop(what, None):
                notes.remove(what)
            elif action == "swap":
                notes.use(active := what)
            elif action == "restart":
                index.close()
                index = ontodex.open(folder)
                notes = index.collection("notes")
            for query in asked:
                results = notes.search(written(query))
                expected = [id for id in sorted(stored) if holds(query, stored[id], active)]
                assert sorted(hit.id for hit in results.hits) == expected
                assert results.total == len(expected)
                for one in results.narrower:
                    under = [holds(("word", one.label), stored[id], active) for id in expected]
                    assert one.count == sum(under)
        index.close()


def test_a_restart_analyses_nothing_again(tmp_path, on_disk, analysed):
    with ontodex.open(tmp_path) as index:
        news = index.collection("news", ontology="places")
        news.add(stories())
        news.search()
        news.use("commodities")
        news.remove(stories()[0]["id"])
        before = news.search("grain", limit=0)
    analysed.clear()
    with ontodex.open(tmp_path) as index:
        assert index.collection("news").search("grain", limit=0) == before
    assert analysed == []


@pytest.mark.parametrize("damage", ["flip", "cut", "empty", "delete", "copy", "block"])
def test_damaged_files_are_made_again(tmp_path, on_disk, damage):
    with ontodex.open(tmp_path) as index:
        index.collection("news", ontology="commodities").add(stories())
        before = index.collection("news").search("grain")
    [path] = files_in(tmp_path)
    data = path.read_bytes()
    if damage in ("delete", "block"):
        shutil.rmtree(path.parent)
        if damage == "block":
            path.parent.touch()
    elif damage == "copy":
        path.with_name(path.name + "2").write_bytes(data)
    else:
        path.write_bytes({"flip": data[:-99] + b"?" * 99, "cut": data[:-99], "empty": b""}[damage])
    with ontodex.open(tmp_path) as index:
        assert index.collection("news").search("grain") == before
    assert [path.read_bytes() for path in files_in(tmp_path)] == [data] * (damage != "block")


def test_single_posts_cost_little_and_leave_few_files(index, on_disk, analysed):
    notes = index.collection("notes", ontology="commodities")
    notes.add([{"id": at, "text": "wheat and corn"} for at in range(1000)], minimal=True)
    notes.search()
    analysed.clear()
    for at in range(100):
        notes.add([{"id": at * 20, "text": "rice and tea"}], minimal=True)
        assert notes.search("rice", limit=0).total == at + 1
    assert sum(analysed) < 500
    assert len(files_in(index.folder)) < 10


def test_files_shrink_with_the_collection_and_go_with_it(index, news, on_disk):
    news.search()
    size = sum(path.stat().st_size for path in files_in(index.folder))
    for story in stories()[5:]:
        news.remove(story["id"])
    for ontology in ("places", "commodities"):
        news.use(ontology)
        assert news.search().total == 5
    assert 0 < sum(path.stat().st_size for path in files_in(index.folder)) < size / 2
    news.delete()
    assert files_in(index.folder) == []
    news.use("commodities")
    news.add(["wheat"])
    assert news.search("grain").total == 1


def test_a_large_backlog_is_indexed_without_a_search(index, on_disk, monkeypatch):
    for module in (shelves, collection_module):
        monkeypatch.setattr(module, "BACKLOG", 50)
    index.collection("news", ontology="commodities").add(stories(), minimal=True)
    deadline = time.monotonic() + 60
    while not files_in(index.folder) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert files_in(index.folder)


def test_readers_never_see_a_mix_of_two_ontologies(index, on_disk):
    index.ontologies.put("one", thesaurus("top > a1 = plum", "fig"))
    index.ontologies.put("two", thesaurus("plum", "top > z2 = fig"))
    notes = index.collection("notes", ontology="one")
    notes.add([{"id": "p", "text": "plum"}, {"id": "f", "text": "fig"}])
    seen, done = [], threading.Event()

    def read():
        while not done.is_set():
            results = notes.search("top")
            [hit], [child] = results.hits, results.narrower
            seen.append((hit.id, child.concept, bool(hit.highlights)))

    with ThreadPoolExecutor(3) as pool:
        readers = [pool.submit(read) for _ in range(3)]
        try:
            for name, expected in [("two", "f"), ("one", "p")] * 10:
                notes.use(name)
                assert notes.search("top").hits[0].id == expected
        finally:
            done.set()
    for reader in readers:
        reader.result()
    assert set(seen) == {("p", EX + "a1", True), ("f", EX + "z2", True)}
