"""Documents from files, folders, archives and records."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ontodex.pipeline.sources import loading
from ontodex.settings import FileSettings
from ontodex_loaders.documents import read, records
from ontodex_loaders.documents.document import Batch, Document, Fields
from ontodex_loaders.documents.shards import Shard, list_shards
from ontodex_loaders.files import read_paths
from ontodex_loaders.source import Source

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class FileShard:
    shard: Shard
    settings: FileSettings

    def read(self) -> Batch:
        with loading():
            return self.shard.read(fields_of(self.settings), self.settings.skip_bad)


def fields_of(settings: FileSettings) -> Fields:
    return Fields(settings.text_field, settings.title_field, settings.id_field)


def shards_of(paths: PathLike | Iterable[PathLike], settings: FileSettings) -> list[FileShard]:
    with loading():
        listed = list_shards([paths] if isinstance(paths, str | os.PathLike) else paths)
    return [FileShard(shard, settings) for shard in listed]


def read_documents(
    paths: PathLike | Iterable[PathLike],
    *,
    text_field: str | None = None,
    title_field: str | None = None,
    id_field: str | None = None,
    skip_bad: bool = False,
) -> list[Document]:
    """Every document in the files, folders and archives. Each that is left out is a warning."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    with loading():
        sources = read_paths(listed)
    batch = read_batch(sources, Fields(text_field, title_field, id_field), skip_bad)
    for skipped in batch.skipped:
        warnings.warn(f"Skipped {skipped.where}: {skipped.cause}", stacklevel=2)
    return batch.documents


def read_batch(given: Any, fields: Fields, skip_bad: bool) -> Batch:
    """Documents from records, strings and `Document`s, or else from `Source`s and `Path`s."""
    items: Any = [given] if isinstance(given, Source | os.PathLike) else given
    if isinstance(items, Iterable) and iter(items) is items:
        items = list(items)
    with loading():
        if isinstance(items, list | tuple) and items:
            if all(isinstance(item, os.PathLike) for item in items):
                items = read_paths(items)
            if all(isinstance(item, Source) for item in items):
                return read.read_documents(items, fields=fields, skip_bad=skip_bad)
        return records.from_records(items, fields=fields, skip_bad=skip_bad)
