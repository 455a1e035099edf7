"""Ranked subjects, each with its evidence."""

import warnings
from dataclasses import dataclass, field
from itertools import chain, pairwise, repeat
from typing import Any, TypeVar

import numpy as np

from ontodex.errors import InvalidInput
from ontodex.pipeline.ontology import Match, Ontology, OntologyLike, load_ontology
from ontodex.pipeline.texts import Texts, as_texts, require_words
from ontodex.vectors.analysis import Analysis
from ontodex.vectors.subjects import Statistics, gather_statistics, rank_subjects

_Item = TypeVar("_Item")


@dataclass(frozen=True, slots=True)
class ScoredSubject:
    concept: str
    label: str
    score: float
    accepted: bool  # by a person, or it came with the document


@dataclass(frozen=True, slots=True)
class Subject(ScoredSubject):
    accepted: bool = field(repr=False)
    _source: tuple[Ontology, str] = field(repr=False, compare=False)

    @property
    def matches(self) -> list[Match]:
        """The spans of the text that name this subject."""
        ontology, text = self._source
        found = ontology.matches(ontology.analyser()([text], spans=True), 0)
        return [match for match in found if match.concept == self.concept]

    @property
    def paths(self) -> dict[str, list[str]]:
        """For each ancestor's IRI, a shortest chain of IRIs from this subject up to it."""
        ontology = self._source[0]
        return {top: ontology.path(self.concept, top) for top in ontology.broader(self.concept)}


def subjects(
    texts: Texts, ontology: OntologyLike = "wordnet", limit: int = 5, **settings: Any
) -> list[list[Subject]]:
    """Each text's subjects, best first. The settings are those of `load_ontology`.

    A concept that most of `texts` name counts for less, so pass related texts together.
    """
    check_limit(limit)
    strings, loaded = as_texts(texts), load_ontology(ontology, **settings)
    analysis = loaded.analyser()(strings)
    for note in require_words(analysis):
        warnings.warn(note, stacklevel=2)
    return list_subjects(loaded, strings, analysis, gather_statistics(analysis), limit)


def check_limit(limit: int) -> None:
    if not isinstance(limit, int) or limit < 1:
        raise InvalidInput(f"limit must be a whole number from 1, not {limit!r}.")


def list_subjects(
    ontology: Ontology, texts: list[str], analysis: Analysis, statistics: Statistics, limit: int
) -> list[list[Subject]]:
    bounds, columns = _ranked(ontology, analysis, statistics, limit)
    each = map(repeat, zip(repeat(ontology), texts), np.diff(bounds).tolist())
    return _by_text(list(map(Subject, *columns, chain.from_iterable(each))), bounds)


def score_subjects(
    ontology: Ontology, analysis: Analysis, statistics: Statistics, limit: int
) -> list[list[ScoredSubject]]:
    """As `list_subjects`, without the means to find their evidence."""
    bounds, columns = _ranked(ontology, analysis, statistics, limit)
    return _by_text(list(map(ScoredSubject, *columns)), bounds)


def _ranked(
    ontology: Ontology, analysis: Analysis, statistics: Statistics, limit: int
) -> tuple[list[int], tuple[list[str], list[str], list[float], list[bool]]]:
    """Where each text's subjects start, and a list for each of their fields."""
    bounds, concept, score = rank_subjects(analysis, ontology.concepts, statistics, limit)
    signs = analysis.verdicts.of_pairs(bounds, concept) if analysis.verdicts else 0 * concept
    iris, names, numbers = ontology.concepts.iris, ontology.concepts.names, concept.tolist()
    return bounds.tolist(), (
        [iris[at] for at in numbers],
        [names[at] for at in numbers],
        score.astype(float).round(4).tolist(),
        (signs > 0).tolist(),
    )


def _by_text(items: list[_Item], bounds: list[int]) -> list[list[_Item]]:
    return [items[start:stop] for start, stop in pairwise(bounds)]
