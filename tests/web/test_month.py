"""A month of editing a thesaurus and correcting its tags."""

from servers import serving
from thesauri import EX, thesaurus

NOTES, FOOD = "/collections/notes", "/ontologies/food"
DRINKS, FISH = ("drink > coffee = java", "drink > tea"), ("fish > cod", "fish > herring")
FIRST = thesaurus(*DRINKS, *FISH, "grain > rice", "grain > maize", "grain > cocoa").data
MOVED = thesaurus(*DRINKS, *FISH, "grain > rice", "grain > maize", "drink > cocoa").data
RETIRED = (
    thesaurus(*DRINKS, *FISH, "grain > rice", "grain > corn", "drink > cocoa").data
    + (
        f"<{EX}maize> a skos:Concept ; skos:prefLabel 'maize'@en ;"
        f" <http://www.w3.org/2002/07/owl#deprecated> true ;"
        f" <http://purl.org/dc/terms/isReplacedBy> <{EX}corn> ."
    ).encode()
)
NO_FISH = thesaurus(*DRINKS, "grain > rice", "grain > corn = maize", "drink > cocoa").data
NAMES = {"drink0": "Beverages desk", "grain0": "Cereals desk", "fish0": "Fisheries desk"}
NEWS = "rose fell doubled slipped rallied stalled jumped eased dived soared slumped gained"


def post_week(api, week):
    texts = {"drink": "Coffee and tea", "grain": "Rice and maize", "fish": "Cod and herring"}
    documents = [
        {"id": f"{kind}{number}", "text": f"{text} {NEWS.split()[number]}."}
        for kind, text in texts.items()
        for number in range(3 * week, 3 * week + 3)
    ]
    api.ok("POST", f"{NOTES}/documents", json=documents)


def agreed_state(api):
    """The odd documents' concepts and the clusters' names, once all three interfaces agree."""
    ids = [one["id"] for one in api.ok("GET", f"{NOTES}/documents")["items"]]
    documents = {id: api.ok("GET", f"{NOTES}/documents/{id}") for id in ids}
    pairs = sorted((id, c["concept"]) for id in ids for c in documents[id]["concepts"])
    pattern = "?d dcterms:identifier ?id ; odx:mentions/skos:broader* ?c"
    assert api.select("notes", f"SELECT DISTINCT ?id ?c {{ {pattern} }}") == pairs
    iris = [one["concept"] for one in api.ok("GET", f"{NOTES}/concepts")["items"]]
    assert sorted((id, iri) for iri in iris for id in api.found("notes", f"<{iri}>")) == pairs

    clusters = api.ok("GET", f"{NOTES}/clusterings/current")["clusters"]
    placed = {id: clusters[d["cluster"]] for id, d in documents.items() if d["cluster"] is not None}
    pattern = "?d dcterms:identifier ?id ; odx:inCluster/rdfs:label ?label"
    labels = [(id, cluster["label"]) for id, cluster in placed.items()]
    assert api.select("notes", f"SELECT ?id ?label {{ {pattern} }}") == labels
    for cluster in clusters:
        members = [id for id in placed if placed[id] == cluster]
        assert api.found("notes", f"cluster:{cluster['id']}") == members
    assert api.ok("GET", f"{NOTES}/corrections")["total"] == 3
    odd = {id: {c.removeprefix(EX) for i, c in pairs if i == id} for id in ids if id.isalpha()}
    return odd, {id: (placed[id]["label"], placed[id]["key"]) for id in NAMES if id in placed}


def upload(api, version, kind, affected):
    before = agreed_state(api)
    preview = api.ok("PUT", f"{FOOD}?dry_run=true", data=version)
    assert preview["changes"][kind]["count"]
    assert preview["collections"][0]["affected"] == affected
    assert agreed_state(api) == before
    api.ok("PUT", FOOD, data=version)


def test_no_name_or_correction_is_lost(tmp_path):
    with serving(tmp_path) as api:
        api.ok("PUT", FOOD, data=FIRST)
        api.ok("PUT", NOTES, json={"ontology": "food"})
        post_week(api, 0)
        odd = {"island": "Rice from Java", "cobs": "Cobs", "cup": "A cuppa", "bar": "Cocoa"}
        api.ok("POST", f"{NOTES}/documents", json=[{"id": i, "text": t} for i, t in odd.items()])
        api.ok("POST", f"{NOTES}/clusterings", json={"k": 3})
        labels = {api.ok("GET", f"{NOTES}/documents/{id}")["cluster"]: NAMES[id] for id in NAMES}
        api.ok("PATCH", f"{NOTES}/clusterings/current", json={"labels": labels})
        corrections = [
            {"action": "reject", "document": "island", "concept": "coffee"},
            {"action": "accept", "document": "cobs", "concept": "maize"},
            {"action": "synonym", "label": "cuppa", "concept": "tea"},
        ]
        api.ok("POST", f"{NOTES}/corrections", json={"corrections": corrections})
        tags, names = agreed_state(api)
        assert {id: label for id, (label, _) in names.items()} == NAMES
        assert tags == {
            "island": {"rice", "grain"},
            "cobs": {"maize", "grain"},
            "cup": {"tea", "drink"},
            "bar": {"cocoa", "grain"},
        }

        post_week(api, 1)
        upload(api, MOVED, "moved", affected=0)
        tags["bar"] = {"cocoa", "drink"}
        assert agreed_state(api) == (tags, names)

        post_week(api, 2)
        upload(api, RETIRED, "replaced", affected=9)
        tags["cobs"] = {"corn", "grain"}
        assert agreed_state(api) == (tags, names)

    with serving(tmp_path) as api:
        post_week(api, 3)
        upload(api, NO_FISH, "removed", affected=12)
        assert agreed_state(api) == (tags, {id: names[id] for id in ("drink0", "grain0")})
        assert api.ok("POST", f"{FOOD}/rollback")["version"] == 3
        assert agreed_state(api) == (tags, names)
