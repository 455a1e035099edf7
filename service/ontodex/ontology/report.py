"""What loading an ontology found, for the person who has to trust it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ontodex.ontology.concepts import Concepts

MAX_EXAMPLES = 20


@dataclass(frozen=True)
class Findings:
    """How many there are of something, and the first few."""

    count: int
    examples: tuple[str, ...]

    @classmethod
    def of(cls, items: Sequence[str]) -> "Findings":
        return cls(len(items), tuple(items[:MAX_EXAMPLES]))


@dataclass(frozen=True)
class LoadReport:
    triples: int
    declared: int  # IRIs typed as SKOS concepts or classes, deprecated ones included
    concepts: int  # after folding, with individuals, and without deprecated ones
    individuals: int
    labels: int  # in the chosen language
    synonyms: int  # the labels that are not preferred
    language: str
    languages: dict[str, int]  # stated labels by language tag; "und" for those with none
    depth: int  # the greatest distance from a concept to an ancestor
    roots: Findings  # names
    cycles: Findings  # each as "a -> b -> a"
    ambiguous_labels: Findings  # labels of several concepts, the most shared first
    unlabelled: Findings  # IRIs of concepts that no text can match
    deprecated: Findings  # IRIs
    replaced: Findings  # IRIs of the deprecated concepts whose labels went to a replacement
    schema_classes: Findings  # IRIs of classes that were taken to describe a thesaurus
    imports: Findings  # owl:imports that were not among the files; they are never fetched
    relations: dict[str, int]  # what expansion can follow, with the number of links
    warnings: tuple[str, ...]

    def as_dict(self) -> dict[str, Any]:
        """The report as JSON values."""
        return asdict(
            self, dict_factory=lambda d: {k: list(v) if isinstance(v, tuple) else v for k, v in d}
        )


def ambiguous_labels(concepts: Concepts) -> Findings:
    labels = concepts.labels
    first: dict[str, int] = {}
    uses = zip(map(str.casefold, labels.text), labels.concept.tolist(), strict=True)
    later = {
        (text, concept) for text, concept in uses if first.setdefault(text, concept) != concept
    }
    counts = Counter(text for text, _ in later)
    return Findings.of(sorted(counts, key=lambda text: (-counts[text], text)))
