"""The texts that a caller passes to the Python API."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from zlib_ng import zlib_ng

from ontodex.compute import Bits, Longs, chunks
from ontodex.errors import InvalidInput
from ontodex.pipeline.ontology import UNSPACED_SCRIPT
from ontodex.pipeline.sources import loading
from ontodex.vectors.analysis import Analysis
from ontodex_loaders.documents.document import Document

Texts = Iterable[str | Document | Mapping[str, Any] | None]

TITLE_SEPARATOR = "\n\n"  # no label matches across a blank line
_CHECKSUMS = zlib_ng.crc32, zlib_ng.adler32


def full_text(title: str, text: str) -> str:
    return title + TITLE_SEPARATOR + text if title else text


def as_texts(texts: Texts) -> list[str]:
    """Strings, documents or records, as strings. A missing value is an empty text."""
    is_table = hasattr(texts, "columns")  # iterating a data frame gives its column names
    if isinstance(texts, str | bytes | Mapping) or is_table or not isinstance(texts, Iterable):
        raise InvalidInput(
            f"Pass a list of texts, not one {type(texts).__name__}. For a table, pass its text "
            "column. For files, pass ontodex.read_documents(paths)."
        )
    return [text if type(text) is str else _as_text(text, at) for at, text in enumerate(texts)]


def _as_text(item: object, at: int) -> str:
    if isinstance(item, Mapping):
        from ontodex_loaders.documents.records import from_records

        with loading():
            item = from_records([item]).documents[0]
    if isinstance(item, Document):
        return full_text(item.title, item.text)
    if isinstance(item, str):
        return str(item)
    if (
        item is None
        or (isinstance(item, float) and np.isnan(item))
        or type(item).__name__ == "NAType"
    ):
        return ""
    raise InvalidInput(
        f"Text {at} is a {type(item).__name__}. Pass strings, or records with 'text'."
    )


def content_keys(texts: list[str]) -> Bits:
    keys = np.empty(len(texts), np.uint64)
    for part in chunks(len(texts), 256):
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts[part]]
        high, low = (np.fromiter(map(sum_of, encoded), np.uint64) for sum_of in _CHECKSUMS)
        keys[part] = high << np.uint64(32) | low
    return keys


def content_order(texts: list[str]) -> Longs:
    """An order that depends on the texts alone, and looks random."""
    return np.argsort(content_keys(texts), kind="stable")


def script_notes(analysis: Analysis) -> list[str]:
    """A note if some texts cannot be cut into words."""
    count = int(analysis.tokens.unspaced.sum())
    return [f"{count:,} of {len(analysis):,} texts are {UNSPACED_SCRIPT}"] if count else []


def require_words(analysis: Analysis) -> list[str]:
    """`script_notes`, or an error if that is every text."""
    notes = script_notes(analysis)
    if notes and analysis.tokens.unspaced.all():
        raise InvalidInput(notes[0])
    return notes
