"""The vocabulary, results as triples, and SPARQL."""
