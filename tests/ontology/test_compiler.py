import json
import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontodex.errors import InvalidInput, LimitExceeded
from ontology.graphs import EX, PREFIXES, ancestors, compiled, labels, row


@pytest.mark.parametrize(
    "turtle",
    [
        ":Cat skos:broader :Pet . :Pet skos:broader :Animal .",
        ":Animal skos:narrower :Pet . :Pet skos:narrower :Cat .",
        ":Cat skos:broader :Pet ; skos:broaderTransitive :Animal . :Pet skos:broader :Animal .",
        ":Cat isothes:broaderGeneric :Pet . :Pet skos:broader [ skos:broader :Animal ] .",
        """:is rdfs:subPropertyOf :kind . :kind rdfs:subPropertyOf skos:broader .
           :has owl:inverseOf :is . :Cat :is :Pet . :Animal :has :Pet .""",
        ":has owl:equivalentProperty skos:narrower . :Animal :has :Pet . :Pet :has :Cat .",
        ":Cat a :Pet . :Pet rdfs:subClassOf :Animal . :Animal rdfs:subClassOf owl:Thing .",
        """:Cat owl:equivalentClass [ owl:intersectionOf (:Pet [ owl:unionOf (:X :Y) ]) ] .
           :Animal owl:equivalentClass [ owl:unionOf (:Pet :Beast) ] .""",
        """:Cat rdfs:subClassOf [ owl:intersectionOf ([ owl:intersectionOf (:Pet) ]) ] .
           :Pet owl:intersectionOf (:Animal) .""",
    ],
)
def test_each_way_to_state_a_hierarchy_gives_the_same_one(turtle):
    assert ancestors(compiled(turtle)[0], "cat") == {"pet": 1, "animal": 2}


def test_a_shared_ancestor_counts_once_at_the_shorter_distance():
    concepts, _ = compiled(":Cat skos:broader :Pet, :Animal . :Pet skos:broader :Animal .")
    assert ancestors(concepts, "cat") == {"pet": 1, "animal": 1}


CYCLE = ":Egg {0} :Hen . :Hen {0} :Chick . :Chick {0} :Egg ."


@pytest.mark.parametrize("link", ["skos:broader", "rdfs:subClassOf"])
def test_a_cycle_loads_and_is_named(link):
    concepts, report = compiled(CYCLE.format(link))
    assert ancestors(concepts, "egg") == {"hen": 1, "chick": 2}
    assert report.cycles.examples == ("chick -> egg -> hen -> chick",)
    assert report.roots.count == 0


def test_extended_rdfs_refuses_a_cycle_of_classes_only():
    with pytest.raises(InvalidInput, match="chick -> egg -> hen -> chick"):
        compiled(CYCLE.format("rdfs:subClassOf"), acyclic=True)
    _, report = compiled(CYCLE.format("skos:broader"), ":Car rdfs:subClassOf :Van .", acyclic=True)
    assert report.cycles.count == 1


@pytest.mark.parametrize("link", ["owl:sameAs", "owl:equivalentClass"])
def test_a_chain_of_synonyms_is_one_concept(link):
    concepts, _ = compiled(f"""
        :UnmannedVehicle a rdfs:Class ; rdfs:subClassOf :Aircraft ; {link} :uav .
        :uav {link} :Drone . :Drone rdfs:subClassOf :Robot . :Reaper rdfs:subClassOf :uav .""")
    assert labels(concepts, "unmanned vehicle") == {"unmanned vehicle", "uav", "drone"}
    assert ancestors(concepts, "reaper") == {"unmanned vehicle": 1, "aircraft": 2, "robot": 2}
    assert concepts.iris[concepts.aliases[EX + "uav"]] == EX + "UnmannedVehicle"


FILES = [
    ":Jet rdfs:subClassOf b:Aircraft ; owl:sameAs :JetPlane .",
    'b:Aircraft a rdfs:Class ; rdfs:subClassOf c:Vehicle ; rdfs:label "plane"@en, "aircraft"@en .',
    "c:Vehicle a rdfs:Class . c:Ship rdfs:subClassOf c:Vehicle ; :near :Jet .",
    ":Boat owl:sameAs c:Ship . :Raft owl:deprecated true ; dcterms:isReplacedBy :Boat, :Jet .",
]


@given(st.permutations(FILES))
def test_files_join_into_one_hierarchy_in_any_order(files):
    concepts, report = compiled(*files)
    expected, expected_report = compiled(*FILES)
    assert ancestors(concepts, "jet") == {"aircraft": 1, "vehicle": 2}
    assert (concepts.iris, concepts.aliases) == (expected.iris, expected.aliases)
    assert (concepts.labels.text, report) == (expected.labels.text, expected_report)


def test_embedded_schema_classes_are_no_concepts_but_an_ontology_beside_them_is():
    concepts, report = compiled("""
        skos:Collection a owl:Class ; rdfs:label "Collection" . :Found a owl:Class .
        :Term rdfs:subClassOf skos:Concept . foaf:Person rdfs:subClassOf foaf:Agent .
        :Cat a :Term . :Pets a skos:Collection ; skos:prefLabel "pets" ; skos:member :Cat .
        b:Car rdfs:subClassOf b:Vehicle . b:Road a owl:Class .""")
    assert concepts.names == ["cat", "car", "road", "vehicle"]
    assert report.schema_classes.count == 4


@pytest.mark.parametrize(
    ("turtle", "count"),
    [
        (":Cat skos:exactMatch b:Feline .", 3),
        (":Cat skos:exactMatch c:x . b:Feline skos:exactMatch c:x .", 3),
        (":Cat skos:exactMatch :Lion .", 4),
        (":Cat skos:exactMatch c:x . :Lion skos:exactMatch c:x .", 4),
        (":Cat skos:exactMatch b:Feline . :Lion skos:exactMatch b:Feline .", 4),
        (":Cat skos:exactMatch b:Feline, c:x . :Lion skos:exactMatch c:x .", 3),
        (":Cat skos:topConceptOf :S ; skos:exactMatch :Lion .", 4),
        (":Cat skos:inScheme :S ; skos:exactMatch :Lion . :Lion skos:inScheme :T .", 3),
        (":Cat skos:inScheme :S ; skos:exactMatch b:Feline . b:Feline skos:inScheme :S .", 4),
    ],
)
def test_exact_matches_join_across_schemes_and_never_within_one(turtle, count):
    declared = "".join(f"{c} a skos:Concept ." for c in (":Cat", ":Lion", "b:Feline", "b:Dog"))
    assert compiled(declared, turtle)[1].concepts == count


@pytest.mark.parametrize(
    "mark",
    ["owl:deprecated true", 'owl:deprecated "true"', "a owl:DeprecatedClass", 'b:retired "2021"',
     "rdfs:subClassOf oboinowl:ObsoleteClass", "b:status b:DEPRECATED"],
)  # fmt: skip
def test_a_withdrawn_concept_is_gone_and_its_children_keep_their_ancestors(mark):
    concepts, report = compiled(f"""
        :Cat skos:broader :Pet ; owl:deprecated false . :Pet skos:broader :Animal ; {mark} .""")
    assert concepts.labels.text == ["animal", "cat"]
    assert ancestors(concepts, "cat") == {"animal": 1}
    assert report.deprecated.examples == (EX + "Pet",)


def test_a_replacement_takes_the_labels_through_a_chain():
    concepts, report = compiled("""
        obo:X_1 a owl:Class ; rdfs:label "radio" . :Valve rdfs:subClassOf :c1 .
        :c1 rdfs:label "obsolete wireless" ; dcterms:isReplacedBy :c2 .
        :c2 owl:deprecated true ; obo:IAO_0100001 "X:1" ; dcterms:isReplacedBy :c1 .""")
    assert labels(concepts, "radio") == {"radio", "wireless"}
    assert concepts.names[concepts.aliases[EX + "c1"]] == "radio"
    assert ancestors(concepts, "valve") == {"radio": 1}
    assert report.replaced.count == 2


@pytest.mark.parametrize(
    "link",
    [
        ":Wheel dcterms:isPartOf :Car",
        ":Wheel odx:memberOf :Car",
        ":Car :hasPart :Wheel",
        ":Wheel isothes:broaderPartitive :Car",
        ":Wheel rdfs:subClassOf [ owl:onProperty obo:BFO_0000050 ; owl:someValuesFrom :Car ]",
        ":fitted rdfs:subPropertyOf obo:BFO_0000050 . :Wheel :fitted :Car",
    ],
)
def test_part_whole_links_are_gathered(link):
    concepts, _ = compiled(f":Wheel a owl:Class . :Car a owl:Class . {link} .")
    assert row(concepts, concepts.relations["part-of"], "wheel") == {"car": True}


def test_associations_are_symmetric():
    concepts, _ = compiled(":Tea a skos:Concept ; skos:related :Cup . :Cup a skos:Concept .")
    assert row(concepts, concepts.related, "cup") == {"tea": True}


@pytest.mark.parametrize(
    "turtle", ["", ":me a foaf:Person .", ":Old a owl:Class ; owl:deprecated true ."]
)
def test_a_graph_without_concepts_is_refused(turtle):
    with pytest.raises(InvalidInput, match="no concepts"):
        compiled(turtle)


def test_an_expression_that_contains_itself_is_refused():
    with pytest.raises(LimitExceeded, match="contains itself"):
        compiled(":Cat rdfs:subClassOf _:x . _:x owl:intersectionOf (_:x :Pet) .")


def test_the_report_cuts_long_lists_and_survives_json_and_pickle():
    _, report = compiled(
        ":o a owl:Ontology ; owl:imports b:o, c:o . b:o a owl:Ontology .",
        *(f':c{n} skos:prefLabel "word {n // 2}" .' for n in range(60)),
    )
    assert (report.ambiguous_labels.count, len(report.ambiguous_labels.examples)) == (30, 20)
    assert report.imports.examples == ("http://example.org/c#o",)
    assert json.loads(json.dumps(report.as_dict())) == report.as_dict()
    assert pickle.loads(pickle.dumps(report)) == report


def test_the_reasoner_is_not_imported_without_axioms():
    script = """
import sys, pyoxigraph
from ontodex.ontology.compiler import compile_graph
store = pyoxigraph.Store()
store.load(sys.argv[1], pyoxigraph.RdfFormat.TURTLE)
compile_graph(store)
sys.exit("owlrl" in sys.modules)
"""
    subprocess.run(
        [sys.executable, "-c", script, PREFIXES + ":Cat skos:broader :Pet ."], check=True
    )
