"""The extended RDFS of Breaux and Reed, which writes its own terms in the rdf: namespace."""

from pyoxigraph import NamedNode, Quad, Store

from ontodex_loaders.rdf.terms import OWL, RDF, RDFS

_CLASS, _STANDARD_CLASS = NamedNode(RDF + "Class"), NamedNode(RDFS + "Class")
_PROPERTIES = {
    NamedNode(RDF + "subClassOf"): NamedNode(RDFS + "subClassOf"),
    NamedNode(RDF + "sameAs"): NamedNode(OWL + "sameAs"),
}


def standard(quad: Quad) -> Quad:
    """The same statement in RDFS and OWL terms."""
    if quad.object == _CLASS:
        quad = Quad(quad.subject, quad.predicate, _STANDARD_CLASS)
    if predicate := _PROPERTIES.get(quad.predicate):
        return Quad(quad.subject, predicate, quad.object)
    return quad


def standardise(store: Store) -> bool:
    """Rewrite the extended terms in place, and say whether there were any."""
    found = list(store.quads_for_pattern(None, None, _CLASS))
    for predicate in _PROPERTIES:
        found += store.quads_for_pattern(None, predicate, None)
    for quad in found:
        store.remove(quad)
    store.extend(map(standard, found))
    return bool(found)
