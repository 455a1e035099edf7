"""WordNet's database files to RDF, and to the English word list."""
