"""A named set of documents with one active ontology."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from ontodex.compute import Progress
from ontodex.errors import InvalidInput
from ontodex.index import clusterings, documents
from ontodex.index.browsing import CountedConcept, browse
from ontodex.index.catalogue import no_progress
from ontodex.index.corrections import changes
from ontodex.index.corrections.evaluation import SubjectScores, evaluate_subjects
from ontodex.index.corrections.requests import CorrectionBatch
from ontodex.index.corrections.table import Correction
from ontodex.index.coverage import Coverage, coverage_of
from ontodex.index.exports import EXPORTS, Format
from ontodex.index.jobs import forget_collection
from ontodex.index.overview import CollectionInfo, info_of
from ontodex.index.requests import (
    ClusteringRequest,
    CollectionSettings,
    ConceptFilter,
    Page,
    check_paging,
    checked_name,
    page_of,
)
from ontodex.index.runs import run_model
from ontodex.index.search import answers
from ontodex.index.search.results import Results
from ontodex.index.search.shelves import BACKLOG
from ontodex.index.stored import StoredClustering, land_run
from ontodex.index.subsets import run_request
from ontodex.index.swaps import create_or_swap
from ontodex.index.triples import TripleView
from ontodex.index.versions import prune_versions
from ontodex.pipeline.annotation import SUBJECTS
from ontodex.pipeline.files import PathLike, read_batch
from ontodex.pipeline.modelfile import unpack_model
from ontodex.pipeline.ontology import Ontology, OntologyLike
from ontodex.pipeline.sources import loading
from ontodex.rdf.formats import Answer
from ontodex_loaders.documents.document import Fields
from ontodex_loaders.files import read_paths

if TYPE_CHECKING:
    from ontodex.index.index import Index


class Collection:
    """A handle. The collection itself comes into being with its first documents or settings.

    `configure` and `run` take ontologies by stored name only, so they are safe for outside input.
    `use` and `cluster` are their counterparts that also take paths and graphs.
    """

    def __init__(self, index: "Index", name: str) -> None:
        self._index, self._state = index, index.state
        self.name = checked_name("a collection", name)

    def __repr__(self) -> str:
        return f"<Collection {self.name!r}>"

    def __len__(self) -> int:
        return self.info().document_count if self.exists() else 0

    def exists(self) -> bool:
        with self._state.store.reading() as database:
            return self._state.find(database, self.name) is not None

    def info(self) -> CollectionInfo:
        with self._state.reading(self.name) as snapshot:
            return info_of(snapshot)

    @property
    def ontology(self) -> Ontology:
        """The active ontology, with this collection's settings."""
        with self._state.reading(self.name) as snapshot:
            return snapshot.ontology

    def use(self, ontology: OntologyLike, **settings: Any) -> CollectionInfo:
        """Create the collection on this ontology, or swap to it."""
        return self.configure(CollectionSettings.parse(self._adopted(ontology, settings)))

    def configure(
        self, wanted: CollectionSettings, progress: Progress = no_progress
    ) -> CollectionInfo:
        """Create the collection, or re-index it and rerun its current clustering, atomically."""
        progress("loading the ontology", 0.0)
        given = "ontology" in wanted.model_fields_set
        self._index.ontologies.require(
            wanted.ontology or () if given else () if self.exists() else ["wordnet"]
        )
        info = info_of(create_or_swap(self._state, self.name, wanted, progress))
        self._prepare_search(info.document_count)
        return info

    def delete(self) -> None:
        """Delete the collection with its documents and clusterings."""
        with self._state.writing(self.name) as snapshot:
            snapshot.database.execute("DELETE FROM collections WHERE key = ?", [snapshot.key])
            prune_versions(snapshot.database)
            forget_collection(snapshot.database, self.name)
        self._index.endpoint.forget(self.name)
        self._index.postings.forget(self.name)

    def add(
        self,
        given: Any,
        *,
        text_field: str | None = None,
        title_field: str | None = None,
        id_field: str | None = None,
        skip_bad: bool = False,
        minimal: bool = False,
        isolated: bool = False,
        progress: Progress = no_progress,
    ) -> documents.Added:
        """Store records, strings, or the files at `pathlib.Path`s: all of them or none.

        A document with a known id replaces the old one. `minimal` saves listing their subjects.
        `isolated` reads `Source`s in a worker process, within limits of time and memory.
        """
        progress("reading the documents", 0.0)
        read = self._state.parsers.documents if isolated else read_batch
        batch = read(given, Fields(text_field, title_field, id_field), skip_bad)
        self._warm_up()
        progress("storing the documents", 0.5)
        added, document_count = documents.post(self._state, self.name, batch, minimal=minimal)
        self._prepare_search(document_count)
        return added

    def get(self, id: str | int) -> documents.DocumentInfo:
        """A document with its matches, their ancestors, its subjects and its cluster."""
        with self._state.reading(self.name) as snapshot:
            return documents.read_document(snapshot, str(id))

    def documents(self, *, offset: int = 0, limit: int = 100) -> Page[documents.Listed]:
        """In order of id."""
        check_paging(offset, limit)
        with self._state.reading(self.name) as snapshot:
            rows = snapshot.rows("1 ORDER BY id LIMIT ? OFFSET ?", [limit, offset])
            listed = [documents.Listed(row.id, row.title, row.metadata) for row in rows]
            return Page(snapshot.document_count, offset, limit, listed)

    def remove(self, id: str | int) -> None:
        with self._state.writing(self.name) as snapshot:
            documents.delete_document(snapshot, str(id))

    def search(
        self, q: str = "", *, offset: int = 0, limit: int = 10, facets: bool = True
    ) -> Results:
        """A concept finds the documents about anything below it. An empty query finds all."""
        check_paging(offset, limit)
        with self._index.postings.reading(self.name) as (snapshot, view):
            return answers.search(snapshot, view, q, offset=offset, limit=limit, facets=facets)

    def concept_counts(self, iris: Sequence[str]) -> dict[str, int]:
        """How many documents name each concept, or one below it."""
        with self._index.postings.reading(self.name) as (snapshot, view):
            return answers.concept_counts(snapshot, view, iris)

    def coverage(self, limit: int = 50) -> Coverage:
        """How well the ontology fits the documents. Each list has at most `limit` items."""
        check_paging(0, limit)
        with self._index.postings.reading(self.name) as (snapshot, view):
            return coverage_of(snapshot, view, limit)

    def concepts(self, **filters: Any) -> Page[CountedConcept]:
        """The ontology's concepts with their documents, by `q`, `iri`, `parent` or `roots`."""
        with self._index.postings.reading(self.name) as (snapshot, view):
            page = browse(snapshot.ontology, **ConceptFilter.parse(filters).model_dump())
            counts = answers.concept_counts(snapshot, view, [one.concept for one in page.items])
        items = [CountedConcept(**vars(one), documents=counts[one.concept]) for one in page.items]
        return Page(page.total, page.offset, page.limit, items)

    def correct(
        self, corrections: Any = None, *, progress: Progress = no_progress, **one: Any
    ) -> list[Correction]:
        """Make a list of corrections, all or none, or one that is given by keywords.

        Each has an `action`: "accept" or "reject" with a `document` and a `concept`, "suppress"
        with a `label`, or "synonym" with a `label` and a `concept`. `by` says who decided.
        """
        given = one if corrections is None else {"corrections": corrections, **one}
        wanted = CorrectionBatch.parse(given).corrections
        return changes.correct(self._state, self.name, wanted, progress)

    def corrections(
        self, *, document: str | None = None, offset: int = 0, limit: int = 100
    ) -> Page[Correction]:
        """Oldest first."""
        check_paging(offset, limit)
        with self._state.reading(self.name) as snapshot:
            return snapshot.corrections.page(snapshot.ontology, document, offset, limit)

    def undo(self, correction: int, *, progress: Progress = no_progress) -> None:
        """Remove a correction, by its id."""
        changes.undo(self._state, self.name, correction, progress)

    def evaluate(self, limit: int = SUBJECTS) -> SubjectScores:
        """Precision, recall and F1 of the `limit` best automatic subjects, against the accepted."""
        check_paging(0, limit)
        with self._state.reading(self.name) as snapshot:
            return evaluate_subjects(snapshot, limit)

    def export(self, format: Format = "jsonl") -> Iterator[bytes]:
        """The parts of a file, in "jsonl", "documents", "turtle" or "corrections" format."""
        if format not in EXPORTS:
            raise InvalidInput(f"There is no format {format!r}. Use one of: {', '.join(EXPORTS)}.")
        self.info()  # so that a wrong name fails now, and not after a reply has begun

        def parts() -> Iterator[bytes]:
            with self._state.reading(self.name) as snapshot:
                yield from EXPORTS[format][2](snapshot)

        return parts()

    def cluster(
        self, k: int | None = None, *, progress: Progress = no_progress, **settings: Any
    ) -> StoredClustering:
        """Takes the settings of `ontodex.cluster`, and `query`, `publish` and `name`."""
        if "ontology" in settings:
            settings = self._adopted(settings.pop("ontology"), settings)
        return self.run(ClusteringRequest.parse({"k": k, **settings}), progress)

    def run(self, wanted: ClusteringRequest, progress: Progress = no_progress) -> StoredClustering:
        self._index.ontologies.require(wanted.ontology or ())
        run, key = run_request(self._index.postings, self.name, wanted, progress)
        progress("storing the result", 0.95)
        return land_run(self._state, self.name, key, run, publish=wanted.publish)

    def load_model(
        self, file: PathLike | bytes, *, publish: bool = True, progress: Progress = no_progress
    ) -> StoredClustering:
        """Keep the model that `cluster_files` wrote as a clustering, with the documents placed."""
        with loading():
            data = file if isinstance(file, bytes) else read_paths([file])[0].data
        with self._state.reading(self.name) as snapshot:
            run = run_model(snapshot, unpack_model(data, snapshot.ontology), progress)
        return land_run(self._state, self.name, snapshot.key, run, publish=publish)

    def clustering(self, id: int | str = "current") -> StoredClustering:
        return StoredClustering(self._state, self.name, id)

    def clusterings(
        self, *, offset: int = 0, limit: int = 100
    ) -> Page[clusterings.ClusteringEntry]:
        """Newest first."""
        with self._state.reading(self.name) as snapshot:
            return page_of(clusterings.list_clusterings(snapshot), offset, limit)

    def sparql(
        self,
        query: str,
        *,
        accept: str | None = None,
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
    ) -> Answer:
        """The answer's `body` is in the format that `accept`, an HTTP Accept header, prefers."""
        with self._state.reading(self.name) as snapshot:
            return self._index.endpoint.query(
                TripleView(snapshot, self._index.records),
                query,
                accept=accept,
                default_graphs=default_graphs,
                named_graphs=named_graphs,
            )

    def prepare_sparql(self) -> None:
        """Do in the background what the next query on the clusters would wait for."""

        def prepare() -> None:
            with self._state.reading(self.name) as snapshot:
                self._index.endpoint.prepare(TripleView(snapshot, self._index.records))

        self._index.chores.add(f"triples of {self.name}", prepare)

    def _prepare_search(self, document_count: int) -> None:
        if document_count > BACKLOG:
            keep_up = partial(self._index.postings.keep_up, self.name)
            self._index.chores.add(f"postings of {self.name}", keep_up)

    def _warm_up(self) -> None:
        """Load what a write needs before it takes the lock that other writes wait for."""
        if not self.exists():
            self._index.ontologies.load("wordnet").analyser()
            return
        with self._state.reading(self.name) as snapshot:
            snapshot.ontology.analyser()

    def _adopted(self, ontology: OntologyLike, settings: dict[str, Any]) -> dict[str, Any]:
        if isinstance(ontology, Ontology):
            settings = ontology.settings.model_dump(exclude_defaults=True) | settings
        names = self._index.ontologies.adopt(ontology, settings.get("language"))
        return settings | {"ontology": names}
