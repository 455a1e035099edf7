"""Which nodes of a graph are concepts, and which of them lie directly above which."""

from dataclasses import dataclass

import numpy as np

from ontodex.compute import Bools
from ontodex.ontology.identifiers import namespace
from ontodex.ontology.links import Pairs, among, joined, spread
from ontodex.ontology.namespaces import (
    BINS,
    DESCRIPTIVE,
    ISOTHES,
    ONTOLEX,
    OWL,
    RDF,
    RDFS,
    SKOS,
    SKOSXL,
    STRUCTURAL,
)
from ontodex.ontology.triples import Triples

_KINDS_OF_BROADER = ("Generic", "Instantial", "Partitive")


@dataclass(frozen=True)
class Selection:
    """Masks over the graph's nodes, before synonyms are folded and retired concepts removed."""

    concepts: Bools
    declared: Bools  # typed as a SKOS concept or as a class
    subtyped: Bools  # typed only with a subclass of skos:Concept
    individuals: Bools
    schema: Bools  # classes that describe a thesaurus rather than its field
    barred: Bools  # never a concept, nor the synonym of one
    anonymous: Bools  # SKOS concepts without an IRI
    parents: Pairs  # these may pass through anonymous concepts
    subclasses: Pairs  # the part of `parents` that links classes


def select(graph: Triples) -> Selection:
    subclasses = graph.links(RDFS + "subClassOf")
    types = graph.links(RDF + "type")
    broader = graph.links(
        SKOS + "broader",
        *(f"{ISOTHES}broader{kind}" for kind in _KINDS_OF_BROADER),
        inverse=[SKOS + "narrower", *(f"{ISOTHES}narrower{kind}" for kind in _KINDS_OF_BROADER)],
    )
    # Beside direct links, these are only shortcuts that would spoil the distances.
    distant = graph.links(SKOS + "broaderTransitive", inverse=[SKOS + "narrowerTransitive"])
    broader = joined(broader, distant[~graph.mask(broader[:, 0])[distant[:, 0]]])

    concept_types = graph.these(SKOS + "Concept", ONTOLEX + "LexicalConcept")
    typed = graph.instances(concept_types)
    subtyped = graph.instances(spread(concept_types, subclasses[:, ::-1])) & ~typed
    apparatus = _apparatus(graph, subclasses) & ~typed
    barred = graph.within(STRUCTURAL) | apparatus | ~graph.named
    tops = graph.links(SKOS + "topConceptOf", inverse=[SKOS + "hasTopConcept"])[:, 0]
    labelled = graph.mask(graph.links(SKOS + "prefLabel", SKOSXL + "prefLabel")[:, 0])
    terms = typed | subtyped | graph.mask(broader, tops) | (labelled & ~graph.mask(types[:, 0]))
    anonymous = terms & ~graph.named & ~apparatus
    terms &= ~barred

    declared = graph.instances(graph.these(OWL + "Class", RDFS + "Class", OWL + "DeprecatedClass"))
    equivalents = graph.links(OWL + "equivalentClass")
    defined = equivalents[~graph.named[equivalents[:, 1]], 0]
    classes = (declared | graph.mask(subclasses, defined)) & ~barred
    schema = graph.mask()
    if (typed | subtyped).any():
        schema = _schema(graph, classes & ~terms, terms, subclasses)
    classes &= ~schema
    barred |= schema

    loose = graph.instances(graph.these(OWL + "NamedIndividual")) & ~graph.instances(schema)
    individuals = (graph.instances(classes) | loose) & ~(barred | classes | terms)
    concepts = terms | classes | individuals
    mapped = graph.links(SKOS + "broadMatch", inverse=[SKOS + "narrowMatch"])
    parents = joined(broader, subclasses, mapped, types[classes[types[:, 1]]])
    return Selection(
        concepts=concepts,
        declared=(typed | declared) & (concepts | graph.these(*BINS)),
        subtyped=subtyped & concepts,
        individuals=individuals,
        schema=schema,
        barred=barred,
        anonymous=anonymous,
        parents=among(parents, concepts | anonymous),
        subclasses=among(subclasses, concepts),
    )


def _apparatus(graph: Triples, subclasses: Pairs) -> Bools:
    """Schemes, collections, labels, properties and the parts of a lexicon."""
    kinds = graph.these(
        *(SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")),
        *(OWL + name for name in ("ObjectProperty", "DatatypeProperty", "AnnotationProperty")),
        *(ONTOLEX + name for name in ("LexicalEntry", "Word", "Form", "LexicalSense")),
        *(ISOTHES + name for name in ("ConceptGroup", "ThesaurusArray")),
        SKOSXL + "Label",
        OWL + "Ontology",
        RDF + "Property",
    )
    return graph.instances(spread(kinds, subclasses[:, ::-1])) | graph.mask(
        graph.links(ONTOLEX + "sense", ONTOLEX + "canonicalForm", ONTOLEX + "otherForm"),
        graph.links(SKOS + "inScheme", SKOS + "topConceptOf")[:, 1],
    )


def _schema(graph: Triples, classes: Bools, terms: Bools, subclasses: Pairs) -> Bools:
    """The classes that a thesaurus embeds, as against those of an ontology loaded beside it.

    The latter come in namespaces that have a hierarchy of their own, or map to the thesaurus.
    """
    types = graph.links(RDF + "type")
    schema = (
        spread(graph.within([SKOS, SKOSXL, ISOTHES, ONTOLEX]), subclasses[:, ::-1])
        | graph.within(DESCRIPTIVE)
        | graph.mask(types[terms[types[:, 0]], 1])
    )
    others = classes & ~schema
    mappings = graph.links(SKOS + "exactMatch", OWL + "sameAs", OWL + "equivalentClass")
    linked = graph.mask(among(joined(subclasses, mappings), others | terms))
    spaces = {node: namespace(graph.iris[node]) for node in np.flatnonzero(others).tolist()}
    fields = {space for node, space in spaces.items() if linked[node]}
    schema[[node for node, space in spaces.items() if space not in fields]] = True
    return schema & classes
