import io
import zipfile

import numpy as np
import pyarrow.parquet as parquet
import pytest

import ontodex
from clustering.topics import groups
from servers import problem, serving

pytestmark = pytest.mark.usefixtures("small_sample")


@pytest.fixture
def news(records, tmp_path, monkeypatch):
    monkeypatch.setattr("ontodex.index.rows.BATCH_CHARACTERS", 30_000)
    with ontodex.open(tmp_path / "data") as index:
        collection = index.collection("news")
        collection.use(None)
        collection.add(records, minimal=True)
        yield collection


def labels(clustering):
    return [one.cluster for one in clustering.assignments(limit=10_000).items]


def test_a_collection_is_clustered_from_a_sample_as_its_files_are(news, archive, tmp_path):
    stored = news.cluster(6)
    result = ontodex.cluster_files(archive, tmp_path / "out", 6, None)
    assert labels(stored) == parquet.read_table(tmp_path / "out/assignments")["cluster"].to_pylist()
    assert [one.size for one in stored.clusters] == [one.size for one in result.clusters]
    assert "sample of 200 of the 1,200" in stored.info().notes[0]


def test_a_swap_reruns_from_a_sample_and_keeps_names(news):
    first = news.cluster(4, focus=0.2)
    first.update(labels={0: "Desk"})
    news.use("commodities")
    current = news.clustering()
    assert current.evaluate("topic").nmi == pytest.approx(1)
    assert [one.size for one in current.clusters if one.label == "Desk"] == [300]
    compared = current.compare(first)
    assert (compared.documents, compared.ari) == (1_200, 1)


def test_cuts_and_splits_nest(news):
    first = news.cluster(4)
    four, two, five = (groups(labels(one)) for one in (first, first.cut(2), first.split(1)))
    assert (len(two), len(five), len(four & five)) == (2, 5, 3)
    for fine, coarse in ((four, two), (five, four)):
        assert all(any(part <= whole for whole in coarse) for part in fine)


def test_a_model_is_served_and_places_documents(records, archive, tmp_path):
    result = ontodex.cluster_files(archive, tmp_path / "out", 4, "commodities", focus=0.3)
    model = (tmp_path / "out/model.zip").read_bytes()
    [coffee] = result.assign(["An espresso from the barista."]).tolist()
    with serving(tmp_path / "data") as api:
        api.ok("PUT", "/collections/c", json={"ontology": "places"})
        assert "same files" in problem(api.post("/collections/c/models", data=model), 409)
        api.ok("PUT", "/collections/c", json={"ontology": "commodities"})
        loaded = api.ok("POST", "/collections/c/models", data=model)
        assert [one["label"] for one in loaded["clusters"]] == [c.label for c in result.clusters]
        assert api.select("c", "SELECT ?n { ?c a odx:Cluster; odx:size ?n }") == [("300",)] * 4
        for view in ("lattice", "map", "tree"):
            api.ok("GET", f"/collections/c/clusterings/current/{view}")
        posted = api.ok("POST", "/collections/c/documents", json=records[:1])
        assert posted["documents"][0]["cluster"] == coffee
        problem(api.post("/collections/c/clusterings/current/cut", json={"k": 2}), 409)
        api.ok("POST", "/collections/c/documents", json=records[1:8])
        again = api.index.collection("c").load_model(tmp_path / "out/model.zip")
        assert [one.size for one in again.clusters] == [2] * 4
        assert len(again.cut(2).clusters) == 2


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("columns", lambda values: values + 10**6),
        ("centroids", lambda values: values * np.nan),
        ("space_idf", lambda values: values[:-1]),
        ("tree_children", lambda values: values + 1),
        ("starts", lambda values: values.astype(object)),
    ],
)
def test_a_damaged_model_is_refused(news, archive, tmp_path, name, damage):
    ontodex.cluster_files(archive, tmp_path, 4, None)
    with zipfile.ZipFile(tmp_path / "model.zip") as sound:
        parts = {part: sound.read(part) for part in sound.namelist()}
    arrays, packed, model = (
        dict(np.load(io.BytesIO(parts["arrays.npz"]))),
        io.BytesIO(),
        io.BytesIO(),
    )
    np.savez(packed, **arrays | {name: damage(arrays[name])})
    with zipfile.ZipFile(model, "w") as damaged:
        for part, data in (parts | {"arrays.npz": packed.getvalue()}).items():
            damaged.writestr(part, data)
    for data in (model.getvalue(), model.getvalue()[:100]):
        with pytest.raises(ontodex.InvalidInput, match="damaged"):
            news.load_model(data)
    assert news.clusterings().total == 0


def test_gamma_over_a_sample_of_the_documents_is_not_called_exact(records, small_sample, tmp_path):
    with ontodex.open(tmp_path / "data") as index:
        news = index.collection("news", ontology=None)
        news.add(records, minimal=True)
        found = news.cluster(4).compare(news.cluster(4, preset="hotho"))
    assert (found.documents, found.gamma.documents, found.gamma.exact) == (1_200, 200, False)
    assert found.gamma.error > 0
