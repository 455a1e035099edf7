"""One generation of a collection on disk: a writable store, and checkpoints for queries to read.

Its folder holds `ontology`, a link to the base; `checkpoints`; and `live`, which is never reused.
"""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path

from ontodex.rdf.bases import Bases
from ontodex.rdf.checkpoint import Checkpoint, remove, scratch
from ontodex.rdf.names import Names
from ontodex.rdf.records import CollectionView
from ontodex.rdf.writer import CheaperToRebuild, Contents, Writer


def _is_complete(checkpoint: Checkpoint) -> bool:
    return bool(checkpoint.notes["documents"] == checkpoint.notes["revision"])


class Replica:
    def __init__(self, folder: Path, bases: Bases, names: Names) -> None:
        self.folder = folder
        self._bases = bases
        self._names = names
        self._writing = threading.Lock()  # guards the writer; taken before `_reading`
        self._writer: Writer | None = None
        self._opened = False
        self._reading = threading.Lock()
        # The newest checkpoint comes last. Before it is the newest to have had every document,
        # for views that were taken before it.
        self._kept: list[Checkpoint] = []
        self._readers: Counter[Checkpoint] = Counter()

    @contextmanager
    def reading(self, view: CollectionView, *, documents: bool) -> Iterator[Checkpoint]:
        """A checkpoint with every write that `view` has, which stays on disk while in use."""
        self._follow_compaction()
        checkpoint = self._borrow(view, documents)
        if checkpoint is None:
            with self._writing:
                if not self._opened:
                    self._open(view)
                checkpoint = self._borrow(view, documents) or self._advance(view, documents)
        try:
            yield checkpoint
        finally:
            with self._reading:
                self._readers -= Counter([checkpoint])
                self._keep(self._kept, checkpoint)

    def _borrow(self, view: CollectionView, documents: bool) -> Checkpoint | None:
        with self._reading:
            for checkpoint in reversed(self._kept):
                contents = Contents(**checkpoint.notes)
                if contents.serves(view, documents=documents) and checkpoint.is_sound():
                    self._readers[checkpoint] += 1
                    return checkpoint
        return None

    def _keep(self, kept: list[Checkpoint], *released: Checkpoint) -> None:
        for checkpoint in {*self._kept, *released}.difference(kept, self._readers):
            remove(checkpoint.path)
        self._kept = kept

    def _open(self, view: CollectionView) -> None:
        """Take over the newest sound checkpoint of an earlier run."""
        paths = list(self.folder.glob("checkpoints/*"))
        found = [
            checkpoint
            for checkpoint in map(Checkpoint.find, paths)
            # One from the future means that the data went back to an earlier state.
            if checkpoint is not None and checkpoint.notes["revision"] <= view.revision
        ]
        found.sort(key=lambda each: (each.notes["revision"], each.notes["documents"] or 0))
        for path in set(paths) - {checkpoint.path for checkpoint in found[-1:]}:
            remove(path)
        with self._reading:
            self._kept = found[-1:]
        self._opened = True

    def _advance(self, view: CollectionView, documents: bool) -> Checkpoint:
        newest = self._kept[-1] if self._kept and self._kept[-1].is_sound() else None
        # The writer is put back only if all goes well.
        writer, self._writer = self._writer if newest else None, None
        try:
            writer = writer or self._new_writer(view, newest)
            writer.catch_up(view, documents=documents)
        except CheaperToRebuild:
            writer = self._new_writer(view, None)
            writer.catch_up(view, documents=documents)
        checkpoint = self._save(writer)
        with self._reading:
            self._readers[checkpoint] += 1
        return checkpoint

    def _follow_compaction(self) -> None:
        """Oxigraph merges a bulk load's files in the background, which speeds up every look-up."""
        if not self._writing.acquire(blocking=False):
            return
        try:
            if self._writer and self._kept[-1].is_sound():
                live = {file.name for file in self.folder.glob("live/*/*.sst")}
                if any(name.endswith(".sst") for name in self._kept[-1].files.keys() - live):
                    self._save(self._writer)
        finally:
            self._writing.release()

    def _save(self, writer: Writer) -> Checkpoint:
        path = scratch(self.folder / "checkpoints")
        checkpoint = Checkpoint.save(writer.store, path, asdict(writer.contents))
        self._writer = writer
        with self._reading:
            complete = [each for each in (*self._kept, checkpoint) if _is_complete(each)]
            self._keep(list(dict.fromkeys([*complete[-1:], checkpoint])))
        return checkpoint

    def _new_writer(self, view: CollectionView, start: Checkpoint | None) -> Writer:
        remove(self.folder / "live")
        live = scratch(self.folder / "live")
        ontology = Checkpoint.find(self.folder / "ontology")
        if ontology is None:
            remove(self.folder / "ontology")
            ontology, start = self._bases.link(view, self.folder / "ontology"), None
        contents = Contents(**deepcopy(start.notes)) if start else Contents()
        return Writer((start or ontology).copy(live), contents, ontology.read(), self._names)

    def reset(self) -> None:
        """Trust nothing that was written so far."""
        with self._writing, self._reading:
            self._writer = None
            self._keep([])
            remove(self.folder / "ontology")

    def close(self) -> None:
        with self._writing:
            self._writer = None
            remove(self.folder / "live")
