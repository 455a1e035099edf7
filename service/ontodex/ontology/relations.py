"""The links between concepts, as matrices: the hierarchy, part and whole, and named properties."""

import numpy as np
from scipy.sparse import csr_array

from ontodex.ontology.folding import Folding
from ontodex.ontology.links import Pairs, as_matrix, chained, joined, onward
from ontodex.ontology.namespaces import ISOTHES, OBO, ODX, OWL, RDF, RDFS, SKOS
from ontodex.ontology.selection import Selection
from ontodex.ontology.triples import Triples

_PART_OF = (
    OBO + "BFO_0000050",
    OBO + "RO_0002350",  # member of
    ISOTHES + "broaderPartitive",
    ODX + "memberOf",
    ODX + "substanceOf",
)
_HAS_PART = (OBO + "BFO_0000051", OBO + "RO_0002351", ISOTHES + "narrowerPartitive")


def hierarchy(graph: Triples, selection: Selection, folding: Folding) -> csr_array:
    """Direct parents. The children of a concept that is gone move up to its parents or, if it
    has none, to its replacement.
    """
    gone = folding.retired | selection.anonymous
    above = onward(selection.parents, gone)
    heirs = folding.heirs[~graph.mask(above[:, 0])[folding.heirs[:, 0]]]
    above = joined(above, np.column_stack([heirs[:, 0], folding.heads[heirs[:, 1]]]))
    parents = joined(selection.parents, chained(selection.parents, above, graph.size))
    return as_matrix(folding.member[parents], len(folding.heads))


def associations(graph: Triples, folding: Folding) -> csr_array:
    names = (SKOS + "related", SKOS + "relatedMatch", RDFS + "seeAlso")
    return _between(graph.links(*names, inverse=names), folding)


def relations(graph: Triples, folding: Folding) -> dict[str, csr_array]:
    """Every other relation that links two concepts: "part-of", then each property by IRI."""
    links = {
        "part-of": graph.links(
            *_PART_OF,
            *graph.called("partof", "ispartof"),
            inverse=[*_HAS_PART, *graph.called("haspart")],
        )
    }
    others = graph.named & ~graph.within([RDF, RDFS, OWL, SKOS])
    links |= {graph.iris[p]: graph.entailed[p] for p in sorted(graph.entailed) if others[p]}
    matrices = (
        (key, _between(pairs, folding))
        for key, pairs in links.items()
        if (folding.member[pairs[:, 1]] >= 0).any()
    )
    return {key: matrix for key, matrix in matrices if matrix.nnz}


def _between(pairs: Pairs, folding: Folding) -> csr_array:
    return as_matrix(folding.member[pairs], len(folding.heads))
