"""Looking up an ontology's concepts, and walking its hierarchy."""

from dataclasses import dataclass

import numpy as np

from ontodex.index.requests import Page, page_of
from ontodex.pipeline.ontology import Ontology


@dataclass(frozen=True)
class ConceptName:
    concept: str
    label: str


@dataclass(frozen=True)
class ConceptInfo(ConceptName):
    labels: list[str]  # every text that matches it
    broader: list[ConceptName]  # its direct parents
    narrower: int  # how many direct children it has


@dataclass(frozen=True)
class CountedConcept(ConceptInfo):
    documents: int  # those that name it, or a concept below it


def browse(
    ontology: Ontology,
    *,
    q: str | None = None,
    iri: str | None = None,
    parent: str | None = None,
    roots: bool = False,
    offset: int = 0,
    limit: int = 100,
) -> Page[ConceptInfo]:
    """The concepts that pass every filter given: with a label that has a word starting with `q`
    (whole labels first), with this `iri`, directly under `parent`, or with no parent.
    """
    concepts, labels = ontology.concepts, ontology.concepts.labels
    broader, chosen = concepts.broader, np.ones(len(ontology), np.bool_)
    if iri is not None:
        chosen &= np.arange(len(ontology)) == ontology.number(iri)
    if parent is not None:
        chosen &= broader[:, [ontology.number(parent)]].toarray().ravel() > 0
    if roots:
        chosen &= np.diff(broader.indptr) == 0
    if q:
        found = [at for at in _by_label(ontology, q) if chosen[at]]
    else:
        found = sorted(np.flatnonzero(chosen).tolist(), key=lambda at: concepts.names[at].lower())
    page, children = (
        page_of(found, offset, limit),
        np.bincount(broader.indices, minlength=len(chosen)),
    )
    texts: dict[int, list[str]] = {at: [] for at in page.items}
    for row in np.flatnonzero(np.isin(labels.concept, page.items)).tolist():
        texts[labels.concept[row]].append(labels.text[row])

    def info(at: int) -> ConceptInfo:
        parents = broader.indices[broader.indptr[at] : broader.indptr[at + 1]].tolist()
        named = [ConceptName(concepts.iris[one], concepts.names[one]) for one in parents]
        return ConceptInfo(
            concepts.iris[at], concepts.names[at], texts[at], named, int(children[at])
        )

    return Page(page.total, offset, limit, [info(at) for at in page.items])


def _by_label(ontology: Ontology, q: str) -> list[int]:
    labels, names, wanted = ontology.concepts.labels, ontology.concepts.names, q.strip().casefold()
    hits = []
    for row, text in enumerate(map(str.casefold, labels.text + names)):
        if wanted in text and f" {wanted}" in f" {text}".replace("-", " ") + f" {text}":
            is_label = row < len(labels.text)
            sense = (bool(labels.is_verb[row]), int(labels.rank[row])) if is_label else (True, 99)
            concept = int(labels.concept[row]) if is_label else row - len(labels.text)
            hits.append((not text.startswith(wanted), len(text), text, sense, concept))
    return list(dict.fromkeys(hit[-1] for hit in sorted(hits)))
