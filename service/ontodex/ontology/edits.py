"""A user's changes to an ontology's labels, made without touching its files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ontodex.compute import Bools
from ontodex.ontology.concepts import Concepts, LabelKind, Labels
from ontodex.ontology.lexicon import QUALIFIED

_CERTAIN_COUNT = 100_000  # In a lexicon, a user's synonym beats the word's other senses.


class LabelEdit(NamedTuple):
    adds: bool  # a synonym, or else it suppresses the label
    label: str
    # A concept's IRI, then those of its replacements. Empty suppresses the label for all concepts.
    concept: tuple[str, ...]


def first_known(iris: Sequence[str], numbers: Mapping[str, int]) -> int | None:
    return next((numbers[iri] for iri in iris if iri in numbers), None)


def rows_with(labels: Labels, label: str, concept: int | None) -> Bools:
    """The rows that have this label, with any qualifier. Case counts only where it tells apart."""

    def bare(text: str) -> str:
        return parts[1] if (parts := QUALIFIED.fullmatch(text)) else text

    wanted = " ".join(normalize("NFC", label).split())
    folded, rows = wanted.casefold(), np.zeros(len(labels.text), np.bool_)
    alike = [
        at
        for at, text in enumerate(labels.text)
        if text.casefold().startswith(folded)
        and folded in (text.casefold(), bare(text).casefold())
        and concept in (None, labels.concept[at])
    ]
    # Suppressing "AIDS" leaves "aids", but "Wheat" and "wheat" are one label.
    same = [at for at in alike if bare(labels.text[at]).isupper() == bare(wanted).isupper()]
    rows[same or alike] = True
    return rows


def edited(concepts: Concepts, edits: Sequence[LabelEdit]) -> Concepts:
    """An edit whose concept this ontology lacks does nothing."""
    if not edits:
        return concepts
    labels, added = concepts.labels, []
    kept = np.ones(len(labels.text), np.bool_)
    for edit in edits:
        concept = first_known(edit.concept, concepts.numbers)
        if edit.adds and concept is not None:
            added.append((edit.label, concept))
        elif not edit.adds and (concept is not None or not edit.concept):
            kept &= ~rows_with(labels, edit.label, concept)

    def column(old: np.ndarray, new: object) -> np.ndarray:
        return np.concatenate([old[kept], np.full(len(added), new, old.dtype)])

    owners = [concept for _, concept in added]
    return replace(
        concepts,
        labels=Labels(
            text=[*compress(labels.text, kept), *(label for label, _ in added)],
            concept=column(labels.concept, owners),
            kind=column(labels.kind, LabelKind.ALTERNATIVE),
            is_verb=column(labels.is_verb, np.isin(owners, labels.concept[labels.is_verb])),
            rank=column(labels.rank, concepts.lexical),
            count=column(labels.count, concepts.lexical * _CERTAIN_COUNT),
        ),
    )
