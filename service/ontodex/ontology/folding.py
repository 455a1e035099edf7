"""Folding the nodes that mean the same into one concept, and numbering the concepts."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ontodex.compute import Bools, Ints
from ontodex.ontology.identifiers import namespace
from ontodex.ontology.links import Pairs, among, as_pairs, components, grouped, joined, onward
from ontodex.ontology.namespaces import OWL, RDFS, SKOS
from ontodex.ontology.retirement import Retirement
from ontodex.ontology.selection import Selection
from ontodex.ontology.triples import Triples


@dataclass(frozen=True)
class Folding:
    heads: Ints  # for each concept, the node that gives it its IRI and name
    member: Ints  # for each node, the concept that it is, or -1
    alias: Ints  # the same, but a replaced node has the first concept that replaces it
    heirs: Pairs  # replaced nodes, with every concept that replaces them
    retired: Bools  # the nodes that would be concepts if they were not withdrawn


def fold(graph: Triples, selection: Selection, retirement: Retirement) -> Folding:
    retired = retirement.retired & ~selection.barred
    live = selection.concepts & ~retired
    same = among(graph.links(OWL + "sameAs", OWL + "equivalentClass"), ~selection.barred)
    # Two nodes that are stated to be the same class are concepts even if nothing else says so.
    classes = among(graph.links(OWL + "equivalentClass"), ~selection.barred & ~retired)
    live |= graph.mask(classes[:, 0])
    exact = among(graph.links(SKOS + "exactMatch"), ~selection.barred & ~retired)
    identities = among(same, ~retired)
    # Direct mappings go first, so that a doubtful shared target cannot undo them.
    for mappings in (among(exact, live), exact):
        identities = joined(identities, _across_schemes(graph, live, identities, mappings))
    group = components(identities, graph.size)

    stated = joined(same, exact)
    merits = (
        selection.declared | selection.subtyped | selection.individuals,
        graph.mask(selection.parents[:, 0]),
        graph.mask(stated[:, 0]),
        ~graph.mask(stated[:, 1]),
        graph.mask(graph.links(SKOS + "prefLabel", RDFS + "label")[:, 0]),
    )
    nodes = np.flatnonzero(live)
    nodes = nodes[np.lexsort([~merit[nodes] for merit in reversed(merits)])]
    heads = np.sort(nodes[np.unique(group[nodes], return_index=True)[1]]).astype(np.int32)
    numbers = np.full(graph.size, -1, np.int32)
    numbers[group[heads]] = np.arange(len(heads))
    member = numbers[group]

    heirs = onward(joined(retirement.successors, same, same[:, ::-1]), retired)
    heirs[:, 1] = member[heirs[:, 1]]
    heirs = np.unique(heirs[heirs[:, 1] >= 0], axis=0)
    replaced, first = np.unique(heirs[:, 0], return_index=True)
    alias = member.copy()
    alias[replaced] = heirs[first, 1]
    listed = selection.concepts | graph.mask(graph.links(SKOS + "inScheme")[:, 0], replaced)
    return Folding(heads, member, alias, heirs, retired & listed)


def _across_schemes(graph: Triples, live: Bools, identities: Pairs, mappings: Pairs) -> Pairs:
    """Links that join each set of mapped concepts, unless two of a set are in one scheme.

    The scheme's publisher holds those two apart, and nothing says which one the others equal.
    """
    if not len(mappings):
        return mappings
    before = components(identities, graph.size)
    after = components(joined(identities, mappings), graph.size)
    nodes = np.flatnonzero(live & np.isin(after, after[mappings[:, 0]])).astype(np.int32)
    sets = [s for s in grouped(np.column_stack([after[nodes], nodes])).values() if len(s) > 1]
    schemes = _schemes(graph, [node for members in sets for node in members])
    links = []
    for members in sets:
        holders = {(scheme, before[node]) for node in members for scheme in schemes[node]}
        if len(holders) == len({scheme for scheme, _ in holders}):
            links += [(members[0], node) for node in members[1:]]
    return as_pairs(links)


def _schemes(graph: Triples, nodes: list[int]) -> dict[int, set[int | str]]:
    """A node that states no scheme is in its namespace, and in every scheme stated there."""
    pairs = graph.links(SKOS + "inScheme", SKOS + "topConceptOf", inverse=[SKOS + "hasTopConcept"])
    stated = grouped(pairs[graph.named[pairs[:, 0]]])
    implied: defaultdict[str, set[int | str]] = defaultdict(set)
    for node in nodes:
        space = namespace(graph.iris[node])
        implied[space].update(stated.get(node, [space]))
    return {
        node: set(stated[node]) if node in stated else implied[namespace(graph.iris[node])]
        for node in nodes
    }
