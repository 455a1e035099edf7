from random import Random
from statistics import mean

import pytest

import ontodex
from thesauri import stories


def members(clustering):
    return {one.id: one.cluster for one in clustering.assignments(limit=1000).items}


@pytest.mark.parametrize("method", ["bisecting", "agglomerative"])
def test_a_stored_run_equals_the_python_function(news, method):
    direct = ontodex.cluster(stories(), k=6, ontology="commodities", method=method)
    stored = news.cluster(k=6, method=method)
    assert list(members(stored).values()) == direct.labels.tolist()
    assert [one.label for one in stored.clusters] == [one.label for one in direct.clusters]
    assert stored.evaluate("commodity").nmi == pytest.approx(1)


def test_everything_is_the_same_after_a_restart(news, index):
    def view(collection):
        run = collection.clustering()
        return (
            run.info(),
            list(run.lattice),
            run.tree(documents=True),
            run.map(),
            collection.get("story-01"),
        )

    news.cluster(k=6, preset="breaux").update(labels={0: "Mine"})
    before = view(news)
    index.close()
    with ontodex.open(index.folder) as again:
        assert view(again.collection("news")) == before
        [late] = again.collection("news").add("Cocoa beans").documents
        assert "cocoa" in before[0].clusters[late.cluster].automatic_label


def test_an_arrival_joins_the_nearest_cluster_and_the_lattice_stays(news, select):
    run = news.cluster(k=6)
    before, lattice = run.info(), list(run.lattice)
    copper = next(one for one in before.clusters if "copper" in one.label)
    added = news.add([{"id": "new", "text": "Copper rose."}, {"id": "blank", "text": "..."}])
    assert [one.cluster for one in added.documents] == [copper.id, None]
    after = run.info()
    assert after.clusters[copper.id].size == copper.size + 1
    assert (after.drift.arrived, after.unplaced) == (2, 1)
    assert list(run.lattice) == lattice
    assert copper.id in lattice[news.get("new").lattice_node].own_objects
    query = 'SELECT ?size { ?d dcterms:identifier "new" ; odx:inCluster/odx:size ?size }'
    assert select(news, query) == [(str(copper.size + 1),)]


def test_drift_agrees_with_the_members_after_any_run_of_changes(news):
    run, random, listed = news.cluster(k=6), Random(0), stories()
    for step in range(40):
        action, story = random.random(), random.choice(listed)
        if action < 0.6:
            news.add({"id": f"new-{step}", "text": random.choice([story["text"], "..."])})
        elif action < 0.75:
            news.add(story | {"text": f"Rice {step}"})
        elif action < 0.9:
            news.remove(random.choice(news.documents(limit=1000).items).id)
        else:
            run.update(name=str(step))
        if random.random() < 0.6:
            info, placed = run.info(), run.assignments(limit=1000).items
            old, new = ([one.strength for one in placed if one.arrived == a] for a in (False, True))
            assert (info.drift.arrived, info.drift.left) == (len(new), len(listed) - len(old))
            assert info.unplaced == sum(one.cluster is None for one in placed)
            fits = [pytest.approx(mean(own), abs=6e-5) if own else None for own in (old, new)]
            assert [info.drift.fit, info.drift.arrivals_fit] == fits


def test_new_metadata_keeps_a_documents_place_and_new_text_moves_it(news):
    run, story = news.cluster(k=6), stories()[0]
    news.add(story | {"checked": True})
    assert (run.info().drift.arrived, run.info().drift.left) == (0, 0)
    news.add(story | {"text": "Wheat and more wheat.", "title": ""})
    assert (run.info().drift.arrived, run.info().drift.left) == (1, 1)
    assert "wheat" in run.clusters[news.get(story["id"]).cluster].label


def test_publishing_an_earlier_run_places_the_documents_that_it_missed(news, select):
    first = news.cluster(k=6)
    second = news.cluster(k=3)
    news.add({"id": "new", "text": "Rice exports fell."})
    assert first.info().drift.unassigned == 1
    assert news.cluster(k=2, publish=False).id != news.info().current == second.id
    query = 'SELECT ?label { ?d dcterms:identifier "new" ; odx:inCluster/rdfs:label ?label }'
    select(news, query)
    first.update(publish=True)
    assert select(news, query) == [(first.clusters[members(first)["new"]].label,)]


def test_a_run_through_another_ontology_is_kept_but_never_current(news):
    current = news.cluster(k=6)
    other = news.cluster(k=5, ontology="places")
    assert (other.info().ontology, news.info().current) == ("places", current.id)
    with pytest.raises(ontodex.Conflict, match="another ontology"):
        other.update(publish=True)


def test_comparing_covers_the_unchanged_documents_that_both_runs_had(news):
    first = news.cluster(k=6)
    news.remove("story-01")
    news.add([{"id": "story-02", "text": "Copper."}, {"id": "new", "text": "Rice."}])
    found = first.compare(news.cluster(k=5, ontology="places"))
    assert found.documents == found.gamma.documents == sum(f.size for f in found.flows) == 88
    assert found.gamma.exact
    assert found.gamma.value > 0.3
    assert first.compare(first).gamma.value == 0


def test_gamma_between_stored_runs_equals_gamma_between_python_results(news):
    ontologies = "vehicles", None
    stored = [news.cluster(k=3, preset="breaux", ontology=one) for one in ontologies]
    direct = [ontodex.cluster(stories(), k=3, preset="breaux", ontology=one) for one in ontologies]
    assert stored[0].compare(stored[1]).gamma == direct[0].gamma(direct[1])


@pytest.mark.parametrize("method", ["bisecting", "agglomerative"])
def test_a_cut_is_a_new_clustering_that_only_merges_or_only_splits(news, method):
    run = news.cluster(k=6, method=method)
    news.add({"id": "new", "text": "Rice."})
    six = members(run)
    for derived, k in (run.cut(3), 3), (run.cut(8), 8), (run.split(0), 7):
        other = members(derived)
        assert len(derived.clusters) == k
        assert len({(six[id], other[id]) for id in six}) == max(k, 6)
    assert members(run) == six


def test_a_rename_shows_in_json_lattice_tree_and_sparql(news, select):
    run = news.cluster(k=6)
    query = "SELECT ?label { ?c a odx:Cluster ; odx:number 2 ; rdfs:label ?label }"
    automatic = select(news, query)
    run.update(labels={2: 'My "own" <b>'})
    shown = run.clusters[2].label, run.lattice.objects[2].label, run.tree().nodes[2].label
    assert {*shown, *select(news, query)[0]} == {'My "own" <b>'}
    run.update(labels={2: None})
    assert select(news, query) == automatic


def test_pruning_spares_current_pinned_and_renamed_clusterings(tmp_path):
    with ontodex.open(tmp_path, keep_clusterings=1) as index:
        news = index.collection("news", ontology="commodities")
        news.add(stories())
        runs = []
        for change in {"pinned": True}, {"name": "May"}, {"labels": {0: "Mine"}}, {}, {}:
            runs.append(news.cluster(k=2))
            runs[-1].update(**change)
        runs += [news.cluster(k=2, publish=False) for _ in range(2)]
        kept = {entry.id for entry in news.clusterings().items}
    assert kept == {runs[at].id for at in (0, 1, 2, 4, 6)}


def test_a_collection_with_nothing_to_place_gives_a_message_or_an_empty_result(index):
    blank = index.collection("blank", ontology="commodities")
    with pytest.raises(ontodex.InvalidInput, match="no documents"):
        blank.cluster()
    blank.add([{"id": 1, "text": ""}, {"id": 2, "text": "the"}])
    run = blank.cluster(k=2)
    assert (run.clusters, run.info().unplaced, run.tree().nodes, run.map().clusters) == (
        [],
        2,
        [],
        [],
    )
    assert blank.add("coffee").documents[0].cluster is None
    assert blank.sparql("ASK { ?run a odx:Clustering }").body.count(b"true") == 1
