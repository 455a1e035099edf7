"""Stored documents, and batches of them that fit in memory."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson

from ontodex.pipeline.texts import full_text
from ontodex_loaders.documents.document import Document

BATCH_CHARACTERS = 1 << 25  # how much text is held and analysed at once


class Row(NamedTuple):
    """A stored document."""

    number: int
    id: str
    title: str
    text: str
    packed_metadata: bytes

    @property
    def metadata(self) -> dict[str, Any]:
        return dict(orjson.loads(self.packed_metadata))

    @property
    def full_text(self) -> str:
        return full_text(self.title, self.text)

    @property
    def document(self) -> Document:
        return Document(self.id, self.title, self.text, self.metadata)


def first_batch(rows: Iterator[Row]) -> list[Row]:
    return next(in_batches(rows), [])


def in_batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += len(row.text) + 100
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
