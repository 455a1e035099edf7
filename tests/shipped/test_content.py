"""The structure of the model-written ontologies and stories, read with rdflib alone."""

import json
from collections import Counter, defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from rdflib import RDF, SKOS, Graph, Literal, Namespace

ROOT = Path(__file__).parents[2]
PLACES = Namespace("urn:ontodex:places#")
# rdflib's closed RDF namespace refuses the terms that the extended RDFS adds to it.
EXTENDED = Namespace(str(RDF))


@cache
def load(name):
    graph = Graph()
    for path in (ROOT / "ontologies" / name).iterdir():
        graph.parse(path)
    return graph


def local(iri):
    return iri.partition("#")[2]


def parents(name):
    """Map each declared concept's local name to those of its parents."""
    graph = load(name)
    if name == "vehicles":
        declared, link = graph.subjects(RDF.type), EXTENDED.subClassOf | RDF.type
    else:
        declared, link = graph.subjects(RDF.type, SKOS.Concept), SKOS.broader
    return {
        local(concept): {local(p) for p in graph.objects(concept, link) if p != EXTENDED.Class}
        for concept in declared
    }


@pytest.mark.parametrize(
    ("name", "root", "at_least"),
    [
        ("vehicles", "Vehicle", 100),
        ("commodities", "Commodity", 200),
        ("places", "PlacesOfTheWorld", 450),
    ],
)
def test_every_concept_descends_from_one_root(name, root, at_least):
    hierarchy = parents(name)
    TopologicalSorter(hierarchy).prepare()  # Raises on a cycle.
    assert set().union(*hierarchy.values()) <= hierarchy.keys()
    assert [concept for concept, above in hierarchy.items() if not above] == [root]
    assert len(hierarchy) >= at_least


@pytest.mark.parametrize(
    ("name", "meant"), [("commodities", set()), ("places", {"congo", "congolese", "georgia"})]
)
def test_no_label_names_two_concepts_unless_meant(name, meant):
    named = defaultdict(set)
    for concept, label in load(name).subject_objects(SKOS.prefLabel | SKOS.altLabel):
        named[label.partition(" (")[0].casefold().replace("-", " ")].add(concept)
    assert {label for label, concepts in named.items() if len(concepts) > 1} == meant


def test_each_vehicle_name_is_used_once():
    graph = load("vehicles")
    synonyms = list(graph.objects(None, EXTENDED.sameAs))
    names = Counter(local(iri) for iri in [*graph.subjects(RDF.type), *synonyms])
    assert [name for name, uses in names.items() if uses > 1] == []
    assert len(synonyms) >= 40


def test_no_vehicle_is_in_two_domains():
    hierarchy = parents("vehicles")
    domains = {}
    for name in TopologicalSorter(hierarchy).static_order():
        own = {name} & {"Aircraft", "Landcraft", "Watercraft"}
        domains[name] = own.union(*(domains[parent] for parent in hierarchy[name]))
    assert [name for name, found in domains.items() if len(found) > 1] == []
    assert domains["F-16"] == {"Aircraft"}
    assert domains["Frigate"] == {"Watercraft"}


def test_every_un_member_has_a_region_and_a_capital():
    graph = load("places")
    members = set(graph.subjects(PLACES.kind, Literal("UN member")))
    assert len(members) == 193
    for country in members:
        assert graph.value(country, SKOS.broader / PLACES.kind) == Literal("region"), country
        capitals = set(graph.subjects(PLACES.capitalOf, country))
        assert capitals, country
        assert capitals <= set(graph.subjects(SKOS.broader, country))


def test_the_stories_cross_vehicle_commodity_and_place_fully():
    path = ROOT / "service/ontodex/cli/demo-stories.jsonl"
    stories = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    cells = {(story["vehicle"], story["commodity"], story["place"]) for story in stories}
    assert [len(set(facet)) for facet in zip(*cells, strict=True)] == [3, 6, 5]
    assert len(cells) == len({story["id"] for story in stories}) == len(stories) == 90
