"""Segments on disk: a checksum, a table of contents, then the arrays, which are mapped."""

import mmap
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
import orjson
from numpy.typing import NDArray

from ontodex.index.search.postings import Keys, Postings
from ontodex.index.search.segments import Segment

_CHECKSUM, _HEADER, _ALIGNMENT = 8, 1024, 8


def save_segment(segment: Segment, path: Path) -> Segment | None:
    """The same segment, mapped from the new file. None if the disk is full or read-only.

    There is no need to sync: a file that a crash leaves unfinished fails its checksum.
    """
    arrays = list(_arrays(segment))
    contents = orjson.dumps([(array.dtype.str, len(array)) for array in arrays])
    pieces: list[bytes | memoryview] = [contents.ljust(_HEADER - _CHECKSUM)]
    for array in arrays:
        pieces += [array.data, bytes(-array.nbytes % _ALIGNMENT)]
    checksum = 0
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.writelines([checksum.to_bytes(_CHECKSUM), *pieces])
        return _mapped(path)
    except OSError:
        return None


def load_segment(path: Path) -> Segment | None:
    """None if the file is damaged."""
    # Read, since checking through the map would make the whole file resident.
    with suppress(OSError), path.open("rb") as file:
        stated, checksum = int.from_bytes(file.read(_CHECKSUM)), 0
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
        if checksum == stated and file.tell() >= _HEADER:
            return _mapped(path)
    return None


def _arrays(segment: Segment) -> Iterator[NDArray[Any]]:
    for part in segment:
        yield from part if isinstance(part, tuple) else [part]


def _mapped(path: Path) -> Segment:
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def read() -> Iterator[NDArray[Any]]:
        offset = _HEADER
        for dtype, length in orjson.loads(data[_CHECKSUM:_HEADER]):
            array = np.frombuffer(data, dtype, length, offset)
            offset += array.nbytes + -array.nbytes % _ALIGNMENT
            yield array

    arrays = read()
    return Segment._make(
        kind._make(next(arrays) for _ in kind._fields) if kind in (Keys, Postings) else next(arrays)
        for kind in get_type_hints(Segment).values()
    )
