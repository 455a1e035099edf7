import json

import pytest

import ontodex
from thesauri import stories


@pytest.fixture
def index(tmp_path):
    with ontodex.open(tmp_path / "data") as opened:
        yield opened


@pytest.fixture
def news(index):
    collection = index.collection("news", ontology="commodities")
    collection.add(stories(), minimal=True)
    return collection


@pytest.fixture
def select():
    """Runs a SELECT on a collection, and gives its rows as sorted tuples of strings."""

    def rows(collection, query):
        answer = json.loads(collection.sparql(query, accept="application/sparql-results+json").body)
        names = answer["head"]["vars"]
        return sorted(
            tuple(row[name]["value"] for name in names) for row in answer["results"]["bindings"]
        )

    return rows
