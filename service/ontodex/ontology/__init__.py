"""An RDF graph to concepts, labels, entailment and closure."""
