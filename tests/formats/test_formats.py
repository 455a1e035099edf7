"""What a release stored opens, whole, in every later one.

`format-1.sqlite.xz` was made by running this file as a script, and is never made again.
"""

import json
import lzma
import tempfile
from pathlib import Path

import pytest

import ontodex
from ontodex.index import store
from ontodex.index.schema import FORMAT, MIGRATIONS
from thesauri import EX, stories, thesaurus

HERE = Path(__file__).parent
GOODS = "drink > coffee = arabica", "drink > cocoa", "grain > rice", "grain > wheat"


def fill(index):
    index.ontologies.put("goods", thesaurus(*GOODS))
    news = index.collection("news", ontology="goods")
    news.add(stories()[:60])
    news.correct(action="accept", document="story-01", concept="rice", by="Desk 1")
    news.correct(action="synonym", label="robusta", concept="coffee")
    news.cluster(3, preset="breaux", name="merged").update(pinned=True)
    news.cluster(4).update(labels={0: "First desk"})
    index.ontologies.put("goods", thesaurus(*GOODS, "metal > copper"))
    news.add(stories()[60:])
    news.remove("story-02")


def contents(index):
    """All that was stored. Nothing here depends on how texts are matched or clustered today."""
    news = index.collection("news")
    runs = [news.clustering(entry.id) for entry in news.clusterings().items]
    return {
        "documents": b"".join(news.export("documents")).decode(),
        "versions": [[one.version, one.digest] for one in index.ontologies.versions("goods")],
        "corrections": [[c.action, c.document, c.concept, c.by] for c in news.corrections().items],
        "runs": [
            {
                "facts": [info.id, info.name, info.current, info.pinned, info.ontology_version],
                "clusters": [[one.key, one.label, one.size] for one in info.clusters],
                "members": " ".join(f"{one.id}:{one.cluster}" for one in run.assignments().items),
                "nodes": [len(run.lattice), len(run.tree().nodes)],
            }
            for run in runs
            for info in [run.info()]
        ],
    }


def unpack(format, folder):
    packed = (HERE / f"format-{format}.sqlite.xz").read_bytes()
    (folder / store.FILE_NAME).write_bytes(lzma.decompress(packed))
    return json.loads((HERE / f"format-{format}.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_a_stored_folder_opens_whole_and_goes_on_working(tmp_path, format):
    expected = unpack(format, tmp_path)
    with ontodex.open(tmp_path) as index:
        assert contents(index) == expected
        news = index.collection("news")
        [posted] = news.add({"text": "Robusta and arabica"}).documents
        assert EX + "coffee" in {
            t.concept for t in news.clustering().clusters[posted.cluster].concepts
        }
        assert "story-01" in {hit.id for hit in news.search("rice", limit=100).hits}
        assert json.loads(news.sparql('ASK { ?c rdfs:label "First desk" }').body)["boolean"]
        assert "First desk" in [one.label for one in news.cluster(4).clusters]
        assert index.ontologies.rollback("goods").version == 1


def test_a_migration_is_applied_wholly_or_not_at_all(tmp_path, monkeypatch):
    expected, change = unpack(FORMAT, tmp_path), "ALTER TABLE jobs ADD COLUMN owner TEXT;"
    monkeypatch.setattr(store, "FORMAT", FORMAT + 1)
    monkeypatch.setattr(store, "MIGRATIONS", [*MIGRATIONS, change + "DROP TABLE missing;"])
    with pytest.raises(Exception, match="missing"):
        ontodex.open(tmp_path)
    monkeypatch.setattr(store, "MIGRATIONS", [*MIGRATIONS, change])
    with ontodex.open(tmp_path) as index:
        assert contents(index) == expected
    monkeypatch.undo()
    with pytest.raises(ontodex.StorageFailure, match=f"format {FORMAT + 1}"):
        ontodex.open(tmp_path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, ontodex.open(folder) as opened:
        fill(opened)
        ontodex.backup(folder, copy := Path(folder, "copy"))
        (HERE / f"format-{FORMAT}.sqlite.xz").write_bytes(lzma.compress(copy.read_bytes()))
        (HERE / f"format-{FORMAT}.json").write_text(json.dumps(contents(opened), indent=1) + "\n")
