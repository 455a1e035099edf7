"""A segment: the postings of some documents as they once were. It never changes."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontodex.compute import Bools, Ints, Longs
from ontodex.index.rows import Row
from ontodex.index.search.fields import field_keys
from ontodex.index.search.postings import LAST, KeyRange, Keys, Postings, frozen
from ontodex.index.snapshot import Snapshot
from ontodex.text.languages import stem
from ontodex.vectors.counting import count_terms


class Segment(NamedTuple):
    numbers: Longs
    revisions: Longs
    id_hashes: NDArray[np.uint32]
    bounds: Longs  # document `d` is the words `stream[bounds[d]:bounds[d + 1]]`
    stream: Ints  # columns of `words`
    word_keys: Keys
    words: Postings
    field_keys: Keys
    fields: Postings
    concepts: Postings  # direct matches; a column is a concept's number


def build_segment(snapshot: Snapshot, rows: Sequence[Row], revisions: Longs) -> Segment:
    analysis = snapshot.analyse(rows)
    tokens = analysis.tokens
    columns = np.arange(len(tokens.words), dtype=np.int32)
    words = count_terms(tokens.bounds, tokens.word, tokens.flags, columns, len(columns))
    keys, fields = field_keys([row.packed_metadata for row in rows])
    return Segment(
        numbers=np.array([row.number for row in rows], np.int64),
        revisions=revisions,
        id_hashes=hash_ids([row.id for row in rows]),
        bounds=frozen(tokens.bounds.astype(np.int64)),
        stream=frozen(tokens.word.view()),
        word_keys=Keys.of(word_keys(tokens.words, snapshot.reading.settings.language)),
        words=Postings.of(words),
        field_keys=Keys.of(keys),
        fields=Postings.of(fields),
        concepts=Postings.of(analysis.concept_counts(verbs=True)),
    )


def rematched(snapshot: Snapshot, segment: Segment, live: Bools) -> Segment:
    """The live documents under another ontology. Their words and metadata stay as they are."""
    rows = list(snapshot.rows_of("number", segment.numbers[live].tolist()))
    concepts = Postings.of(snapshot.analyse(rows).concept_counts(verbs=True))
    documents = np.flatnonzero(live).astype(np.int32)[concepts.documents]
    return segment._replace(
        revisions=np.where(live, segment.revisions, -1),
        concepts=concepts._replace(documents=frozen(documents)),
    )


def hash_ids(ids: Sequence[str]) -> NDArray[np.uint32]:
    return np.fromiter(map(zlib.crc32, map(str.encode, ids)), np.uint32, len(ids))


def word_keys(words: list[str], language: str) -> list[str]:
    """The stem comes first, so that the forms of a word sort together."""
    return list(map("\0".join, zip(stem(words, language), words, strict=True)))


def any_form(key: str) -> KeyRange:
    prefix = key[: key.index("\0") + 1]
    return prefix, prefix + LAST
