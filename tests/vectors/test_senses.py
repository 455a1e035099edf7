import pytest

from ontodex.settings import MatchSettings
from text.small_ontologies import load, name, names

CRANES = """
:bird a skos:Concept ; skos:prefLabel "bird" .
:machine a skos:Concept ; skos:prefLabel "machine" .
:heron a skos:Concept ; skos:prefLabel "heron" ; skos:broader :bird .
:digger a skos:Concept ; skos:prefLabel "digger" ; skos:broader :machine .
:wader a skos:Concept ; skos:prefLabel "crane" ; skos:broader :bird .
:hoist a skos:Concept ; skos:prefLabel "hoist" ; skos:altLabel "crane" ; skos:broader :machine .
:dock a skos:Concept ; skos:prefLabel "dock" ; skos:related :hoist .
"""


@pytest.mark.parametrize(
    ("context", "sense"),
    [
        ("", "wader"),
        ("heron", "wader"),
        ("machine", "hoist"),
        ("digger", "hoist"),
        ("dock", "hoist"),
        ("hoist", "hoist"),
    ],
)
def test_parents_siblings_relations_and_synonyms_outweigh_the_preferred_label(context, sense):
    assert names(load(CRANES), f"a crane, {context}")[0] == sense


def test_context_never_leaks_into_the_next_text():
    ontology = load(CRANES)
    analysis = ontology.analyser()(["a crane, a digger", "a crane"], spans=True)
    assert [name(ontology.matches(analysis, at)[0].concept) for at in (0, 1)] == ["hoist", "wader"]


def test_the_first_sense_setting_ignores_context():
    ontology = load(CRANES)
    analysis = ontology.analyser(MatchSettings(senses="first"))(["a crane, a digger"], spans=True)
    assert name(ontology.matches(analysis, 0)[0].concept) == "wader"
