import gzip

import pytest
from pyoxigraph import RdfFormat, parse, serialize

from loaders.documents.samples import zipped
from ontodex_loaders.errors import LoadError, TooLarge
from ontodex_loaders.rdf.read import read_ontology, read_quads
from ontodex_loaders.source import Source

NT = '<http://e/a> <http://e/p> "café" .'
BODY = '<rdf:Description rdf:about="http://e/a"><e:p>café</e:p></rdf:Description>'
OPEN = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://e/">'
XML = f"{OPEN}{BODY}</rdf:RDF>"
BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


def sources(*files):
    return [Source("file.txt", f.encode() if isinstance(f, str) else f) for f in files]


def facts(*files):
    quads = read_ontology(sources(*files)).store
    return {tuple(term.value.split("#")[-1] for term in quad.triple) for quad in quads}


@pytest.mark.parametrize(
    "file",
    [
        NT,
        "\ufeff" + NT,
        NT[:-1] + "<http://e/g> .",
        '@prefix e: <http://e/> . e:g { e:a e:p "café" }',
        '{"@id": "http://e/a", "http://e/p": "café", "undefined": 1}',
        ('<?xml version="1.0" encoding="UTF-16"?>' + XML).encode("utf-16"),
        "<!DOCTYPE rdf:RDF [<!ENTITY c 'café'>]>" + XML.replace("café", "&c;"),
        XML.replace("café", "ca<![CDATA[fé]]>"),
        gzip.compress(XML.encode()),
        zipped({"README.md": "Terms\n", "catalog.xml": "<c xmlns='a:b'/>", "a.rdf": XML}),
        zipped({"logo.gif": "GIF89a\0\0", "a.nt": NT}),
    ],
)
def test_every_format_gives_the_same_triple(file):
    expected = list(parse(NT, RdfFormat.N_TRIPLES))
    assert list(read_ontology(sources(file)).store) == expected == list(read_quads(sources(file)))


@pytest.mark.parametrize(
    ("file", "error", "cause"),
    [
        ("", LoadError, "empty"),
        (OPEN + BODY, LoadError, "cut off"),
        (OPEN + "</rdf:RDF>", LoadError, "no triples"),
        ("<!DOCTYPE html><html><body>404</body></html>", LoadError, "HTML"),
        ('<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', LoadError, "Save as"),
        ("Prefix(:=<http://e/>)\nOntology()", LoadError, "Save as"),
        ('{"@context": "http://e.invalid/c"}', LoadError, "remote"),
        (zipped({"a.nt": NT, "b.nt": NT[:-4]}), LoadError, "b.nt"),
        (f'<!DOCTYPE r [<!ENTITY e0 "ha">{BOMB}]>{XML}', TooLarge, "entities"),
        (OPEN + "<e:a>" * 2000, TooLarge, "deep"),
        ("<a:a> <a:p> " + "<<( <a:a> <a:p> " * 200, TooLarge, "deep"),
        ('{"@graph":' * 200 + "{}" + "}" * 200, TooLarge, "deep"),
        ("term,broader\n,drink\n", LoadError, "line 2"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_cause(file, error, cause):
    with pytest.raises(error, match=cause):
        read_ontology(sources(file))


def test_extended_rdfs_loads_as_printed_and_joins_other_files():
    jets = '<rdf:Class rdf:ID="747"><rdf:subClassOf rdf:resource="upper.rdf#Jet"/></rdf:Class>' * 2
    files = sources(jets, '<rdf:Class rdf:ID="Jet"/>')
    parsed = read_ontology(files)
    assert parsed.acyclic
    assert set(parsed.store) == set(read_quads(files))
    assert parsed.store.query(
        "PREFIX : <urn:ontodex:local#> PREFIX s: <http://www.w3.org/2000/01/rdf-schema#> "
        "ASK { :747 s:subClassOf :Jet . :Jet a s:Class }"
    )


def test_slightly_invalid_terms_are_repaired_and_parse_back():
    store = read_ontology(sources('<http://e/a b|%> <http://e/p> "x"@en_GB .')).store
    [quad] = parse(serialize(store, format=RdfFormat.N_QUADS), RdfFormat.N_QUADS)
    assert (quad.subject.value, quad.object.language) == ("http://e/a%20b%7C%25", "en-gb")


def test_blank_nodes_of_different_files_stay_apart():
    files = sources(*["_:a <a:p> <a:o> ."] * 2)
    assert len(read_ontology(files).store) == len(set(read_quads(files))) == 2


def test_obo_maps_to_owl():
    found = facts('[Term]\nid: X:1\nsynonym: "a!" EXACT []\nrelationship: part_of X:2 ! whole\n')
    obo = "http://purl.obolibrary.org/obo/"
    assert (obo + "X_1", "hasExactSynonym", "a!") in found
    assert {("onProperty", obo + "BFO_0000050"), ("someValuesFrom", obo + "X_2")} < {
        fact[1:] for fact in found
    }


def test_a_term_table_maps_to_skos():
    assert facts("Preferred Term,BT,Synonyms\ntea,drink,chai; cha\n") == {
        *((term, "type", "Concept") for term in ("tea", "drink")),
        *((term, "prefLabel", term) for term in ("tea", "drink")),
        *(("tea", "altLabel", label) for label in ("chai", "cha")),
        ("tea", "broader", "drink"),
    }


def test_a_broader_term_finds_its_row_however_it_is_typed():
    assert ("tea", "broader", "drink") in facts("term,broader\ntea,Ｄrink.\ndrink,\n")


def test_every_public_thesaurus_parses(data):
    files = [Source("file", path.read_bytes()) for path in (data / "thesauri").iterdir()]
    assert min(len(read_ontology([file]).store) for file in files) > 1000
