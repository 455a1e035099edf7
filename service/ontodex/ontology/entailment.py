"""What the axioms entail, according to owlrl.

owlrl is far too slow for a whole ontology, so it sees only small graphs of placeholders: one for
the property axioms, and one for each shape of class axiom, however many axioms have that shape.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ontodex.errors import LimitExceeded
from ontodex.ontology.links import Pairs, among, as_pairs, grouped, joined, spread
from ontodex.ontology.namespaces import OWL, RDF, RDFS, STRUCTURAL
from ontodex.ontology.triples import Triples

MAX_NESTING = 20
MAX_OPERANDS = 20_000

_SUBCLASS = RDFS + "subClassOf"
_EQUIVALENT = OWL + "equivalentClass"
_SUBPROPERTY = RDFS + "subPropertyOf"

_Triple = tuple[str, str, str]
# An operand's number, or an operator with its operands.
_Shape = int | tuple[str, tuple["_Shape", ...]]


def entail(graph: Triples) -> Triples:
    """Add the subclass links of class expressions, and a link for each existential restriction
    and for each super-property, equivalent and inverse of a property in use.
    """
    graph = graph.adding(_subclasses(graph))
    graph = graph.adding(_restrictions(graph))
    return graph.adding(_properties(graph))


def _reason(triples: list[_Triple]) -> list[_Triple]:
    import owlrl
    from rdflib import Graph, URIRef

    graph = Graph()
    for subject, predicate, value in triples:
        graph.add((URIRef(subject), URIRef(predicate), URIRef(value)))
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(graph)
    return [(str(subject), str(predicate), str(value)) for subject, predicate, value in graph]


def _properties(graph: Triples) -> Iterator[tuple[int, Pairs]]:
    structural = graph.within(STRUCTURAL)
    axioms = {}
    for axiom in (_SUBPROPERTY, OWL + "equivalentProperty", OWL + "inverseOf"):
        pairs = graph.links(axiom)
        axioms[axiom] = pairs[~structural[pairs].all(axis=1)]
    symmetric = np.flatnonzero(
        graph.instances(graph.these(OWL + "SymmetricProperty")) & ~structural
    )
    axioms[OWL + "inverseOf"] = joined(
        axioms[OWL + "inverseOf"], as_pairs(zip(symmetric, symmetric, strict=True))
    )
    backward = (pairs[:, ::-1] for axiom, pairs in axioms.items() if axiom != _SUBPROPERTY)
    leads = joined(*axioms.values(), *backward)
    used = graph.mask(np.array(list(graph.entailed), np.int32)) & graph.mask(leads[:, 0])
    if not used.any():
        return
    relevant = spread(used, leads)
    triples = [
        (f"node:{one}", axiom, f"node:{other}")
        for axiom, pairs in axioms.items()
        for one, other in among(pairs, relevant).tolist()
    ]
    # Whatever follows for one sample link of a property follows for all its links.
    triples += [(f"from:{p}", f"node:{p}", f"to:{p}") for p in np.flatnonzero(used)]
    for subject, predicate, _ in _reason(triples):
        if predicate.startswith("node:"):
            end, _, source = subject.partition(":")
            pairs, implied = graph.entailed[int(source)], int(predicate.removeprefix("node:"))
            if end == "to":
                yield implied, pairs[:, ::-1]
            elif implied != int(source):
                yield implied, pairs


def _restrictions(graph: Triples) -> Iterator[tuple[int, Pairs]]:
    properties = grouped(graph.links(OWL + "onProperty"))
    fillers = grouped(graph.links(OWL + "someValuesFrom", OWL + "hasValue"))
    members = graph.links(_SUBCLASS, _EQUIVALENT, RDF + "type", inverse=[_EQUIVALENT])
    links: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for member, restriction in members[np.isin(members[:, 1], list(fillers))].tolist():
        for predicate in properties.get(restriction, ()):
            links[predicate] += [(member, filler) for filler in fillers[restriction]]
    return ((predicate, as_pairs(pairs)) for predicate, pairs in links.items())


def _subclasses(graph: Triples) -> Iterator[tuple[int, Pairs]]:
    expressions = {
        node: (operator, head)
        for operator in (OWL + "intersectionOf", OWL + "unionOf")
        for node, head in graph.links(operator).tolist()
    }
    if not expressions:
        return
    first, rest = (dict(graph.links(RDF + name).tolist()) for name in ("first", "rest"))
    anonymous = graph.mask(np.array(list(expressions), np.int32)) & ~graph.named
    parts: list[int] = []

    def shape(node: int, depth: int = 0, define: bool = False) -> _Shape:
        if depth > MAX_NESTING or len(parts) > MAX_OPERANDS:
            raise LimitExceeded(
                f"A class expression contains itself, nests deeper than {MAX_NESTING} or has over "
                f"{MAX_OPERANDS:,} operands. Split it into named classes."
            )
        parts.append(node)
        if not (define or anonymous[node]):
            return len(parts) - 1
        operator, cell = expressions[node]
        operands = []
        while cell in first:
            operands.append(shape(first[cell], depth + 1))
            cell = rest.get(cell, -1)
        return operator, tuple(operands)

    axioms = [(node, _EQUIVALENT, node) for node in expressions if not anonymous[node]]
    for axiom in (_SUBCLASS, _EQUIVALENT):
        pairs = graph.links(axiom)
        axioms += [(a, axiom, b) for a, b in pairs[anonymous[pairs].any(axis=1)].tolist()]
    found = []
    for left, axiom, right in axioms:
        parts.clear()
        entailed = _subsumptions(shape(left), axiom, shape(right, define=left == right))
        found += [(parts[below], parts[above]) for below, above in entailed]
    yield graph.node(_SUBCLASS), as_pairs(found)


@lru_cache(maxsize=1024)
def _subsumptions(left: _Shape, axiom: str, right: _Shape) -> list[tuple[int, int]]:
    """The operands that are subclasses of other operands, in any axiom of this shape."""
    triples: list[_Triple] = []

    def write(shape: _Shape, name: str) -> str:
        if isinstance(shape, int):
            return f"node:{shape}"
        cell = RDF + "nil"
        for place, operand in enumerate(shape[1]):
            triples.append((f"{name}/{place}", RDF + "first", write(operand, f"{name}.{place}")))
            triples.append((f"{name}/{place}", RDF + "rest", cell))
            cell = f"{name}/{place}"
        triples.append((name, shape[0], cell))
        return name

    triples.append((write(left, "left:"), axiom, write(right, "right:")))
    return [
        (int(below.removeprefix("node:")), int(above.removeprefix("node:")))
        for below, predicate, above in _reason(triples)
        if predicate == _SUBCLASS and below[:5] == above[:5] == "node:" and below != above
    ]
