"""What a search returns."""

from dataclasses import dataclass
from typing import Literal

from ontodex.index.browsing import ConceptName

TermKind = Literal["concept", "word", "phrase", "filter"]


@dataclass(frozen=True)
class Hit:
    id: str
    title: str
    score: float  # BM25
    snippet: str  # plain text
    highlights: list[list[int]]  # [start, end] in the snippet, in code points
    cluster: int | None  # in the current clustering


@dataclass(frozen=True)
class Term:
    """How one part of the query was read."""

    text: str
    kind: TermKind
    concepts: list[ConceptName]  # each stands for everything below it too
    negated: bool
    count: int  # the documents that it finds by itself
    note: str | None  # a likely mistake, such as a field that no document has


@dataclass(frozen=True)
class ConceptCount:
    concept: str
    label: str
    count: int


@dataclass(frozen=True)
class ClusterCount:
    cluster: int
    label: str
    count: int


@dataclass(frozen=True)
class Results:
    total: int
    offset: int
    limit: int
    hits: list[Hit]
    terms: list[Term]
    narrower: list[ConceptCount]  # hits by the children of the query's concepts, or else by root
    clusters: list[ClusterCount]
