import threading

import pytest

import ontodex
from ontodex.index.requests import CollectionSettings
from ontodex_loaders.source import Source
from thesauri import EX, stories, thesaurus

FIRST = thesaurus("beverage > coffee = java", "beverage > tea", "grain > wheat")
SECOND = thesaurus("beverage > coffee", "herb > tea", "grain > wheat")
TEXTS = {"a": "java", "b": "coffee", "c": "tea", "d": "wheat"}


@pytest.fixture
def notes(index):
    index.ontologies.put("food", FIRST)
    collection = index.collection("notes", ontology="food")
    collection.add([{"id": id, "text": text} for id, text in TEXTS.items()])
    return collection


def test_a_swap_reruns_the_current_settings_and_keeps_the_old_result(news, select):
    old = news.cluster(k=5, seed=3)
    before = old.info()
    news.use("places")
    new = news.clustering().info()
    assert (new.ontology, new.settings["k"], new.settings["seed"]) == ("places", 5, 3)
    assert news.clustering().evaluate("place").nmi == pytest.approx(1)
    assert (old.info().ontology, old.info().ontology_version) == ("commodities", 1)
    assert old.clusters == before.clusters
    used = select(
        news, "SELECT DISTINCT ?c { { ?d odx:mentions ?c } UNION { ?c skos:broader ?p } }"
    )
    assert {iri.split("#")[0] for (iri,) in used} == {"urn:ontodex:places"}
    query = "SELECT ?l { GRAPH ?g { ?c odx:describedBy/skos:broader*/skos:prefLabel ?l } }"
    assert ("grain",) in select(news, query)


def test_a_new_version_leaves_no_trace_of_a_dropped_synonym(index, notes, select):
    query = (
        f"SELECT ?id {{ ?d dcterms:identifier ?id ; odx:mentions/skos:broader* <{EX}beverage> }}"
    )
    assert select(notes, query) == [("a",), ("b",), ("c",)]
    assert index.ontologies.put("food", SECOND).version == 2
    assert select(notes, query) == [("b",)]
    assert notes.get("a").matches == []
    assert select(notes, 'SELECT ?s { ?s ?p "java"@en }') == []
    assert [hit.id for hit in notes.search("beverage").hits] == ["b"]


@pytest.mark.parametrize("data", [b"<html><body>Not found</body></html>", FIRST.data[:-20], b""])
def test_a_bad_upload_leaves_the_old_version(index, notes, data):
    with pytest.raises(ontodex.InvalidInput):
        index.ontologies.put("food", Source("food.ttl", data))
    assert [one.version for one in index.ontologies.versions("food")] == [1]
    assert notes.get("a").matches


def test_a_version_that_one_collection_cannot_use_changes_none(index, notes):
    index.collection("narrow", ontology="food", keep="grain")
    with pytest.raises(ontodex.Conflict, match=r"'narrow'.*grain"):
        index.ontologies.put("food", thesaurus("beverage > coffee"))
    assert notes.info().ontology_version == 1


def test_rollback_restores_the_version_that_was_active_before(index, notes):
    ontologies = index.ontologies
    notes.cluster(k=2)
    assert ontologies.put("food", FIRST).version == 1
    ontologies.put("food", SECOND)
    assert ontologies.rollback("food").version == 1
    assert ontologies.put("food", thesaurus("tea")).version == 3
    assert ontologies.rollback("food").version == 1
    assert notes.get("a").matches
    assert notes.clustering().info().ontology_version == 1
    with pytest.raises(ontodex.Conflict, match="no earlier"):
        ontologies.rollback("food")


def test_an_ontology_is_deleted_only_when_no_collection_uses_it(index, notes):
    old = notes.cluster(k=2)
    with pytest.raises(ontodex.Conflict, match="'notes'"):
        index.ontologies.delete("food")
    notes.use(None)
    index.ontologies.delete("food")
    with pytest.raises(ontodex.NotFound, match="Loaded"):
        index.ontologies.active("food")
    index.close()
    with ontodex.open(index.folder) as again:
        assert len(again.collection("notes").clustering(old.id).clusters) == 2


def test_a_name_from_outside_is_never_read_as_a_path(index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "food.ttl").write_bytes(FIRST.data)
    with pytest.raises(ontodex.NotFound):
        index.collection("notes").configure(CollectionSettings(ontology="food.ttl"))
    assert index.collection("notes", ontology="food.ttl").info().ontology.startswith("food-")


def test_language_outlives_a_swap_but_branches_do_not(index, notes):
    notes.use("food", keep="grain", stop_words=["java"])
    settings = notes.use("places").settings
    assert (settings["keep"], settings["stop_words"]) == ([], ["java"])


def test_writes_during_a_swap_are_not_lost(news):
    news.cluster(k=5)

    def interfere(stage, share):
        if stage == "clustering" and len(news) == 90:
            news.remove("story-01")
            news.add([{"id": "x", "text": "Kenya"}, {"id": "y", "text": "Spain"}])

    news.configure(CollectionSettings(ontology="places"), interfere)
    run = news.clustering().info()
    assert (run.ontology, run.drift.arrived, run.drift.left) == ("places", 2, 1)
    assert "Kenya" in run.clusters[news.get("x").cluster].label


def test_a_run_that_a_swap_overtakes_does_not_become_current(news):
    def interfere(stage, share):
        news.use("places")

    run = news.cluster(k=6, progress=interfere)
    assert (run.info().ontology, news.info().current) == ("commodities", None)


def test_readers_see_the_old_view_or_the_new_one(news, select):
    news.cluster(k=5)
    query = """SELECT DISTINCT ?ontology (STRBEFORE(STR(?c), "#") AS ?scheme)
        { ?d odx:mentions ?c ; odx:inCluster/odx:inClustering/odx:ontology ?ontology }"""
    seen, done = set(), threading.Event()

    def read():
        while not done.is_set():
            seen.add(tuple(select(news, query)))

    reader = threading.Thread(target=read)
    reader.start()
    for name in ["places", "commodities"] * 2:
        news.use(name)
        seen.add(tuple(select(news, query)))
    done.set()
    reader.join()
    assert seen == {((name, f"urn:ontodex:{name}"),) for name in ("places", "commodities")}
    assert len(news) == len(stories())
