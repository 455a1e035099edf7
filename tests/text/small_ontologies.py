"""Small ontologies for tests, loaded as a user's file would be."""

import json
from urllib.parse import quote, unquote

import ontodex
from ontodex_loaders.source import Source

BASE = "http://example.org/"
PREFIXES = f"""
@prefix : <{BASE}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix skosxl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix dct: <http://purl.org/dc/terms/> .
"""
FORMS = {
    "skos": "a skos:Concept ; skos:prefLabel {}",
    "rdfs": "a rdfs:Class ; rdfs:label {}",
}


def load(turtle, **settings):
    return ontodex.load_ontology(Source("test.ttl", (PREFIXES + turtle).encode()), **settings)


def concepts(labels, form="skos", spell=str):
    """Turtle for one concept per label, whose `name` is that label."""
    return "".join(
        f"<{BASE}{quote(label, safe='')}> "
        f"{FORMS[form].format(json.dumps(spell(label), ensure_ascii=False))} .\n"
        for label in labels
    )


def name(iri):
    return unquote(iri.removeprefix(BASE))


def names(ontology, text):
    return [name(match.concept) for match in ontology.annotate(text)]


def spans(ontology, text):
    """Each match as the text that it covers and the label that it shows."""
    return [(text[match.start : match.end], match.label) for match in ontology.annotate(text)]
