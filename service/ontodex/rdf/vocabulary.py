"""The terms of the RDF model, and the prefixes that every query may use undeclared."""

from enum import StrEnum

PREFIXES = {
    "odx": "urn:ontodex:",
    "meta": "urn:ontodex:meta:",
    "dcterms": "http://purl.org/dc/terms/",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}

TURTLE_HEADER = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())


class Odx(StrEnum):
    """The closed odx namespace. Each member prints as its prefixed name."""

    Cluster = "odx:Cluster"
    Clustering = "odx:Clustering"
    Correction = "odx:Correction"
    Document = "odx:Document"
    LatticeNode = "odx:LatticeNode"
    TreeNode = "odx:TreeNode"
    Word = "odx:Word"

    action = "odx:action"
    below = "odx:below"
    cohesion = "odx:cohesion"
    content = "odx:content"
    correction = "odx:correction"
    describedBy = "odx:describedBy"
    extent = "odx:extent"
    height = "odx:height"
    inCluster = "odx:inCluster"
    inClustering = "odx:inClustering"
    intent = "odx:intent"
    label = "odx:label"
    mentions = "odx:mentions"
    number = "odx:number"
    ontology = "odx:ontology"
    ontologyVersion = "odx:ontologyVersion"
    origin = "odx:origin"
    parent = "odx:parent"
    quality = "odx:quality"
    settings = "odx:settings"
    similarTo = "odx:similarTo"
    size = "odx:size"
    term = "odx:term"
    value = "odx:value"
    weight = "odx:weight"


def expand(name: str) -> str:
    """The IRI that a prefixed name such as `skos:broader` stands for."""
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local
