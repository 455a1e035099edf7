from datetime import date
from decimal import Decimal

import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontodex_loaders.documents import values
from ontodex_loaders.documents.document import Document, Fields
from ontodex_loaders.documents.records import from_records
from ontodex_loaders.errors import LoadError, TooLarge

PROSE = "Coffee prices rose again in the spring"


def one(record, **options):
    (document,) = from_records([record], **options).documents
    return document


@pytest.mark.parametrize(
    ("given_id", "kept"),
    [(17, "17"), (17.0, "17"), (0, "0"), (1.5, "1.5"), (np.int64(3), "3"), (10**25, "1" + "0" * 25)]
    + [(name, name) for name in ("007", "a/b#c d", "é?", " x ")],
)
def test_ids_become_strings_intact(given_id, kept):
    assert one({"id": given_id, "text": ""}).id == kept


def test_the_same_post_twice_is_one_document():
    first, reordered = {"text": "a", "x": 1, "y": 2}, {"y": 2, "x": 1, "text": "a", "id": None}
    assert one(first).id == one(reordered).id
    batch = from_records([first, reordered, "a", {"text": "a"}, {"title": "a", "text": ""}])
    assert len(batch.documents) == 3


def test_a_repeated_id_names_both_records():
    with pytest.raises(LoadError, match="record 3: the id '1' is already used by record 1"):
        from_records([{"id": 1, "text": "a"}, "b", Document("1", "", "a", {})])


def test_lists_and_nulls_are_accepted():
    record = {"id": "1", "title": None, "text": ["a", None, "b"], "tags": ["x", 2], "by": None}
    assert one(record) == Document("1", "", "a\n\nb", {"tags": ["x", 2], "by": None})
    assert one({"text": None}).text == one({"text": float("nan")}).text == ""


def test_markup_and_formulas_stay_text():
    title = '<script>alert("x")</script> =SUM(A1)'
    assert one({"title": title, "text": title}).title == title


def test_python_values_become_json():
    record = {"text": "", 1: date(2024, 1, 31), "a": np.arange(2), "d": Decimal("1.5"), "s": {2, 1}}
    assert one(record).metadata == {"1": "2024-01-31", "a": [0, 1], "d": 1.5, "s": [1, 2]}


def test_a_fetched_document_can_be_posted_again():
    document = Document("1", "t", "x", {"year": 2024})
    assert one(orjson.loads(orjson.dumps(document))) == document


@pytest.mark.parametrize(
    "posted",
    [
        {"text": "a"},
        {"text": "a", "items": [{"text": "b"}]},
        {"body": "a", "authors": [{"name": "b"}]},
        {"description": "export", "documents": [{"text": "a"}]},
        {"count": 1, "stories": [{"text": "a"}]},
        {"response": {"docs": [{"text": "a"}]}},
        {"texts": ["a"]},
        "a",
        iter(["a"]),
    ],
)
def test_wrappers_are_told_from_documents(posted):
    assert [document.text for document in from_records(posted).documents] == ["a"]


@pytest.mark.parametrize("name", ["Text", "full_text", "Abstract", "Beschwerde"])
def test_the_text_is_found_by_name_or_as_the_only_prose(name):
    record = {"Doc ID": 1, "Headline": "h", name: PROSE, "by": "a desk"}
    assert one(record) == Document("1", "h", PROSE, {"by": "a desk"})


@pytest.mark.parametrize("other", ["body", "Volltext"])
def test_several_candidates_are_listed_with_the_flag_that_chooses(other):
    record = {"abstract": "Short", other: PROSE}
    with pytest.raises(LoadError, match=rf"'abstract', '{other}'.*--text-field \(text_field"):
        one(record)
    assert one(record, fields=Fields(text=other.upper())).text == PROSE
    assert one({**record, "text": "wins"}).text == "wins"


@pytest.mark.parametrize("part", ["text", "title", "id"])
def test_a_named_field_that_is_absent_lists_the_choices(part):
    with pytest.raises(LoadError, match=rf"'nope'. Choose from 'text', 'x' with --{part}-field"):
        one({"text": "a", "x": 1}, fields=Fields(**{part: "nope"}))


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"txet": "b"}, "'text' is missing"),
        ({"text": {"a": 1}}, "the text is an object"),
        ({"id": [1], "text": "b"}, "the id is"),
        ({"id": "x" * 1001, "text": "b"}, "longer than 1,000"),
        (None, "found null"),
        (7, "type int"),
    ],
)
def test_a_bad_record_is_named_or_on_request_skipped(bad, cause):
    records = [{"text": "a"}, bad, {"text": "c"}]
    with pytest.raises(LoadError, match=f"^record 2: .*{cause}.*--skip-bad"):
        from_records(records)
    batch = from_records(records, skip_bad=True)
    assert [document.text for document in batch.documents] == ["a", "c"]
    assert [(entry.where, cause in entry.cause) for entry in batch.skipped] == [("record 2", True)]


def test_size_and_nesting_are_limited():
    nested = []
    for _ in range(values.MAX_NESTING - 2):
        nested = [nested]
    assert one({"text": "", "x": nested}).metadata == {"x": nested}
    loop = {}
    loop["x"] = loop
    for extra in ([nested], loop, "x" * values.MAX_METADATA_BYTES):
        with pytest.raises(TooLarge):
            one({"text": "", "x": extra})
    with pytest.raises(TooLarge, match="10,000,000 characters"):
        one("x" * (values.MAX_CHARACTERS + 1))


TEXTS = st.text(st.sampled_from("aé😀\0\ud83d\ude00"))
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner),
    max_leaves=8,
)


@given(TEXTS, VALUES)
def test_every_document_survives_a_trip_through_json(text, value):
    document = one({"id": text, "title": text, "text": text, "x": value})
    assert Document(**orjson.loads(orjson.dumps(document))) == document
