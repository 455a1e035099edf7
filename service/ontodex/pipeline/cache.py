"""Keeps compiled ontologies on disk. Anything here can be deleted, and is then made again."""

import gc
import hashlib
import os
import pickle
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar, cast

import platformdirs

import ontodex_loaders
from ontodex.pipeline.sources import word_list_bytes
from ontodex_loaders.source import Source

MAX_BYTES = 2 << 30
_LIBRARIES = ("bm25s", "numpy", "owlrl", "pyoxigraph", "pystemmer", "regex", "scipy", "stopwords")

_Value = TypeVar("_Value")


def digest(*parts: str | bytes) -> str:
    """A key that differs wherever the parts do."""
    hashed = hashlib.sha256()
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        hashed.update(len(data).to_bytes(8, "big"))
        hashed.update(data)
    return hashed.hexdigest()[:32]


def content_digest(sources: Sequence[Source]) -> str:
    return digest(*sorted(digest(source.data) for source in sources))


@cache
def code_version() -> str:
    """Changes with any code that decides what an ontology compiles to or what a text matches."""
    package, loaders = Path(__file__).parents[1], Path(ontodex_loaders.__file__).parent
    folders = [package / "ontology", package / "text", loaders / "rdf", loaders / "tables"]
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))]
    files += [package / "vectors" / name for name in ("senses.py", "analysis.py")]
    files += [package / "pipeline/ontology.py", loaders / "archives.py", loaders / "decoding.py"]
    libraries = map(version, _LIBRARIES)
    return digest(*(file.read_bytes() for file in files), word_list_bytes(), *libraries)


def cache_folder() -> Path:
    return Path(os.environ.get("ONTODEX_CACHE") or platformdirs.user_cache_dir("ontodex"))


def cached(key: str, make: Callable[[], _Value]) -> _Value:
    """What `make` returned for this key before, or else what it returns now."""
    path = cache_folder() / "compiled" / f"{digest(key, code_version())}.pickle"
    with suppress(OSError):
        stored = memoryview(path.read_bytes())
        if stored[:4] == _checksum(stored[4:]) and len(stored) > 4:
            with suppress(OSError):
                path.touch()
            return cast(_Value, pickle.loads(stored[4:]))
    with _collector_paused():
        value = make()
    with suppress(OSError):  # A full or read-only disk costs only time.
        _store(path, pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
    return value


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Compiling makes millions of small objects, and searching them for cycles wastes seconds."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(4, "big")


def _store(path: Path, data: bytes) -> None:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(_checksum(data))
        file.write(data)
    Path(file.name).replace(path)
    room = MAX_BYTES
    for entry in sorted(path.parent.iterdir(), key=lambda entry: -entry.stat().st_mtime):
        room -= entry.stat().st_size
        if room < 0 and entry != path:
            entry.unlink()
