"""Files as shards: parts that are read on their own, by any process that sees the same paths."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ontodex_loaders.documents.document import Batch, Fields
from ontodex_loaders.documents.formats import FORMATS
from ontodex_loaders.documents.read import read_documents
from ontodex_loaders.documents.records import BatchBuilder, Records
from ontodex_loaders.documents.structured import opened_parquet, read_json
from ontodex_loaders.files import list_paths, read_file, reading
from ontodex_loaders.source import Source

SHARD_BYTES = 16 << 20
_MOST_ROWS = 100_000  # Repeated values take no room in a Parquet file.


@dataclass(frozen=True)
class Files:
    """Whole files, each with its name."""

    files: list[tuple[str, Path]]
    alone: bool  # they are all of the input

    def read(self, fields: Fields, skip_bad: bool) -> Batch:
        with reading():
            sources = [Source(name, read_file(path)) for name, path in self.files]
        return read_documents(sources, fields=fields, skip_bad=skip_bad, alone=self.alone)


@dataclass(frozen=True)
class Lines:
    """Whole lines of a JSON Lines file, between two byte offsets."""

    name: str
    path: Path
    start: int
    stop: int

    def read(self, fields: Fields, skip_bad: bool) -> Batch:
        with reading(), self.path.open("rb") as file:
            file.seek(self.start)
            data = file.read(self.stop - self.start)
        name = f"after byte {self.start:,} of {self.name}" if self.start else self.name
        parts = read_json(Source(name, data), fields) if data.strip() else []
        return _batch(parts, fields, skip_bad)


@dataclass(frozen=True)
class Rows:
    """Some rows of one row group of a Parquet file."""

    name: str
    path: Path
    group: int
    start: int
    stop: int

    def read(self, fields: Fields, skip_bad: bool) -> Batch:
        rows: list[object] = []
        with reading(), self.path.open("rb") as stream, opened_parquet(stream, self.name) as file:
            groups = map(file.metadata.row_group, range(self.group))
            at, columns = sum(group.num_rows for group in groups), file.schema_arrow.names
            for chunk in file.iter_batches(1024, [self.group], use_threads=False):
                rows += chunk[max(self.start - at, 0) : self.stop - at].to_pylist()
                at += len(chunk)
                if at >= self.stop:
                    break
        name = f"after record {self.start:,} of {self.name}" if self.start else self.name
        return _batch([Records(name, rows, columns=columns)], fields, skip_bad)


Shard = Files | Lines | Rows


def list_shards(paths: Iterable[str | os.PathLike[str]], size: int = SHARD_BYTES) -> list[Shard]:
    """In the order of the input. Only JSON Lines and Parquet files can be cut."""
    files, shards, room = list_paths(paths), list[Shard](), 0
    with reading():
        for name, path in files:
            suffix, length = path.suffix.lower(), path.stat().st_size
            if suffix in FORMATS["Parquet"].suffixes:
                shards += _rows(name, path, size)
            elif suffix in FORMATS["JSON Lines"].suffixes and length > size and _has_lines(path):
                shards += _lines(name, path, length, size)
            elif shards and isinstance(last := shards[-1], Files) and length <= room:
                last.files.append((name, path))
                room -= length
            else:
                shards.append(Files([(name, path)], alone=False))
                room = size - length
    if len(shards) == 1 and isinstance(shards[0], Files):
        return [Files(files, alone=True)]
    return shards


def _has_lines(path: Path) -> bool:
    """Plain JSON and UTF-16 are also saved under this name, and cannot be cut at a line feed."""
    with path.open("rb") as file:
        line = file.readline().removeprefix(b"\xef\xbb\xbf").strip()
    return line.startswith(b"{") and line.endswith(b"}")


def _lines(name: str, path: Path, length: int, size: int) -> Iterator[Lines]:
    with path.open("rb") as file:
        while (start := file.tell()) < length:
            file.seek(start + size)
            file.readline()
            yield Lines(name, path, start, min(file.tell(), length))


def _rows(name: str, path: Path, size: int) -> Iterator[Rows]:
    with path.open("rb") as stream, opened_parquet(stream, name) as file:
        groups = list(map(file.metadata.row_group, range(file.metadata.num_row_groups)))
    first = 0
    for number, group in enumerate(groups):
        step = min(size * group.num_rows // max(group.total_byte_size, 1) + 1, _MOST_ROWS)
        end = first + group.num_rows
        for start in range(first, end, step):
            yield Rows(name, path, number, start, min(start + step, end))
        first = end


def _batch(parts: Iterable[Records], fields: Fields, skip_bad: bool) -> Batch:
    builder = BatchBuilder(fields, skip_bad)
    for part in parts:
        builder.add(part)
    return builder.batch
