"""A requested run: over which documents, and through which ontology."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ontodex.compute import Progress
from ontodex.errors import InvalidInput
from ontodex.index.requests import ClusteringRequest
from ontodex.index.rows import Row
from ontodex.index.runs import Run, run_clustering
from ontodex.index.search.answers import found_numbers
from ontodex.index.search.shelves import Shelves
from ontodex.index.snapshot import Snapshot
from ontodex.index.versions import revised


def run_request(
    shelves: Shelves, collection: str, wanted: ClusteringRequest, progress: Progress
) -> tuple[Run, int]:
    """With the collection's key when the run began."""
    query = (wanted.query or "").strip() or None
    with _chosen_rows(shelves, collection, query) as (snapshot, rows):
        if not snapshot.document_count:
            raise InvalidInput(f"The collection {collection!r} has no documents to cluster.")
        reading = revised(snapshot.database, snapshot.reading, wanted)
        seen = snapshot.seen_through(reading, shelves.state.load(snapshot.database, reading))
        resume = wanted.resume and not query
        run = run_clustering(seen, rows, wanted.cluster_settings(), progress, resume=resume)
    return replace(run, query=query, name=wanted.name), snapshot.key


@contextmanager
def _chosen_rows(
    shelves: Shelves, collection: str, query: str | None
) -> Iterator[tuple[Snapshot, Iterator[Row]]]:
    """What the query finds, or all, which needs no postings."""
    if query is None:
        with shelves.state.reading(collection) as snapshot:
            yield snapshot, snapshot.rows()
        return
    with shelves.reading(collection) as (snapshot, view):
        if not (numbers := found_numbers(snapshot, view, query)):
            raise InvalidInput(f"The search {query!r} finds no documents to cluster. Widen it.")
        yield snapshot, snapshot.rows_of("number", numbers)
