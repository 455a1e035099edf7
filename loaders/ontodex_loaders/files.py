"""Files and folders on disk, as sources with short relative names."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ontodex_loaders.archives import MAX_BYTES, is_hidden
from ontodex_loaders.errors import LoadError, TooLarge
from ontodex_loaders.source import Source


@dataclass
class _Argument:
    """A path as given: the files that it stands for, and the folder that names start below."""

    base: Path
    files: list[Path]

    def names(self) -> list[str]:
        paths = (file.relative_to(self.base).as_posix() for file in self.files)
        return [os.fsencode(path).decode(errors="backslashreplace") for path in paths]


def read_paths(paths: Iterable[str | os.PathLike[str]]) -> list[Source]:
    with reading():
        return [Source(name, read_file(file)) for name, file in list_paths(paths)]


def list_paths(paths: Iterable[str | os.PathLike[str]]) -> list[tuple[str, Path]]:
    """Name files, and every file below folders but the hidden ones. Each is listed once.

    A file in a folder is named by its path from that folder. One given by a path that goes down
    from the working directory keeps that path, and any other its last part. Where names would
    clash, they take in as many parent folders as tell them apart.
    """
    with reading():
        seen: set[Path] = set()
        arguments = [_expand(Path(path), seen) for path in paths]
        _tell_apart(arguments)
        return [
            named
            for argument in arguments
            for named in zip(argument.names(), argument.files, strict=True)
        ]


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LoadError(
            f"Cannot read {error.filename}: {error.strerror}. Check the path and its permissions."
        ) from error


def _expand(given: Path, seen: set[Path]) -> _Argument:
    # Not resolve(): a link keeps the name that the user knows it by.
    path = Path(os.path.abspath(given))  # noqa: PTH100
    if path.is_dir():
        base, files = path, list(_walk(path, set()))
        if not files:
            raise LoadError(f"The folder {given} holds no files. Check the path.")
    else:
        given.stat()
        goes_down = not given.anchor and ".." not in given.parts
        base, files = Path.cwd() if goes_down else path.parent, [path]
    files = [file for file in files if file not in seen]
    seen.update(files)
    return _Argument(base, files)


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if is_hidden(path.name):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in visited:  # Links can form a loop.
            yield from _walk(path, visited)


def _tell_apart(arguments: list[_Argument]) -> None:
    while True:
        uses = Counter(name for argument in arguments for name in argument.names())
        clashing = [
            argument
            for argument in arguments
            if argument.base != argument.base.parent
            and any(uses[name] > 1 for name in argument.names())
        ]
        if not clashing:
            return
        for argument in clashing:
            argument.base = argument.base.parent


def read_file(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise TooLarge(f"{path} is larger than {MAX_BYTES >> 20:,} MiB. Split it, or leave it out.")
    return path.read_bytes()
