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

from ontodex.compute import in_parallel
from ontodex.index.memo import Memo
from ontodex.index.search.files import load_segment, save_segment
from ontodex.index.search.segments import Segment, build_segment
from ontodex.index.search.views import Part, Versions, View, advance, plan_merge, reconcile
from ontodex.index.snapshot import Snapshot, State, in_batches
from ontodex.pipeline.cache import code_version, digest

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
        if view and view.identity == identity:
            if view.revision == snapshot.revision:
                return view
            before = {part.path for part in view.parts if part.path}
            parts, waiting = advance(snapshot, view)
        else:
            before = set(folder.glob("*"))
            paths = sorted(path for path in before if path.name.startswith(identity))
            loaded = zip(in_parallel(load_segment, paths), paths, strict=True)
            parts, waiting = reconcile(snapshot, [_whole(one, path) for one, path in loaded if one])
        parts, waiting = plan_merge(parts, waiting)
        for segment in _indexed(snapshot, waiting):
            part = _whole(segment, None)
            if part.size >= SMALLEST_FILE:
                path = folder / f"{identity}-{uuid4().hex}"
                before.add(path)
                if saved := save_segment(segment, path):
                    part = _whole(saved, path)
            parts.append(part)
        for path in before - {part.path for part in parts}:
            with suppress(OSError):  # Windows keeps a mapped file. The next start removes it.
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


def _whole(segment: Segment, path: Path | None) -> Part:
    return Part(segment, np.ones(len(segment.numbers), np.bool_), path)


def _identity(snapshot: Snapshot) -> str:
    """Not the generation, which also changes with the statistics, while postings do not."""
    matching = snapshot.reading.settings.model_dump_json(include={"language", "stop_words"})
    return digest(str(snapshot.key), snapshot.created, snapshot.ontology.key, matching, _code())


@cache
def _code() -> str:
    files = sorted(Path(__file__).parent.glob("*.py"))
    return digest(code_version(), *(file.read_bytes() for file in files))
