"""All that an ontology says about one document, as plain values."""

from dataclasses import dataclass

from ontodex.errors import InvalidInput
from ontodex.pipeline.ontology import UNSPACED_SCRIPT, Match, Ontology
from ontodex.pipeline.subjects import ScoredSubject, list_subjects
from ontodex.pipeline.texts import full_text
from ontodex.vectors.analysis import Analysis
from ontodex.vectors.subjects import Statistics, gather_statistics

SUBJECTS = 5  # per document


@dataclass(frozen=True)
class Reached:
    """A concept that is `distance` steps above the matched concept `source`, its nearest."""

    concept: str
    label: str
    distance: int
    source: str


@dataclass(frozen=True, slots=True)
class ExplainedSubject(ScoredSubject):
    """Its spans are the matches with the same `concept`."""

    paths: list[list[str]]  # a shortest chain of IRIs from it to each of its ancestors


@dataclass(frozen=True)
class Annotation:
    matches: list[Match]  # with offsets into the text
    title_matches: list[Match]  # with offsets into the title
    concepts: list[Reached]  # the matched concepts and all their ancestors, nearest first
    subjects: list[ExplainedSubject]


@dataclass(frozen=True)
class TextAnnotation(Annotation):
    ancestors: list[Reached]  # the `concepts` that are not matched themselves


def annotate_text(ontology: Ontology, title: str, text: str) -> TextAnnotation:
    """For a text on its own, outside any collection."""
    analysis = ontology.analyser()([full_text(title, text)], spans=True)
    if analysis.tokens.unspaced[0]:
        raise InvalidInput(f"The text is {UNSPACED_SCRIPT}")
    found = explain(ontology, analysis, title, text, gather_statistics(analysis))
    return TextAnnotation(**vars(found), ancestors=[one for one in found.concepts if one.distance])


def explain(
    ontology: Ontology, analysis: Analysis, title: str, text: str, statistics: Statistics
) -> Annotation:
    """`analysis` has spans, and is of `full_text(title, text)` alone."""
    whole, matches = full_text(title, text), ontology.matches(analysis, 0)
    shift = len(whole) - len(text)
    subjects = list_subjects(ontology, [whole], analysis, statistics, SUBJECTS)[0]
    nearest: dict[str, tuple[int, str]] = {}
    for source in dict.fromkeys([one.concept for one in matches] + [s.concept for s in subjects]):
        for iri, distance in {source: 0, **ontology.broader(source)}.items():
            if iri not in nearest or distance < nearest[iri][0]:
                nearest[iri] = distance, source
    reached = [Reached(iri, ontology.label(iri), *route) for iri, route in nearest.items()]
    return Annotation(
        matches=[
            Match(match.concept, match.label, match.start - shift, match.end - shift)
            for match in matches
            if match.start >= shift
        ],
        title_matches=[match for match in matches if match.start < shift],
        concepts=sorted(reached, key=lambda one: one.distance),
        subjects=[
            ExplainedSubject(
                one.concept, one.label, one.score, one.accepted, list(one.paths.values())
            )
            for one in subjects
        ],
    )
