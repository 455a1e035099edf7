import pytest

import ontodex
from thesauri import EX, thesaurus

DRINKS = thesaurus(
    "food > beverage > coffee = java", "food > beverage > tea", "food > grain > wheat"
)


@pytest.fixture
def notes(index):
    return index.collection("notes", ontology=DRINKS)


def test_the_first_post_creates_a_collection_on_wordnet(index):
    added = index.collection("fresh").add({"id": "a", "text": "Coffee harvests in Brazil"})
    assert (added.ontology, added.new_collection, added.created) == ("wordnet", True, 1)
    assert "coffee" in [subject.label for subject in added.documents[0].subjects]


def test_a_document_has_matches_in_its_text_and_title_and_their_ancestors(notes):
    notes.add({"id": "a", "title": "Tea prices", "text": "Java is dear.", "year": 2020})
    found = notes.get("a")
    assert [(m.concept, found.text[m.start : m.end]) for m in found.matches] == [
        (EX + "coffee", "Java")
    ]
    assert [found.title[m.start : m.end] for m in found.title_matches] == ["Tea"]
    distances = {one.label: one.distance for one in found.concepts}
    assert distances == {"tea": 0, "coffee": 0, "beverage": 1, "food": 2}
    assert [EX + "tea", EX + "beverage", EX + "food"] in found.subjects[0].paths
    assert found.metadata == {"year": 2020}


@pytest.mark.parametrize("id", [17, "a/b#c", "två ord", "..", "100%", 'q"uote', "007"])
def test_any_id_is_stored_and_fetched_intact(notes, select, id):
    notes.add({"id": id, "text": "tea"})
    assert notes.get(id).id == str(id)
    assert notes.add({"id": id, "text": "coffee"}).replaced == 1
    query = "SELECT ?id { ?d a odx:Document ; dcterms:identifier ?id }"
    assert select(notes, query) == [(str(id),)]


def test_the_same_post_twice_is_one_document(notes):
    counts = [notes.add("Tea and wheat") for _ in range(2)]
    assert [(one.created, one.replaced) for one in counts] == [(1, 0), (0, 1)]
    assert len(notes) == 1


def test_one_bad_record_stores_nothing_and_creates_no_collection(index):
    fresh = index.collection("fresh")
    with pytest.raises(ontodex.InvalidInput, match="2"):
        fresh.add([{"id": "a", "text": "tea"}, {"id": "a", "text": "coffee"}])
    assert not fresh.exists()


def test_paths_are_read_as_files_but_strings_never_are(notes, tmp_path):
    (tmp_path / "memo.txt").write_text("Wheat harvest")
    [from_file] = notes.add(tmp_path / "memo.txt").documents
    [from_string] = notes.add(str(tmp_path / "memo.txt")).documents
    assert from_file.id == "memo.txt"
    assert notes.get(from_string.id).text.endswith("memo.txt")


def test_a_deleted_document_leaves_every_view_and_the_file(news, select, index):
    news.add({"id": "secret", "text": "Coffee quotas qwzxcv", "owner": "asdfgh"})
    clustering = news.cluster(k=6)
    query = 'SELECT ?d { { ?d dcterms:identifier "secret" } UNION { ?d ?p "asdfgh" } }'
    assert select(news, query)
    news.remove("secret")
    assert not select(news, query)
    assert "secret" not in [one.id for one in clustering.assignments().items]
    assert sum(cluster.size for cluster in clustering.clusters) == len(news) == 90
    with pytest.raises(ontodex.NotFound):
        news.get("secret")
    index.close()
    assert b"asdfgh" not in (index.folder / "ontodex.sqlite").read_bytes()


def test_one_post_changes_no_other_documents_scores_until_the_collection_doubles(notes):
    notes.add([{"id": n, "text": f"coffee {'tea' if n else 'wheat'}"} for n in range(10)])
    before = notes.get(0).subjects
    notes.add([{"id": n, "text": "wheat"} for n in range(10, 19)])
    assert notes.get(0).subjects == before
    notes.add({"id": 19, "text": "wheat"})
    assert notes.get(0).subjects != before


def test_text_in_a_script_without_spaces_is_kept_with_a_note(notes):
    added = notes.add({"id": "zh", "text": "咖啡价格今年大幅上涨"})
    assert "'zh'" in added.notes[0]
    assert notes.get("zh").text == "咖啡价格今年大幅上涨"


def test_documents_are_paged_in_order_of_id(news):
    page = news.documents(offset=88, limit=5)
    assert (page.total, [one.id for one in page.items]) == (90, ["story-89", "story-90"])
