"""Answers SPARQL queries on collections, from a folder in which everything is derived."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from ontodex.errors import InvalidInput, LimitExceeded, OntodexError
from ontodex.rdf import worker
from ontodex.rdf.bases import Bases, base_name
from ontodex.rdf.checkpoint import folder_name, remove
from ontodex.rdf.formats import Answer, negotiate
from ontodex.rdf.names import DEFAULT_BASE, Names, checked_base, is_iri
from ontodex.rdf.records import CollectionView
from ontodex.rdf.replica import Replica
from ontodex.rdf.request import Damaged, Limits, Request
from ontodex.rdf.scope import needs_documents
from ontodex.workers.pool import Pool, Wording

MAX_QUERY_CHARACTERS = 1_000_000
_OPEN_REPLICAS = 8  # Each holds files and threads.
_WORDING = Wording(
    work="The query",
    prefix="sparql",
    too_slow="Make its patterns more selective",
    too_large="Sort, group or join fewer rows",
    crashed="That happens when a query is nested or chained thousands of levels deep. Simplify it",
    busy="All SPARQL workers (sparql_workers) are busy",
)


class Endpoint:
    """Safe to share between threads. Only one endpoint at a time may use `folder`.

    `seconds`, `memory_mb` and `result_mb` limit one query, and `workers` is how many run at once.
    Messages name them with the prefix `sparql_`.
    """

    def __init__(
        self,
        folder: Path,
        *,
        base: str = DEFAULT_BASE,
        seconds: float = 30,
        memory_mb: float = 2048,
        result_mb: float = 256,
        workers: int = 4,
        shared: Path | None = None,
    ) -> None:
        self._base = checked_base(base)
        self._limits = Limits(memory_mb, result_mb)
        self._pool = Pool(workers, worker.__name__, _WORDING, seconds, memory_mb)
        self._bases = Bases(folder.absolute() / "bases", shared)
        self._collections = folder.absolute() / "collections"
        self._lock = threading.Lock()
        self._replicas: dict[Path, Replica] = {}  # the most recently used comes last
        self._users: Counter[Path] = Counter()
        self._stale: set[Path] = set()  # replicas to remove once they have no users

    def query(
        self,
        view: CollectionView,
        text: str,
        *,
        accept: str | None = None,
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
    ) -> Answer:
        """Answer `text`, with every write that `view` has, in a format that `accept` allows."""
        if len(text) > MAX_QUERY_CHARACTERS:
            raise LimitExceeded(
                f"The query is longer than {MAX_QUERY_CHARACTERS:,} characters. Send it in parts."
            )
        for graph in (*default_graphs, *named_graphs):
            if not is_iri(graph):
                raise InvalidInput(f"The graph {graph!r} is not an absolute IRI. Give it in full.")
        media_types, documents = negotiate(accept), needs_documents(text)
        dataset = tuple(default_graphs), tuple(named_graphs)
        self._pool.warm()
        with self._replica(view) as replica:
            for _attempt in range(2):
                try:
                    with replica.reading(view, documents=documents) as checkpoint:
                        store = str(checkpoint.path)
                        request = Request(store, text, media_types, *dataset, self._limits)
                        return self._pool.run(partial(worker.answer, request))
                except (Damaged, OSError, RuntimeError) as error:  # Oxigraph raises the last two.
                    cause = error
                replica.reset()
                self._bases.discard(base_name(view))
        raise OntodexError(
            f"The triple store in {self._collections.parent} cannot be built: {cause}. "
            "Check that the folder is writable and that its disk has room."
        ) from cause

    def prepare(self, view: CollectionView) -> None:
        """Do now, for example in the background, what a query on clusters would wait for."""
        self.query(view, "ASK {}")

    def forget(self, collection: str) -> None:
        """Remove a collection's triples, as soon as the queries that read them have ended."""
        with self._lock:
            self._retire(self._collections / folder_name(collection), keep=None)
        self._pool.retire_idle()

    def close(self) -> None:
        """End the workers, and any query that is running. The folder stays, to be used again."""
        self._pool.close()
        with self._lock:
            replicas = list(self._replicas.values())
        for replica in replicas:
            replica.close()

    @contextmanager
    def _replica(self, view: CollectionView) -> Iterator[Replica]:
        home = self._collections / folder_name(view.name)
        folder = home / f"{base_name(view)}-{folder_name(view.generation, self._base)}"
        with self._lock:
            known = self._replicas.pop(folder, None)
            replica = known or Replica(folder, self._bases, Names(self._base, view.name))
            self._replicas[folder] = replica
            self._users[folder] += 1
            if known is None:
                self._retire(home, keep=folder)
        try:
            yield replica
        finally:
            with self._lock:
                self._users -= Counter([folder])
                self._close_unused()

    def _retire(self, home: Path, keep: Path | None) -> None:
        folders = {*home.glob("*"), *(path for path in self._replicas if path.parent == home)}
        self._stale |= {folder for folder in folders if folder != keep}
        self._close_unused()
        in_use = [*self._collections.glob("*/*"), *self._replicas]
        self._bases.sweep({folder.name.partition("-")[0] for folder in in_use})

    def _close_unused(self) -> None:
        for folder in {*list(self._replicas)[:-_OPEN_REPLICAS], *self._stale} - self._users.keys():
            if folder in self._replicas:
                self._replicas.pop(folder).close()
            if folder in self._stale:
                self._stale.remove(folder)
                remove(folder)
                if all(other.parent != folder.parent for other in self._replicas):
                    remove(folder.parent)
