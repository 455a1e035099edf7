"""From an ontology file to matches and ancestors."""

import gzip
import io
import lzma
import pickle

import openpyxl
import pytest
import rdflib

import ontodex
from loaders.documents.samples import zipped
from text.small_ontologies import BASE, PREFIXES, load, name, names, spans

DRINKS = """
:drink a skos:Concept ; skos:prefLabel "drink"@en .
:coffee a skos:Concept ; skos:prefLabel "coffee"@en ; skos:altLabel "java"@en ;
    skos:broader :drink .
:mocha a skos:Concept ; skos:prefLabel "mocha"@en ; skos:broader :coffee .
:tea a skos:Concept ; skos:prefLabel "tea"@en ; skos:broader :drink .
:cup a skos:Concept ; skos:prefLabel "cup"@en .
"""
XML = """<?xml version="1.0" encoding="{}"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
         xmlns:skos="http://www.w3.org/2004/02/skos/core#">
  <skos:Concept rdf:about="#c1"><skos:prefLabel>drink</skos:prefLabel></skos:Concept>
  <skos:Concept rdf:about="#c2">
    <skos:prefLabel>café</skos:prefLabel><skos:broader rdf:resource="#c1"/>
  </skos:Concept>
</rdf:RDF>"""
EXTENDED = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">{}</rdf:RDF>'


def above(ontology, text):
    """The ancestors, by label, of the one concept that `text` names."""
    (match,) = ontology.annotate(text)
    return {ontology.label(iri): far for iri, far in ontology.broader(match.concept).items()}


def saved(folder, file, content):
    path = folder / file
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    "turtle",
    [
        ':c1 a skos:Concept ; skos:prefLabel "wind turbine" .',
        ':c1 a skos:Concept ; skos:prefLabel "wind turbine"@en-GB, "éolienne"@fr .',
        ':c1 a skos:Concept ; skosxl:prefLabel [ skosxl:literalForm "wind turbine"@en ] .',
        ':WindTurbine a owl:Class ; rdfs:label "turbina eólica"@pt .',
    ],
)
def test_labels_match_however_they_are_stated(turtle):
    assert spans(load(turtle), "Two wind turbines") == [("wind turbines", "wind turbine")]


def test_an_opaque_concept_links_its_neighbours_and_never_matches():
    ontology = load(
        DRINKS + ":c_4711 skos:broader :tea ; a skos:Concept . :cup skos:broader :c_4711 ."
    )
    assert above(ontology, "cup c_4711 4711 c 4711") == {"c_4711": 1, "tea": 2, "drink": 3}


@pytest.mark.parametrize(
    "links",
    [
        ":tea skos:narrower :cup .",
        ":under rdfs:subPropertyOf skos:broader . :cup :under :tea .",
        ":cup skos:broader :tea . :drink skos:broader :cup .",
    ],
    ids=["narrower", "sub-property", "cycle"],
)
def test_any_statement_of_a_hierarchy_gives_ancestors(links):
    assert above(load(DRINKS + links), "a cup") == {"tea": 1, "drink": 2}


def test_a_shared_ancestor_counts_once_with_its_shortest_path():
    ontology = load(DRINKS + ":cup skos:broader :mocha, :tea .")
    assert above(ontology, "cup") == {"mocha": 1, "tea": 1, "coffee": 2, "drink": 2}
    assert list(map(name, ontology.path(BASE + "cup", BASE + "drink"))) == ["cup", "tea", "drink"]


def test_extended_rdfs_joins_files_synonyms_and_camel_case_in_any_order(tmp_path):
    upper = """<rdf:Class rdf:ID="Vehicle"/>
        <rdf:Class rdf:ID="Aircraft"><rdf:subClassOf rdf:resource="#Vehicle"/></rdf:Class>"""
    lower = """<rdf:Class rdf:ID="UnmannedAerialVehicle">
          <rdf:subClassOf rdf:resource="#Aircraft"/><rdf:sameAs rdf:resource="#Drone"/>
        </rdf:Class>
        <rdf:Class rdf:ID="Drone"><rdf:sameAs rdf:resource="#uav"/></rdf:Class>
        <rdf:Class rdf:ID="Boeing747"/><rdf:Class rdf:ID="F-16"/><rdf:Class rdf:ID="HTTPServer"/>"""
    files = [
        saved(tmp_path, f"{at}.rdf", EXTENDED.format(x)) for at, x in enumerate([upper, lower])
    ]
    for order in (files, files[::-1]):
        ontology = ontodex.load_ontology(order)
        drones = ontology.annotate("unmanned aerial vehicles, or drones, or UAVs")
        assert len(drones) == 3
        assert len({match.concept for match in drones}) == 1
        assert above(ontology, "a uav") == {"aircraft": 1, "vehicle": 2}
        found = dict(spans(ontology, "a Boeing 747, an F-16 and an HTTP server"))
        assert list(found) == ["Boeing 747", "F-16", "HTTP server"]


def test_ids_that_are_no_xml_names_load_and_match(tmp_path):
    classes = """<rdf:Class rdf:ID="Jet"/>
        <rdf:Class rdf:ID="F/A-22"><rdf:subClassOf rdf:resource="#Jet"/></rdf:Class>
        <rdf:Class rdf:ID="Raptor"><rdf:subClassOf rdf:resource="#F/A-22"/></rdf:Class>"""
    ontology = ontodex.load_ontology(saved(tmp_path, "jets.rdf", EXTENDED.format(classes)))
    assert spans(ontology, "two F/A-22s, not an A-22") == [("F/A-22s", "F/A-22")]
    assert above(ontology, "a raptor") == {"F/A-22": 1, "jet": 2}


def test_an_obo_instance_is_a_concept_below_its_term(tmp_path):
    obo = """format-version: 1.2
        [Term]\nid: G:1\nname: waterway
        [Term]\nid: G:2\nname: river\nis_a: G:1 ! waterway
        [Instance]\nid: G:3\nname: Nile\ninstance_of: G:2 ! river
        [Instance]\nid: G:4\nname: Sudd\ninstance_of: G:1\nrelationship: part_of G:3"""
    path = saved(tmp_path, "rivers.obo", obo)
    assert above(ontodex.load_ontology(path), "the Nile") == {"river": 1, "waterway": 2}
    assert above(ontodex.load_ontology(path, follow="part-of"), "the Sudd") == {"Nile": 1}


def test_a_replacement_takes_the_match_of_a_deprecated_concept():
    ontology = load(
        DRINKS
        + """:char a skos:Concept ; skos:prefLabel "char" ; owl:deprecated true ;
                 dct:isReplacedBy :tea .
             :mead a skos:Concept ; skos:prefLabel "mead" ; owl:deprecated true ."""
    )
    (subjects,) = ontodex.subjects(["mead and char"], ontology)
    assert [name(subject.concept) for subject in subjects] == ["tea"]


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("mark.rdf", XML.format("UTF-8").encode("utf-8-sig")),
        ("wide.rdf", XML.format("UTF-16").encode("utf-16")),
        ("misnamed.ttl", XML.format("UTF-8")),
        ("drinks.rdf.gz", gzip.compress(XML.format("UTF-8").encode(), mtime=0)),
        ("drinks.rdf.xz", lzma.compress(XML.format("UTF-8").encode())),
        ("drinks.zip", zipped({"release/drinks.rdf": XML.format("UTF-8")})),
        ("terms.csv", "term,broader,synonyms\ndrink,,\ncoffee,drink,café;java\n"),
        ("terms.tsv", "Term\tBT\tUF\ndrink\t\t\ncoffee\tdrink\tcafé, java\n"),
        (
            "terms.xlsx",
            workbook(
                [["About"], ["Our drinks"]],
                [["id", "term", "parent id", "synonyms"], [1, "drink"], [2, "coffee", 1, "café"]],
            ),
        ),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_file_matches_however_it_was_saved(tmp_path, file, content):
    assert above(ontodex.load_ontology(saved(tmp_path, file, content)), "a café") == {"drink": 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (XML.format("UTF-8")[:-40], "cut off"),
        ("<!DOCTYPE html><html><body>404</body></html>", "HTML"),
        (PREFIXES + ':report dct:title "Drinks" .', "no concepts"),
        (
            EXTENDED.format(
                '<rdf:Class rdf:ID="Hen"><rdf:subClassOf rdf:resource="#Egg"/></rdf:Class>'
                '<rdf:Class rdf:ID="Egg"><rdf:subClassOf rdf:resource="#Hen"/></rdf:Class>'
            ),
            "egg -> hen -> egg",
        ),
    ],
    ids=["cut", "page", "empty", "cycle"],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(ontodex.InvalidInput, match=cause):
        ontodex.load_ontology(saved(tmp_path, "bad.rdf", content))


@pytest.mark.parametrize("source", ["wordnot", "https://example.org/x.ttl", "x" * 5000, "", 7])
def test_something_that_is_no_ontology_is_refused(source):
    with pytest.raises(ontodex.OntodexError, match="ontology"):
        ontodex.load_ontology(source)


def test_a_new_version_of_a_file_forgets_a_dropped_synonym(tmp_path):
    path = saved(tmp_path, "drinks.ttl", PREFIXES + DRINKS)
    assert names(ontodex.load_ontology(path), "java") == ["coffee"]
    path.write_text(PREFIXES + DRINKS.replace('skos:altLabel "java"@en ;', ""))
    assert names(ontodex.load_ontology(path), "java") == []


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"keep": "coffee"}, ["coffee", "mocha"]),
        ({"exclude": [BASE + "coffee"]}, ["tea", "cup"]),
        ({"keep": "drink", "exclude": "mocha"}, ["coffee", "tea"]),
    ],
)
def test_only_kept_branches_match(settings, expected):
    assert names(load(DRINKS, **settings), "coffee, mocha, tea, cup") == expected


def test_follow_chooses_relations_and_depth():
    turtle = DRINKS + ":mocha :servedIn :cup ."
    assert above(load(turtle), "mocha") == {"coffee": 1, "drink": 2}
    follow = [{"relation": "broader", "depth": 1}, "served-in"]
    assert above(load(turtle, follow=follow), "mocha") == {"coffee": 1, "cup": 1}


def test_combined_ontologies_share_exactly_matched_concepts():
    other = """@prefix o: <http://example.com/other/> .
        o:c1 a skos:Concept ; skos:prefLabel "stimulant" .
        o:c2 a skos:Concept ; skos:prefLabel "joe" ; skos:broader o:c1 ;
            skos:exactMatch :coffee ."""
    ontology = ontodex.load_ontology([load(DRINKS), load(other), "places"])
    assert above(ontology, "joe") == above(ontology, "java") == {"drink": 1, "stimulant": 1}
    assert "Africa" in above(ontology, "Kenyan")


@pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
@pytest.mark.parametrize("kind", [rdflib.Graph, rdflib.Dataset])
def test_a_graph_goes_in_and_comes_out(kind):
    source = kind()
    source.parse(data=PREFIXES + DRINKS, format="turtle")
    ontology = ontodex.load_ontology(source)
    assert above(ontology, "mocha") == {"coffee": 1, "drink": 2}
    assert isinstance(ontology.graph, rdflib.Graph)
    assert set(ontology.graph) == set(source.triples((None, None, None)))
    rows = ontology.graph.query(
        f"SELECT ?c {{ ?c <{rdflib.SKOS.broader}>+ <{BASE}drink> }} ORDER BY ?c"
    )
    assert [name(row.c) for row in rows] == ["coffee", "mocha", "tea"]


def test_an_empty_or_invalid_graph_is_refused():
    graph = rdflib.Graph()
    with pytest.raises(ontodex.InvalidInput, match="empty"):
        ontodex.load_ontology(graph)
    graph.add((rdflib.URIRef(BASE + "green tea"), rdflib.RDF.type, rdflib.SKOS.Concept))
    with pytest.raises(ontodex.InvalidInput, match="green tea"):
        ontodex.load_ontology(graph)


def test_an_ontology_survives_pickling_with_its_settings():
    ontology = pickle.loads(pickle.dumps(load(DRINKS, exclude="tea")))
    assert names(ontology, "tea or coffee") == ["coffee"]


def test_stop_words_can_come_from_a_file(tmp_path):
    ontology = load(DRINKS, stop_words=saved(tmp_path, "stop.txt", "Cup\r\nsaucer\r\n"))
    assert names(ontology, "a cup of tea") == ["tea"]


@pytest.mark.parametrize(
    ("file", "text", "ancestor"),
    [
        ("acm-ccs2012.xml", "a decision diagram", "Mathematics of computing"),
        ("agrovoc-en.rdf.gz", "on sweet potatoes", "Plant products"),
        ("doid-cancer-slim.obo", "two lung carcinomas", "lung cancer"),
        ("edam-1.25.owl", "phylogenetic trees", "Data"),
        ("iptc-mediatopic-2022.ttl", "after earthquakes", "natural disaster"),
        ("pizza.owl", "with mozzarella toppings", "cheese topping"),
        ("schemaorg-30.0.jsonld", "two motorized bicycles", "Vehicle"),
        ("stw-9.06.ttl", "in Madagascar", "Africa"),
        ("uat-2014-skosxl.nt", "a spiral galaxy", "Galaxies"),
        ("uat-5.1.rdf", "a Michelson interferometer", "Observational astronomy"),
        ("yso-archaeology.ttl", "on underwater archaeology", "archaeology"),
    ],
)
def test_a_published_thesaurus_gives_matches_and_ancestors(data, file, text, ancestor):
    assert ancestor in above(ontodex.load_ontology(data / "thesauri" / file), text)


def test_schema_classes_inside_a_thesaurus_never_match(data):
    stw = ontodex.load_ontology(data / "thesauri" / "stw-9.06.ttl")
    assert stw.annotate("Found in a Collection") == []
