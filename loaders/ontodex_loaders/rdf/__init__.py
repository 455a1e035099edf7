"""Ontology files of any supported format to RDF triples."""
