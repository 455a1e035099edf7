"""What the RDF model is written from: plain records, and a view of one collection."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from pyoxigraph import Quad

from ontodex.clustering.tree import Tree
from ontodex.ontology.concepts import Concepts


@dataclass(frozen=True)
class CorrectionRecord:
    action: str
    concept: str | None
    label: str | None
    origin: str
    by: str | None
    created: str  # an xsd:dateTime


@dataclass(frozen=True)
class DocumentRecord:
    id: str
    title: str | None
    metadata: Mapping[str, object]  # JSON values; an absolute IRI under "iri" names the document
    mentions: Sequence[str]  # the IRIs of the concepts that its text matches
    subjects: Sequence[tuple[str, float]]  # concept IRI and score
    corrections: Sequence[CorrectionRecord] = ()


@dataclass(frozen=True)
class Term:
    label: str
    iri: str | None = None  # None for a plain word


@dataclass(frozen=True)
class ClusterRecord:
    label: str
    size: int
    cohesion: float
    terms: Sequence[tuple[Term, float]]  # what describes it, with weights
    similar: Sequence[int] = ()  # cluster numbers


@dataclass(frozen=True)
class LatticeNodeRecord:
    extent: Sequence[int]  # cluster numbers
    intent: Sequence[Term]
    covers: Sequence[int]  # the numbers of the lattice nodes directly above this one


@dataclass(frozen=True)
class ClusteringRecord:
    """A cluster's or lattice node's number is its place in `clusters` or `lattice`."""

    id: str
    created: datetime
    settings: Mapping[str, object]  # JSON values
    quality: Mapping[str, float]
    ontology: str | None
    ontology_version: str | int | None
    clusters: Sequence[ClusterRecord]
    tree: Tree | None  # its leaves are the clusters
    lattice: Sequence[LatticeNodeRecord]
    # The describing concepts and all their ancestors, as they were when the clustering ran.
    labels: Mapping[str, str]  # by IRI
    broader: Sequence[tuple[str, str]]  # child IRI and parent IRI
    name: str | None = None
    language: str = "en"  # the tag of the labels of concepts and words


class CollectionView(Protocol):
    """One consistent snapshot of one collection. It is read only in the thread that passes it to
    `Endpoint.query`, and only until that call returns.
    """

    @property
    def name(self) -> str: ...

    @property
    def generation(self) -> str:
        """Changes when every document may have: on a swap, a re-index, a restore, or when the
        collection is deleted and made again."""

    @property
    def revision(self) -> int:
        """Grows with each write: to a document, a clustering or `current`."""

    @property
    def ontology_key(self) -> str:
        """Equal keys mean equal `ontology_quads()`, `concepts` and `language`."""

    @property
    def concepts(self) -> Concepts | None:
        """None if the collection has no ontology."""

    @property
    def language(self) -> str:
        """The tag of `concepts.names`."""

    @property
    def clusterings(self) -> Mapping[str, str]:
        """Each kept clustering's id, with a stamp that changes whenever its record does. Under one
        id and time of creation, only its name and its clusters' labels and sizes may change.
        """

    @property
    def current(self) -> str | None: ...

    def ontology_quads(self) -> Iterable[Quad]:
        """The source triples, in the default graph."""

    def changes(self, since: int) -> Iterable[tuple[str, DocumentRecord | None]]:
        """Each document written or deleted (None) after revision `since`, once. 0 gives all."""

    def label_corrections(self) -> Iterable[CorrectionRecord]:
        """They change only with `generation`."""

    def clustering(self, id: str) -> ClusteringRecord: ...

    def memberships(self, id: str, since: int) -> Iterable[tuple[str, int]]:
        """Document id and cluster number, for the present documents that joined clustering `id`
        after revision `since`. 0 gives all. A document that was replaced has left every
        clustering, unless it is listed here as having joined again.
        """
