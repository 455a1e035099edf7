"""Immutable copies of a store. They share its files through hard links, so they cost little."""

import hashlib
import json
import shutil
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyoxigraph
from pyoxigraph import Store

# Raise this whenever the triples that a record gives, or the layout of the folder, change.
_FORMAT = 1
_SEAL = "seal.json"


def folder_name(*key: str) -> str:
    """A name that is safe on any file system, and that a new format of store does not reuse."""
    described = json.dumps([_FORMAT, pyoxigraph.__version__, *key])
    return hashlib.sha256(described.encode()).hexdigest()[:16]


def scratch(parent: Path) -> Path:
    """A path in `parent` that was never used, so that no worker has it open."""
    parent.mkdir(parents=True, exist_ok=True)
    return parent / uuid.uuid4().hex[:12]


def remove(path: Path) -> None:
    # What cannot go now, such as an open file on Windows, goes in a later sweep.
    shutil.rmtree(path, ignore_errors=True)


def _listing(path: Path) -> dict[str, list[int]]:
    files = {file.name: file.stat() for file in path.iterdir() if file.name != _SEAL}
    return {name: [status.st_size, status.st_mtime_ns] for name, status in files.items()}


@dataclass(frozen=True, eq=False)
class Checkpoint:
    path: Path
    notes: Any  # JSON, saying what it holds
    files: dict[str, list[int]]

    @classmethod
    def save(cls, store: Store, path: Path, notes: Any = None) -> "Checkpoint":
        """Flush a writable `store` first: a copy of the copy leaves its log behind."""
        store.backup(path)
        files = _listing(path)
        # Written last: a folder without it is half-made.
        (path / _SEAL).write_text(json.dumps({"notes": notes, "files": files}))
        return cls(path, notes, files)

    @classmethod
    def find(cls, path: Path) -> "Checkpoint | None":
        """The checkpoint at `path`, if it is whole."""
        try:
            found = cls(path, **json.loads((path / _SEAL).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
        return found if found.is_sound() else None

    def is_sound(self) -> bool:
        """Oxigraph can loop without end on a damaged file, so it must not be the first to look."""
        try:
            return _listing(self.path) == self.files
        except OSError:
            return False

    def read(self) -> Store:
        return Store.read_only(str(self.path))

    def copy(self, path: Path) -> Store:
        """A writable store at `path` that starts with these triples."""
        self.read().backup(path)
        return Store(path)
