"""Concepts that their publisher has withdrawn, and what replaces them."""

from dataclasses import dataclass

from ontodex.compute import Bools
from ontodex.ontology.links import Pairs, as_pairs, joined
from ontodex.ontology.namespaces import BINS, DCTERMS, OBO, OBOINOWL, RDFS
from ontodex.ontology.triples import Triples

_STATUSES = {"deprecated", "obsolete", "retired", "superseded", "withdrawn"}


@dataclass(frozen=True)
class Retirement:
    retired: Bools
    successors: Pairs  # as stated: a successor may be retired too


def retirement(graph: Triples) -> Retirement:
    """Publishers coin their own properties for this, so most are known by local name."""
    bins = graph.these(*BINS)
    subclasses = graph.links(RDFS + "subClassOf")
    # The value is a boolean or a date.
    flags = graph.called("deprecated", "isdeprecated", "obsolete", "isobsolete", "retired")
    retired = (
        graph.subjects(flags, lambda value: value not in ("false", "0", "no", ""))
        | graph.subjects(graph.called("status", "termstatus"), _STATUSES.__contains__)
        | graph.instances(bins)
        | graph.mask(subclasses[bins[subclasses[:, 1]], 0])
    )
    # These say that the term is withdrawn. A property of the field, as between two kings or two
    # models of car, may have the same local name and say no such thing.
    replaced = graph.links(
        DCTERMS + "isReplacedBy",
        OBO + "IAO_0100001",
        OBOINOWL + "replacedBy",
        "http://schema.org/supersededBy",
        "https://schema.org/supersededBy",
    )
    retired |= graph.mask(replaced[:, 0])
    hinted = graph.links(
        *graph.called("replacedby", "isreplacedby", "supersededby"), inverse=[DCTERMS + "replaces"]
    )
    stated = joined(replaced, hinted[retired[hinted[:, 0]]]).tolist()
    successors = as_pairs((old, _referent(graph, new)) for old, new in stated)
    return Retirement(retired, successors[successors[:, 1] >= 0])


def _referent(graph: Triples, node: int) -> int:
    """OBO ontologies often name a successor in a string, such as "DOID:162"."""
    if node < len(graph.iris):
        return node
    text = graph.text(node)[0]
    return max(graph.node(text), graph.node(OBO + text.replace(":", "_")))
