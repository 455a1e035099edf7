"""Describes each cluster: its label, its row of the formal context and its definition."""

import re
from contextlib import suppress

import numpy as np
from scipy.sparse import csr_array, vstack

from ontodex.compute import Doubles, Ints
from ontodex.errors import NotFound
from ontodex.lattice import terms
from ontodex.lattice.definitions import define
from ontodex.lattice.evidence import Evidence, gather_evidence
from ontodex.lattice.hierarchy import Row, lineage
from ontodex.lattice.labels import Allowed, Label, choose_labels
from ontodex.lattice.wording import concept_names
from ontodex.pipeline.clusters import Cluster, Definition, Term
from ontodex.pipeline.corpus import Corpus
from ontodex.pipeline.sources import english
from ontodex.text.interning import as_lines
from ontodex.text.languages import stem
from ontodex.text.tokens import without_accents
from ontodex.vectors.sparse import product

_TOUCHED = 0.25  # the least share of members with a match, for an ontology to name their cluster


def describe_clusters(
    corpus: Corpus, labels: Ints, centroids: csr_array, cohesion: Doubles
) -> tuple[list[Cluster], float]:
    """The clusters, and the theta that was used. `labels` is by row of `corpus`."""
    k = centroids.shape[0]
    if not k:
        return [], corpus.settings.theta or 0.0
    sizes = np.bincount(labels[labels >= 0], minlength=k)
    matching = labels[(labels >= 0) & (np.diff(corpus.weighted.matched.indptr) > 0)]
    coverage = np.bincount(matching, minlength=k) / sizes

    evidence = _evidence(corpus, labels, k)
    chosen = choose_labels(evidence, coverage >= _TOUCHED, _label_filter(corpus))
    rows, theta = _context(corpus, evidence, centroids, chosen)
    attributes = sorted({term for row in rows for term in row})
    names = _names(corpus, evidence, attributes)
    column = {term: at for at, term in enumerate(attributes)}
    rows = [dict(sorted(row.items(), key=lambda entry: -entry[1])) for row in rows]
    held = _documents_with(corpus, attributes)
    definitions = define([[column[term] for term in row] for row in rows], held, labels)

    clusters = []
    for number, (row, label, found) in enumerate(zip(rows, chosen, definitions, strict=True)):
        own = {column[term]: Term(*names[term], round(row[term], 4)) for term in row}
        definition = found and Definition(
            [own[at] for at in found.attributes],
            round(found.precision, 4),
            round(found.recall, 4),
            found.shared_with,
        )
        clusters.append(
            Cluster(
                id=number,
                label=label.text,
                size=int(sizes[number]),
                concepts=list(own.values()),
                cohesion=round(float(cohesion[number]), 4),
                coverage=round(float(coverage[number]), 4),
                mixed=label.mixed,
                definition=definition,
            )
        )
    return clusters, theta


def _evidence(corpus: Corpus, labels: Ints, k: int) -> Evidence:
    ontology, analysis = corpus.ontology, corpus.analysis
    stems = analysis.stems if corpus.weighted.space.stems else None
    words = english() if ontology.settings.language == "en" else None
    return gather_evidence(
        analysis, stems, labels, k, ontology.concepts, ontology.reach.distances, words
    )


def _label_filter(corpus: Corpus) -> Allowed:
    """A word is kept out in all its inflections, and a concept under each of its labels."""
    ontology, given = corpus.ontology, corpus.settings.exclude_labels
    if not given:
        return lambda text, concept: True
    concepts, texts = set[int](), list(given)
    for name in given:
        if name in ontology.numbers:
            labels = ontology.concepts.labels
            own = np.flatnonzero(labels.concept == ontology.number(name)).tolist()
            texts += [labels.text[at] for at in own if ontology.concepts.lexical]
        with suppress(NotFound):
            concepts.update(map(ontology.number, ontology.find(name)))

    def stemmed(text: str) -> str:
        words = re.findall(r"\w+", without_accents(text.casefold().replace(".", "")))
        return f" {' '.join(stem(words, ontology.settings.language))} "

    unwanted = set(map(stemmed, texts))
    return lambda text, concept: (
        concept not in concepts and not any(map(stemmed(text).__contains__, unwanted))
    )


def _context(
    corpus: Corpus, evidence: Evidence, centroids: csr_array, labels: list[Label]
) -> tuple[list[Row], float]:
    space, size, theta = corpus.weighted.space, len(corpus.ontology), corpus.settings.theta
    names, _, table = evidence.sample.stems
    # A space that was learnt on other texts has stems that these lack, and no centroid has those.
    stems = table.find_lines(as_lines(space.stems))
    term_of = np.concatenate([space.concepts, np.where(stems < 0, 0, size + stems)])
    weights = terms.by_term(centroids, term_of, size + len(names))
    if not corpus.settings.fold:
        theta = terms.choose_theta(terms.rows_above(weights, 0, 8)) if theta is None else theta
        return terms.rows_above(weights, theta), theta
    rows = terms.readable_rows(evidence, weights, theta)
    if theta is None:
        rows = terms.leading(evidence, rows)
        theta = terms.choose_theta(rows)
    rows = [{term: row[term] for term in row if row[term] > theta} for row in rows]
    labelled = {concept for label in labels for concept in label.concepts}
    return terms.with_shared_ancestors(evidence, rows, labelled), theta


def _names(
    corpus: Corpus, evidence: Evidence, attributes: list[int]
) -> dict[int, tuple[str | None, str]]:
    """Each term's IRI and label."""
    concepts, size = evidence.concepts, len(corpus.ontology)
    own = [term for term in attributes if term < size]
    # The paper's context names its synsets as the lexicon does.
    shown = concept_names(evidence, own) if corpus.settings.fold else concepts.names
    names: dict[int, tuple[str | None, str]] = {at: (concepts.iris[at], shown[at]) for at in own}
    for term in attributes[len(own) :]:
        names[term] = None, evidence.usage.spell(evidence.usage.word_for(term - size))
    return names


def _documents_with(corpus: Corpus, attributes: list[int]) -> csr_array:
    """Attributes x documents. A document has a concept if it matches it or one below it."""
    weighted, size = corpus.weighted, len(corpus.ontology)
    wanted = np.array(attributes, np.int64)
    concepts, stems = wanted[wanted < size], wanted[wanted >= size] - size
    below = lineage(corpus.ontology.descendants, concepts, corpus.settings.depth)
    held = product(below, csr_array(weighted.matched.T))
    if len(stems):
        held = csr_array(vstack([held, csr_array(weighted.word_counts[:, stems].T)], format="csr"))
    held.data[:] = 1
    return held
