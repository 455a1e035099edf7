"""Bytes to RDF triples and bytes to documents: the only code that knows input formats."""
