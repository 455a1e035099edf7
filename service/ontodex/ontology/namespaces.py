"""The vocabularies that ontologies are written in."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOSXL = "http://www.w3.org/2008/05/skos-xl#"
ISOTHES = "http://purl.org/iso25964/skos-thes#"
ONTOLEX = "http://www.w3.org/ns/lemon/ontolex#"
LEXINFO = "http://www.lexinfo.net/ontology/3.0/lexinfo#"
OBO = "http://purl.obolibrary.org/obo/"
OBOINOWL = "http://www.geneontology.org/formats/oboInOwl#"
DCTERMS = "http://purl.org/dc/terms/"
FOAF = "http://xmlns.com/foaf/0.1/"
ODX = "urn:ontodex:"

# The classes that withdrawn terms are filed under.
BINS = (OWL + "DeprecatedClass", OBOINOWL + "ObsoleteClass")

# Their terms are never concepts, and what a file says about them alone changes nothing.
STRUCTURAL = (RDF, RDFS, OWL, XSD, SKOS, SKOSXL, ISOTHES, ONTOLEX, LEXINFO, OBOINOWL)

# A thesaurus uses these to describe itself. Alone, each can be loaded as an ontology.
DESCRIPTIVE = (
    DCTERMS,
    FOAF,
    "http://creativecommons.org/ns#",
    "http://purl.org/dc/dcmitype/",
    "http://rdfs.org/ns/void#",
    "http://www.w3.org/ns/dcat#",
    "http://www.w3.org/ns/prov#",
)
