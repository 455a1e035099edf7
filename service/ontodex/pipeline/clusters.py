"""What a clustering says about its clusters. These are stored and served as JSON, as they are."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Term:
    """A concept, or a plain word if `concept` is None, with its weight in a cluster's centroid."""

    concept: str | None
    label: str
    weight: float


@dataclass(frozen=True)
class Definition:
    """A shortest conjunction of a cluster's terms that no other cluster has, or the nearest to it.

    Precision and recall are of the documents that have all of the terms.
    """

    terms: list[Term]
    precision: float
    recall: float
    shared_with: list[int]  # the clusters that it does not rule out


@dataclass(frozen=True)
class Cluster:
    id: int  # its place in the list, and its number in `labels`
    label: str
    size: int
    concepts: list[Term]  # its row of the formal context, heaviest first
    cohesion: float  # its members' mean cosine to its centroid
    coverage: float  # the share of its members that match any concept
    mixed: bool = False  # it seems to hold more than one topic
    definition: Definition | None = None
    given: str | int | None = None  # what the caller of `describe` called it


@dataclass(frozen=True)
class Summary:
    clusters: list[Cluster]
    theta: float
    quality: dict[str, float]
    notes: list[str]
    k_scores: dict[int, float] = field(default_factory=dict)  # the evidence, where k was chosen
