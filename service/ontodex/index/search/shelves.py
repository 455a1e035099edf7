"""Keeps each collection's segments in step with the store, in memory and on disk."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from uuid import uuid4

import numpy as np

from ontodex.compute import Bools, in_parallel
from ontodex.index.memo import Memo
from ontodex.index.rows import in_batches
from ontodex.index.search.files import load_segment, save_segment
from ontodex.index.search.segments import Segment, build_segment, rematched
from ontodex.index.search.views import (
    Identity,
    Part,
    Versions,
    View,
    advance,
    plan_merge,
    reconcile,
)
from ontodex.index.snapshot import Snapshot, State
from ontodex.pipeline.cache import code_version, digest

BACKLOG = 8_000  # documents
SMALLEST_FILE = 1 << 14  # in words; fewer are indexed again in a few milliseconds


@dataclass
class _Shelf:
    lock: threading.Lock = field(default_factory=threading.Lock)
    view: View | None = None


class Shelves:
    """Anything in `folder` can be deleted, and is then made again."""

    def __init__(self, state: State, folder: Path) -> None:
        self.state, self._folder = state, folder
        self._shelves: Memo[_Shelf] = Memo(32)
        self._sweep()

    @contextmanager
    def reading(self, collection: str) -> Iterator[tuple[Snapshot, View]]:
        """A snapshot, with the postings of exactly its documents."""
        with self.state.reading(collection) as snapshot:
            shelf = self._shelves.get(collection, _Shelf)
            view = shelf.view
            if view and (view.identity, view.revision) == (_identity(snapshot), snapshot.revision):
                yield snapshot, view
                return
        with self.state.store.reading() as database:
            with shelf.lock:  # The snapshot begins under it, so is never older than the view.
                snapshot = self.state.snapshot(database, collection)
                view = shelf.view = self._caught_up(snapshot, shelf.view)
            yield snapshot, view

    def keep_up(self, collection: str) -> None:
        """Index a large backlog. A small one is left to the next search, which is cheaper."""
        with self.state.reading(collection) as snapshot:
            view = self._shelves.get(collection, _Shelf).view
            since = view.revision if view and view.identity == _identity(snapshot) else -1
            query = "SELECT 1 FROM documents WHERE collection = ? AND revision > ? LIMIT 1 OFFSET ?"
            is_large = snapshot.database.execute(query, [snapshot.key, since, BACKLOG]).fetchone()
        if is_large:
            with self.reading(collection):
                pass

    def forget(self, collection: str) -> None:
        """Call when the collection has been deleted."""
        shelf = self._shelves.get(collection, _Shelf)
        with shelf.lock:
            shelf.view = None
            self._sweep()

    def close(self) -> None:
        self._shelves = Memo(32)

    def _caught_up(self, snapshot: Snapshot, view: View | None) -> View:
        identity, folder = _identity(snapshot), self._folder / str(snapshot.key)
        prefix = digest(*identity)

        def shelved(segment: Segment, live: Bools) -> Part:
            path = folder / f"{prefix}-{uuid4().hex}"
            is_large = len(segment.stream) + len(live) >= SMALLEST_FILE
            saved = save_segment(segment, path) if is_large else None
            return Part(saved, live, path) if saved else Part(segment, live, None)

        if view and view.identity.words == identity.words:
            parts, waiting = plan_merge(*advance(snapshot, view))
            if view.identity != identity:
                parts = [shelved(rematched(snapshot, p.segment, p.live), p.live) for p in parts]
        else:
            parts, waiting = plan_merge(*reconcile(snapshot, _stored(folder, prefix)))
        parts += [shelved(segment, _all_of(segment)) for segment in _indexed(snapshot, waiting)]
        paths = {part.path for part in parts}
        if not view or paths != {part.path for part in view.parts}:
            for path in set(folder.glob("*")) - paths:
                with suppress(OSError):  # Windows keeps a file for as long as it is mapped.
                    path.unlink()
        return View(identity, snapshot.revision, tuple(parts))

    def _sweep(self) -> None:
        """Remove the folders of collections that are gone."""
        folders = list(self._folder.glob("*"))
        with self.state.store.reading() as database:
            keys = {str(key) for (key,) in database.execute("SELECT key FROM collections")}
        for folder in folders:
            if folder.name not in keys:
                shutil.rmtree(folder, ignore_errors=True)


def _indexed(snapshot: Snapshot, waiting: Versions) -> Iterator[Segment]:
    done = 0
    for rows in in_batches(snapshot.rows_of("number", waiting.numbers.tolist())):
        yield build_segment(snapshot, rows, waiting.revisions[done : done + len(rows)])
        done += len(rows)


def _stored(folder: Path, prefix: str) -> list[Part]:
    paths = sorted(folder.glob(f"{prefix}-*"))
    loaded = zip(in_parallel(load_segment, paths), paths, strict=True)
    return [Part(segment, _all_of(segment), path) for segment, path in loaded if segment]


def _all_of(segment: Segment) -> Bools:
    return np.ones(len(segment.numbers), np.bool_)


def _identity(snapshot: Snapshot) -> Identity:
    """Not the generation, which also changes with the statistics, while postings do not."""
    settings = snapshot.reading.settings
    return Identity(
        words=digest(str(snapshot.key), snapshot.created, settings.language, _code()),
        concepts=digest(snapshot.ontology.key, repr(settings.stop_words)),
    )


@cache
def _code() -> str:
    files = sorted(Path(__file__).parent.glob("*.py"))
    return digest(code_version(), *(file.read_bytes() for file in files))
