"""The main job on all of Reuters-21578."""

import gzip
import json
import re
from pathlib import Path

from servers import Process

NEWS = "/collections/news"
PAGE = Path(__file__).parents[2] / "docs" / "rdf.md"
QUERIES = re.findall(r"```sparql\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
BEVERAGES = next(query for query in QUERIES if '"beverage"@en' in query)
AFRICAN = """SELECT DISTINCT ?id {
  ?africa skos:prefLabel "Africa"@en . ?place skos:broader* ?africa .
  ?document odx:mentions ?place ; dcterms:identifier ?id }"""


def test_post_cluster_query_swap_and_restart(tmp_path, data):
    [corpus] = data.glob("corpora/reuters-21578.*")
    lines = gzip.decompress(corpus.read_bytes()).split(b"\n")[:-1]

    def answers(api):
        return (
            api.select("news", AFRICAN),
            api.select("news", "SELECT * { ?c a odx:Cluster ; rdfs:label ?label ; odx:size ?n }"),
            [api.ok("GET", f"{NEWS}/clusterings/{id}") for id in (1, 2, "current")],
            api.ok("GET", f"{NEWS}/documents/{json.loads(lines[0])['id']}"),
            api.ok("GET", f"{NEWS}/search?q=Africa"),
        )

    with Process("serve", "--data", tmp_path) as server:
        api, minimal = server.client, {"Prefer": "return=minimal"}
        for at in range(0, len(lines), 5_000):
            api.ok(
                "POST", f"{NEWS}/documents", data=b"\n".join(lines[at:][:5_000]), headers=minimal
            )
        assert api.ok("GET", NEWS)["document_count"] == 21_578
        early = {"k": 60, "method": "agglomerative", "query": "date:<1987-04-01"}
        merged = api.ok("POST", f"{NEWS}/clusterings", json=early)
        assert (len(merged["clusters"]), merged["document_count"] >= 10_000) == (60, True)
        split = api.ok("POST", f"{NEWS}/clusterings", json={"k": 60, "preset": "hotho"})
        assert (len(split["clusters"]), split["current"]) == (60, True)

        drinks = api.select("news", BEVERAGES)
        assert "coffee" in {drink for _, _, drink in drinks}
        described = {
            c["label"] for c in split["clusters"] for t in c["concepts"] if t["label"] == "coffee"
        }
        assert described == {label for _, label, drink in drinks if drink == "coffee"}

        api.ok("PUT", NEWS, json={"ontology": "places"})
        before = answers(api)
    african, clusters, runs, *_ = before
    assert [run["ontology"] for run in runs] == ["wordnet", "wordnet", "places"]
    assert sorted(label for _, label, _ in clusters) == sorted(
        c["label"] for c in runs[2]["clusters"]
    )
    with Process("serve", "--data", tmp_path) as server:
        assert answers(server.client) == before
        assert server.client.found("news", "Africa") == [id for (id,) in african]
    assert len(african) > 300
