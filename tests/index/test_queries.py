import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontodex
from ontodex.index.search.queries import MAX_TERMS
from ontodex.index.search.syntax import MAX_CHARACTERS, MAX_NESTING
from thesauri import stories

PIECES = [
    *'()"“”<>:=[]*-.\\ \n\0é中🚢',
    *("AND", "OR", "NOT", " AND ", " OR ", " NOT ", "..", " TO ", "wheat", "crude oil", "1e999"),
    *("cluster:", "id:", "place:", "2020", "2020-13", "1", "<urn:ontodex:commodities#grain>"),
]


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    with ontodex.open(tmp_path_factory.mktemp("data")) as index:
        collection = index.collection("news", ontology="commodities")
        collection.add(stories(), minimal=True)
        yield collection


@pytest.mark.parametrize(
    ("query", "position", "advice"),
    [
        ("wheat (corn", 7, "never closed"),
        ("wheat) corn", 6, "never opened"),
        ('wheat "corn', 7, "quotation mark"),
        ("wheat AND", 10, "should follow"),
        ("OR wheat", 1, "before OR"),
        ("wheat ()", 8, "before )"),
        ('wheat ""', 7, "no word"),
        ("wheat <a b>", 7, "closing >"),
        ("wheat <urn:x>", 7, "no concept <urn:x>"),
        ("http://example.org/a", 1, "angle brackets"),
        ("wheat -corn", 7, "NOT corn"),
        ("year:>soon", 1, "numbers or ISO dates"),
        ("date:>2020-13", 1, "numbers or ISO dates"),
        ("a year:>", 3, "needs a value"),
        ("title:wheat", 1, "Leave out title:"),
        ("cluster:0", 1, "no current clustering"),
        ("*", 1, "empty query"),
        ("wheat 小麦", 7, "without spaces"),
        ("a \ud83d", 3, "half of a Unicode character"),
    ],
)
def test_a_faulty_query_is_refused_with_its_position(news, query, position, advice):
    with pytest.raises(ontodex.InvalidInput, match=f"character {position}: .*{re.escape(advice)}"):
        news.search(query)


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda n: "wheat".ljust(n), MAX_CHARACTERS),
        (lambda n: " OR ".join(["wheat"] * n), MAX_TERMS),
        (lambda n: "(" * n + "wheat" + ")" * n, MAX_NESTING),
        (lambda n: "NOT " * n + "wheat", MAX_NESTING),
    ],
)
def test_each_limit_is_exact(news, make, limit):
    assert news.search(make(limit)).total == news.search("wheat").total > 0
    with pytest.raises(ontodex.LimitExceeded):
        news.search(make(limit + 1))


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text())
def test_any_query_is_answered_or_refused_clearly(news, query):
    try:
        results = news.search(query, limit=2)
    except ontodex.InvalidInput as error:
        position = int(re.search(r"character (\d+)", str(error))[1])
        assert 1 <= position <= len(query) + 1
        return
    for hit in results.hits:
        assert all(0 <= start < end <= len(hit.snippet) for start, end in hit.highlights)
    if results.terms:
        assert results.total + news.search(f"NOT ({query} )", limit=0).total == len(news)
