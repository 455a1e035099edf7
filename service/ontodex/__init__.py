"""Ontodex: see documents through an ontology."""
