"""A data folder: the one owner of state, and what the service runs on."""

import os
import threading
from pathlib import Path
from typing import Any, Self

from ontodex.index.catalogue import Catalogue
from ontodex.index.chores import Chores
from ontodex.index.collection import Collection
from ontodex.index.jobs import Jobs
from ontodex.index.memo import Memo
from ontodex.index.overview import CollectionInfo, info_of
from ontodex.index.requests import CollectionSettings, IndexSettings, Page, page_of
from ontodex.index.search.shelves import Shelves
from ontodex.index.snapshot import State
from ontodex.index.store import Store
from ontodex.pipeline.cache import cache_folder
from ontodex.rdf.endpoint import Endpoint
from ontodex.rdf.names import checked_base
from ontodex.rdf.records import ClusteringRecord

_WARM_COLLECTIONS = 8


class Index:
    """Safe to share between threads. The settings are those of `IndexSettings`."""

    def __init__(self, folder: str | os.PathLike[str], **settings: Any) -> None:
        self.folder, self.settings = Path(folder).absolute(), IndexSettings.parse(settings)
        checked_base(self.settings.base_iri)
        self.state = State(Store(self.folder), self.settings)
        self.ontologies = Catalogue(self.state)
        self.jobs = Jobs(self.state.store, self.settings.max_jobs)
        self.chores = Chores()
        self._warm = threading.Event()
        self._warm.set()
        self.records: Memo[ClusteringRecord] = Memo(32)
        self.postings = Shelves(self.state, self.folder / "derived" / "postings")
        self.endpoint = Endpoint(
            self.folder / "derived" / "triples",
            base=self.settings.base_iri,
            seconds=self.settings.sparql_seconds,
            memory_mb=self.settings.sparql_memory_mb,
            result_mb=self.settings.sparql_result_mb,
            workers=self.settings.sparql_workers,
            shared=cache_folder() / "triples",
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def collection(self, name: str, **settings: Any) -> Collection:
        """A collection by name. With `ontology` or other settings, it is created or swapped."""
        collection = Collection(self, name)
        if "ontology" in settings:
            collection.use(**settings)
        elif settings:
            collection.configure(CollectionSettings.parse(settings))
        return collection

    def collections(self, *, offset: int = 0, limit: int = 100) -> Page[CollectionInfo]:
        with self.state.store.reading() as database:
            names = database.execute("SELECT name FROM collections ORDER BY name").fetchall()
            infos = [info_of(self.state.snapshot(database, name)) for (name,) in names]
        return page_of(infos, offset, limit)

    def warm_up(self) -> None:
        """Load the collections' ontologies in the background, so that no request waits for them."""

        def load() -> None:
            try:
                for one in self.collections(limit=_WARM_COLLECTIONS).items:
                    self.collection(one.name).ontology.annotate("Ready.")
            finally:
                self._warm.set()

        self._warm.clear()
        self.chores.add("warm up", load)

    def is_ready(self) -> bool:
        """Whether any warm-up has ended. Raises if the store cannot be read."""
        with self.state.store.reading() as database:
            database.execute("SELECT count(*) FROM collections")
        return self._warm.is_set()

    def close(self) -> None:
        """Stop the jobs and the queries, and let go of the folder."""
        self.jobs.interrupt()
        self.state.parsers.close()
        self.jobs.close()
        self.chores.close()
        self.endpoint.close()
        self.postings.close()
        self.state.store.close()


def open(folder: str | os.PathLike[str], **settings: Any) -> Index:
    """Open a data folder, or create it. One process may have it open at a time."""
    return Index(folder, **settings)
