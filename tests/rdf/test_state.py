import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from rdflib import Graph
from rdflib.compare import isomorphic

from ontodex.errors import OntodexError
from ontodex.rdf.bases import Bases
from ontodex.rdf.names import Names
from ontodex.rdf.replica import Replica
from ontodex.rdf.turtle import hierarchy, to_turtle
from rdf.newsroom import PARENTS, ROOT, SOURCE, View, clustering, iri, news, rows, story

IDS = "SELECT ?id { ?d a odx:Document ; dcterms:identifier ?id }"
SIZES = "SELECT ?size { ?cluster odx:size ?size }"
ALL = list("123456")


def expected_graphs(view):
    """Written from nothing, by the command line's path."""
    documents = [record for _, record in view.changes(0) if record]

    def graph(run, extra=""):
        members = view.memberships(run.id, 0) if run else ()
        return Graph().parse(data=to_turtle(documents, run, members, collection="news") + extra)

    frozen = clustering("any")
    ontology = SOURCE + "".join(hierarchy(frozen.labels, frozen.broader, "en"))
    graphs = {None: graph(view.runs.get(view.current), ontology)}
    for id, run in view.runs.items():
        members = "".join(
            f"<{view.log[doc][1].metadata.get('iri', f'{ROOT}documents/{doc}')}> odx:inCluster "
            f"<{ROOT}clusterings/{id}/clusters/{number}> .\n"
            for doc, number in view.memberships(id, 0)
        )
        graphs[id] = Graph().parse(data=to_turtle([], run, collection="news") + members)
    return graphs


def random_write(view, chance, step):
    id, run = chance.choice("abcd"), chance.choice("12")
    # Own IRIs that two documents share, or that are a concept's.
    own = chance.choice([{}, {"iri": "urn:x:shared"}, {"iri": iri("coffee")}])
    choices = [
        view.post(story(id, *chance.sample(list(PARENTS), 2), n={"step": step}, **own), cluster=1),
        view.post(story(id, title=f"step {step}", **own)),
        view.delete(id),
        view.cluster(clustering(run, day=step % 28 + 1), [2, 1, 0]),
    ]
    if run in view.runs:
        old = view.runs[run]
        first = replace(old.clusters[0], label=f"label {step}", size=step)
        renamed = replace(old, name=f"name {step}", clusters=[first, *old.clusters[1:]])
        choices += [
            view.written(runs=view.runs | {run: renamed}),
            view.written(current=run),
            view.drop(run),
        ]
    return chance.choice(choices)


@pytest.mark.parametrize("seed", range(3))
def test_catching_up_equals_writing_everything_again(start, seed):
    chance, endpoint, view = random.Random(seed), start(), View()
    for step in range(28):
        view = random_write(view, chance, step)
        if step == 15:
            endpoint = start()
        if chance.random() < 0.5:
            endpoint.query(view, SIZES)
            continue
        for id, expected in expected_graphs(view).items():
            graphs = [f"{ROOT}clusterings/{id}"] if id else []
            answer = endpoint.query(view, "CONSTRUCT WHERE { ?s ?p ?o }", default_graphs=graphs)
            assert isomorphic(Graph().parse(data=answer.body), expected), (step, id)
        assert len(rows(endpoint, view, "SELECT ?g { GRAPH ?g {} }")) == len(view.runs)


def test_a_restart_reads_only_what_is_new(start):
    view = news()
    assert rows(start(), view, IDS) == ALL
    assert rows(start(), view.delete("1").post(story("7")), IDS) == list("234567")
    assert view.reads == ["ontology", 0, view.revision]


def test_a_store_from_after_the_view_is_not_reused_on_restart(start):
    view = news()
    start().query(view.delete("1"), IDS)
    assert rows(start(), view, IDS) == ALL


def test_replacing_most_documents_gives_the_new_ones(start):
    endpoint, view = start(), news().post(*(story(f"x{n}", "oil") for n in range(1500)))
    assert len(rows(endpoint, view, "SELECT ?d { ?d odx:inCluster ?c }")) == 1506
    view = view.post(*(story(f"x{n}", "wheat") for n in range(1500)))
    assert len(rows(endpoint, view, f"SELECT ?d {{ ?d odx:mentions <{iri('oil')}> }}")) == 2


def test_a_load_in_many_chunks_loses_nothing(start, monkeypatch):
    monkeypatch.setattr("ontodex.rdf.loading._CHUNK_CHARACTERS", 500)
    monkeypatch.setattr("ontodex.rdf.loading._TRANSACTION_CHARACTERS", 100)
    assert rows(start(), news(), IDS) == ALL


def test_a_checkpoint_is_renewed_once_its_files_have_been_merged(tmp_path):
    replica, view = (
        Replica(tmp_path / "news", Bases(tmp_path, None), Names("urn:x:", "news")),
        news(),
    )
    with replica.reading(view, documents=True) as before:
        replica._writer.store.optimize()
        with replica.reading(view, documents=True) as after:
            assert after is not before
            assert set(after.read()) == set(before.read())
    assert not before.path.exists()
    replica.close()


def test_views_that_arrive_out_of_order_each_see_their_own_writes(start):
    endpoint, views = start(workers=2), [news()]
    for n in range(12):
        view = views[-1].post(story(f"x{n}"))
        views.append(view.cluster(clustering(f"c{n}"), [0] * 30) if n % 3 == 0 else view)
    random.Random(0).shuffle(views)

    def missing(view):
        assert rows(endpoint, view, SIZES) == ["1", "2", "3"]
        query = "SELECT ?id { ?d odx:inCluster ?c ; dcterms:identifier ?id }"
        return view.log.keys() - rows(endpoint, view, query)

    with ThreadPoolExecutor(6) as pool:
        assert not any(pool.map(missing, views))


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(
    ("pattern", "damage"),
    [("*", shutil.rmtree), ("**/*.sst", cut), ("**/seal.json", cut), ("**/CURRENT", cut)],
)
def test_missing_or_damaged_files_are_rebuilt(start, tmp_path, restart, pattern, damage):
    endpoint, view = start(), news()
    endpoint.query(view, IDS)
    endpoint = start() if restart else endpoint
    for path in list(tmp_path.glob(pattern)):
        damage(path)
    assert rows(endpoint, view.delete("6"), IDS) == ALL[:-1]


def test_a_failure_halfway_through_catching_up_leaves_no_trace(start):
    class Failing(View):
        def memberships(self, id, since):
            raise KeyError

    endpoint, view = start(), news()
    endpoint.query(view, IDS)
    view = view.post(story("7", "oil"))
    with pytest.raises(KeyError):
        endpoint.query(Failing(**vars(view)), IDS)
    assert rows(
        endpoint, view, "SELECT ?w { [ dcterms:identifier '7' ] odx:weight/odx:value ?w }"
    ) == ["1"]


def test_a_folder_that_cannot_be_written_gives_a_clear_error(start, tmp_path):
    (tmp_path / "collections").write_text("")
    with pytest.raises(OntodexError, match="writable"):
        start().query(news(), IDS)


def test_a_swap_shows_the_new_ontology_and_old_clusterings_keep_theirs(start):
    endpoint, view = start(), news()
    parents = f"{{ <{iri('coffee')}> skos:broader ?parent }}"
    assert rows(endpoint, view, f"SELECT ?parent {parents}") == [iri("beverage")]
    view = view.written(
        generation="second", ontology_key="", source="", concepts=None, current=None
    )
    assert rows(endpoint, view, f"SELECT ?parent {parents}") == []
    assert rows(endpoint, view, f"SELECT ?parent {{ GRAPH ?g {parents} }}") == [iri("beverage")]


def test_a_label_in_the_source_is_not_repeated_under_another_tag(start):
    source = f"""@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        <{iri("oil")}> skos:prefLabel "oil"@en-GB ; skos:note [ skos:note "deep" ] ."""
    query = "SELECT (LANG(?l) AS ?tag) ?n { ?c skos:prefLabel ?l ; skos:note/skos:note ?n }"
    assert rows(start(), View(source=source), query) == [("en-gb", "deep")]


def test_collections_share_one_load_of_their_ontology(start):
    endpoint, view = start(), View()
    for n in [*range(10), 0]:  # more than stay open
        assert rows(endpoint, replace(view, name=f"c{n}").post(story(str(n))), IDS) == [str(n)]
    assert view.reads == ["ontology", *[0] * 10]


def test_old_checkpoints_generations_and_bases_are_removed(start, tmp_path):
    endpoint, view = start(), news()
    for n in range(6):
        view = view.written(generation=str(n), ontology_key=str(n))
        endpoint.query(view, IDS)
        view = view.post(story("7"))
        endpoint.query(view, IDS)
    assert len(list(tmp_path.glob("collections/*/*/checkpoints/*"))) == 1
    assert len(list(tmp_path.glob("bases/*"))) == 3
    endpoint.forget("news")
    assert list(tmp_path.glob("collections/*")) == []


@pytest.mark.parametrize("damaged", [False, True])
def test_another_folder_takes_a_large_ontology_from_the_shared_one(tmp_path, monkeypatch, damaged):
    monkeypatch.setattr("ontodex.rdf.bases._LARGE", 1)
    shared, view = tmp_path / "shared", news()
    first = set(Bases(tmp_path / "a", shared).link(view, tmp_path / "first").read())
    for file in shared.glob("*/*.sst") if damaged else ():
        file.write_bytes(b"")
    second = set(Bases(tmp_path / "b", shared).link(view, tmp_path / "second").read())
    assert second == first != set()
    assert view.reads.count("ontology") == 1 + damaged
