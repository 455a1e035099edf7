"""One store per ontology, which every collection on that ontology starts from."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pyoxigraph import RdfFormat, Store, serialize

from ontodex.ontology.concepts import Concepts
from ontodex.rdf import turtle
from ontodex.rdf.checkpoint import Checkpoint, folder_name, remove, scratch
from ontodex.rdf.loading import load, select
from ontodex.rdf.records import CollectionView

# Bases that no collection uses are kept for a swap back, up to this many.
_SPARE = 2
_LARGE = 10_000  # concepts
_SHARED = 3
_TEXT = RdfFormat.N_TRIPLES


def base_name(view: CollectionView) -> str:
    return folder_name(view.ontology_key)


class Bases:
    """Large ones are also kept in `shared`, for the machine's other data folders."""

    def __init__(self, folder: Path, shared: Path | None) -> None:
        self._folder, self._shared = folder, shared
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._guard = threading.Lock()

    def _lock(self, name: str) -> threading.Lock:
        with self._guard:
            return self._locks[name]

    def link(self, view: CollectionView, path: Path) -> Checkpoint:
        """Put the view's ontology at `path`, loading it only if no sound base has it."""
        home = self._folder / base_name(view)
        with self._lock(home.name):
            base = Checkpoint.find(home / "store") or self._make(view, home)
            home.touch()
            return Checkpoint.save(base.read(), path)

    def discard(self, name: str) -> None:
        with self._lock(name):
            remove(self._folder / name)
            if self._shared:
                remove(self._shared / name)

    def _make(self, view: CollectionView, home: Path) -> Checkpoint:
        if not self._shared or not view.concepts or len(view.concepts.iris) < _LARGE:
            return _build(view, home)
        kept = self._shared / home.name
        with suppress(OSError, RuntimeError):  # Another process may be removing it.
            if found := Checkpoint.find(kept):
                remove(home)
                home.mkdir(parents=True)
                kept.touch()
                return Checkpoint.save(found.read(), home / "store")
        base = _build(view, home)
        with suppress(OSError, RuntimeError):  # A full or read-only disk costs only time.
            self._shared.mkdir(0o700, parents=True, exist_ok=True)
            remove(kept)
            Checkpoint.save(base.read(), scratch(self._shared)).path.rename(kept)
            for old in sorted(self._shared.iterdir(), key=_last_use)[:-_SHARED]:
                remove(old)
        return base

    def sweep(self, in_use: set[str]) -> None:
        with self._guard:  # No build can begin while this is held.
            spare = [
                home
                for home in self._folder.glob("*")
                if home.name not in in_use and not self._locks[home.name].locked()
            ]
            for home in sorted(spare, key=_last_use)[:-_SPARE]:
                remove(home)


def _last_use(folder: Path) -> int:
    return folder.stat().st_mtime_ns


def _build(view: CollectionView, home: Path) -> Checkpoint:
    remove(home)
    draft = scratch(home)
    store = Store(draft)
    try:
        # `bulk_extend` would take the quads as they are, but holds the GIL until it has finished.
        source = serialize((quad.triple for quad in view.ontology_quads()), format=_TEXT)
        store.bulk_load(source, _TEXT, lenient=True)
        del source
        if view.concepts is not None:
            load(store, _skos(store, view.concepts, view.language))
        store.flush()
        store.optimize()
        return Checkpoint.save(store, home / "store")
    finally:
        del store
        remove(draft)


def _skos(store: Store, concepts: Concepts, language: str) -> Iterator[str]:
    iris = concepts.iris
    labels = dict(zip(iris, concepts.names, strict=True))
    # The same text under a second language tag would double the rows of every query for labels.
    for concept, label in select(store, "?c ?l { ?c skos:prefLabel ?l FILTER isLiteral(?l) }"):
        if labels.get(concept) == label:
            del labels[concept]
    children, parents = concepts.broader.nonzero()
    links = ((iris[child], iris[parent]) for child, parent in zip(children, parents, strict=True))
    return turtle.hierarchy(labels, links, language)
