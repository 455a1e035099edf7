"""From an RDF graph to `Concepts`. Equal graphs give equal results, in any order of triples."""

from itertools import compress

import numpy as np
from pyoxigraph import Store

from ontodex.compute import Bools
from ontodex.errors import InvalidInput
from ontodex.ontology.closure import transitive_closure
from ontodex.ontology.concepts import Concepts, LabelKind
from ontodex.ontology.entailment import entail
from ontodex.ontology.expansion import followable
from ontodex.ontology.folding import Folding, fold
from ontodex.ontology.labelling import label, property_labels
from ontodex.ontology.links import Pairs, cycles, joined, pairs_of
from ontodex.ontology.namespaces import OWL
from ontodex.ontology.naming import language_distance
from ontodex.ontology.relations import associations, hierarchy, relations
from ontodex.ontology.report import MAX_EXAMPLES, Findings, LoadReport, ambiguous_labels
from ontodex.ontology.retirement import retirement
from ontodex.ontology.selection import Selection, select
from ontodex.ontology.triples import Triples, read_triples


def compile_graph(
    store: Store, *, language: str = "en", label_language: str | None = None, acyclic: bool = False
) -> tuple[Concepts, LoadReport]:
    """Compile the store's default graph.

    Labels in `language` match text, and those in `label_language` show the concepts. `acyclic`
    refuses a cycle of subclasses. It spares a SKOS thesaurus that is loaded beside those classes.
    """
    graph = entail(read_triples(store))
    selection = select(graph)
    folding = fold(graph, selection, retirement(graph))
    if not len(folding.heads):
        raise InvalidInput(_why_empty(graph, folding))
    labelling = label(graph, folding, language, label_language)
    if not labelling.labels.text:
        raise InvalidInput(_no_labels(language, labelling.languages))
    if acyclic and (found := _cycles(selection.subclasses, folding, labelling.names)):
        raise InvalidInput(
            f"The class hierarchy has a cycle, which extended RDFS forbids: {found[0]}. "
            "Remove one of those subClassOf links."
        )
    broader = hierarchy(graph, selection, folding)
    others = relations(graph, folding)
    aliases = np.flatnonzero((folding.alias >= 0) & ~graph.mask(folding.heads)).tolist()
    concepts = Concepts(
        iris=[graph.iris[node] for node in folding.heads.tolist()],
        aliases={graph.iris[node]: int(folding.alias[node]) for node in aliases},
        names=labelling.names,
        labels=labelling.labels,
        broader=broader,
        closure=transitive_closure(broader),
        related=associations(graph, folding),
        relations=others,
        lexical=labelling.lexical,
        relation_labels=property_labels(graph, list(others), language),
    )

    def listed(nodes: Bools) -> Findings:
        return Findings.of([graph.iris[node] for node in np.flatnonzero(nodes & graph.named)])

    labels = concepts.labels
    unlabelled = np.bincount(labels.concept, minlength=len(concepts.iris)) == 0
    loops = selection.parents[selection.parents[:, 0] == selection.parents[:, 1]]
    links = joined(folding.heads[pairs_of(broader)], loops)
    return concepts, LoadReport(
        triples=sum(map(len, graph.stated.values())),
        declared=int((selection.declared | (selection.subtyped & ~folding.retired)).sum()),
        concepts=len(concepts.iris),
        individuals=int(selection.individuals[folding.heads].sum()),
        labels=len(labels.text),
        synonyms=int((labels.kind != LabelKind.PREFERRED).sum()),
        language=language,
        languages={tag or "und": count for tag, count in labelling.languages.items()},
        depth=int(concepts.closure.data.max(initial=0)),
        roots=Findings.of(list(compress(concepts.names, np.diff(broader.indptr) == 0))),
        cycles=Findings.of(_cycles(links, folding, concepts.names)),
        ambiguous_labels=ambiguous_labels(concepts),
        unlabelled=listed(graph.mask(folding.heads[unlabelled])),
        deprecated=listed(folding.retired),
        replaced=listed(graph.mask(folding.heirs[:, 0])),
        schema_classes=listed(selection.schema),
        imports=listed(_missing_imports(graph)),
        relations={key: matrix.nnz for key, matrix in followable(concepts).items()},
        warnings=_warnings(selection, labelling.languages, language, label_language),
    )


def _cycles(links: Pairs, folding: Folding, names: list[str]) -> list[str]:
    """A stated link from a node to itself is a cycle. One between two synonyms is not."""
    loops = np.unique(folding.member[links[links[:, 0] == links[:, 1], 0]])
    found = cycles(folding.member[links], len(names)) + [[loop] for loop in loops if loop >= 0]
    return [
        " -> ".join(
            [names[concept] for concept in cycle[:MAX_EXAMPLES]]
            + ["..."] * (len(cycle) > MAX_EXAMPLES)
            + [names[cycle[0]]]
        )
        for cycle in found
    ]


def _missing_imports(graph: Triples) -> Bools:
    versions = graph.mask(graph.links(OWL + "versionIRI")[:, 1])
    loaded = graph.instances(graph.these(OWL + "Ontology")) | versions
    return graph.mask(graph.links(OWL + "imports")[:, 1]) & ~loaded


def _why_empty(graph: Triples, folding: Folding) -> str:
    if folding.retired.any():
        return "The ontology has no concepts that are not deprecated. Load a current release."
    imports = ", ".join(compress(graph.iris, _missing_imports(graph)))
    advice = f" Imports are not fetched, so load these with it: {imports}." if imports else ""
    return (
        "The ontology has no concepts: no IRI in it is a skos:Concept, an owl:Class or an "
        f"rdfs:Class. Check that this is the vocabulary itself, not a description of it.{advice}"
    )


def _no_labels(language: str, languages: dict[str, int]) -> str:
    if not languages:
        return "No concept has a label or a readable name. Add skos:prefLabel or rdfs:label."
    tags = ", ".join(filter(None, languages))
    return f"The ontology has no labels in the language {language!r}. Choose one of: {tags}."


def _warnings(
    selection: Selection, languages: dict[str, int], language: str, label_language: str | None
) -> tuple[str, ...]:
    warnings = [
        f"{_no_labels(wanted, languages)} {outcome}"
        for wanted, outcome in (
            (language, "Until then, concepts match by the words in their IRIs."),
            (label_language, f"Until then, concepts are shown in {language!r}."),
        )
        if wanted and languages and all(language_distance(t, wanted) is None for t in languages)
    ]
    if count := selection.anonymous.sum():
        warnings.append(f"Concepts without an IRI are left out: {count}. Give each one an IRI.")
    return tuple(warnings)
