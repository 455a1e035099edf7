"""Valid IRIs and language tags from those that publishers write, and a home for relative IRIs."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
LOCAL = "urn:ontodex:local"
# What parsers resolve against. A URN would not do: `a.rdf` against one gives `urn:a.rdf`.
BASE = "http://local.invalid/"

SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
ONTOLOGY_SUFFIX = re.compile(r"\.(rdfs?|owl|owx|ofn|ttl|n3|nt|nq|trig|jsonld|obo|skos)$", re.I)
_ILLEGAL = re.compile(r"[^\w.~!$&'()*+,;=:@/?%-]|%(?![0-9A-Fa-f]{2})")


def escape(text: str) -> str:
    """Percent-encode what the path, query or fragment of an IRI cannot hold."""
    return _ILLEGAL.sub(lambda match: quote(match[0]), text)


def in_namespace(namespace: str, reference: str) -> str:
    """A relative IRI's place in `namespace`: `#A`, `upper.rdf#A` and `A` are all the same."""
    path, _, fragment = reference.partition("#")
    # Other paths stay, or `1#this` and `2#this` would become one.
    if fragment and (not path or ONTOLOGY_SUFFIX.search(path) or path.endswith(".xml")):
        return f"{namespace}#{fragment}"
    return f"{namespace}#{reference}" if path else namespace


def named_node(iri: str) -> NamedNode:
    """A node for any string. A valid absolute IRI is left as it is."""
    iri = iri.strip()
    if iri.startswith(BASE) or not SCHEME.match(iri):
        iri = in_namespace(LOCAL, iri.removeprefix(BASE))
    try:
        return NamedNode(iri)
    except ValueError:
        pass
    try:
        return NamedNode("#".join(map(escape, iri.split("#", 1))))
    except ValueError:  # The fault is in the host or port.
        scheme, _, rest = iri.partition(":")
        return NamedNode(f"{scheme}:{quote(rest, safe='')}")


def tagged(text: str, language: str) -> Literal:
    """`text` with as much of the tag as is valid: `en_US` gives en-us, and `en-` gives en."""
    subtags = re.findall(r"[A-Za-z0-9]+", language)[:8]
    while subtags:
        try:
            return Literal(text, language="-".join(subtags))
        except ValueError:
            subtags.pop()
    return Literal(text)


def repaired(quads: Iterable[Quad]) -> Iterator[Quad]:
    """What a lenient parser read, made valid and put in the default graph."""
    node = cache(named_node)

    def repair(term: Any) -> Any:
        if isinstance(term, NamedNode):
            return node(term.value)
        if isinstance(term, BlankNode):
            return term
        if isinstance(term, Triple):
            return Triple(*map(repair, term))
        datatype = term.datatype.value
        if datatype in (RDF + "langString", RDF + "dirLangString"):
            return tagged(term.value, term.language or "")
        return Literal(term.value, datatype=node(datatype))

    for quad in quads:
        yield Quad(repair(quad.subject), node(quad.predicate.value), repair(quad.object))
