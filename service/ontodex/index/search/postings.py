"""Inverted lists as flat arrays, and the loops that read them."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontodex.compute import Bools, Bytes, Ints, Longs, kernel

KeyRange = tuple[str, str]  # from the first, up to but without the second
LAST = "\U0010ffff"

_Array = TypeVar("_Array", bound=NDArray[Any])


def only(key: str) -> KeyRange:
    return key, key + "\0"


def frozen(array: _Array) -> _Array:
    """Read-only, as a mapped array is, so that each kernel is compiled once for both."""
    array.flags.writeable = False
    return array


class Found(NamedTuple):
    """The documents of one segment that have a term, in order, and how often each has it."""

    documents: Longs
    counts: Ints


NOTHING = Found(np.empty(0, np.int64), np.empty(0, np.int32))


class Keys(NamedTuple):
    """Sorted strings, each with its column of a `Postings`."""

    text: Bytes
    starts: Longs
    column: Ints

    @classmethod
    def of(cls, keys: list[str]) -> Self:
        order = sorted(range(len(keys)), key=keys.__getitem__)
        encoded = [keys[at].encode() for at in order]
        starts = np.cumsum(np.fromiter(map(len, [b"", *encoded]), np.int64))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), starts, np.array(order, np.int32))

    def columns(self, ranges: Sequence[KeyRange]) -> Ints:
        text, starts, places = self.text.data, self.starts.data, range(len(self.column))

        def place(key: str) -> int:
            return bisect_left(
                places, key.encode(), key=lambda at: bytes(text[starts[at] : starts[at + 1]])
            )

        return np.concatenate([self.column[place(low) : place(high)] for low, high in ranges])


class Postings(NamedTuple):
    """Column `c` is in the documents `documents[starts[c]:starts[c + 1]]`."""

    starts: Ints
    documents: Ints
    counts: NDArray[np.uint16]

    @classmethod
    def of(cls, counts: csr_array) -> Self:
        """`counts` is documents x columns."""
        capped = np.ceil(counts.data).clip(0, 2**16 - 1).astype(np.uint16)
        lists = csr_array((capped, counts.indices, counts.indptr), counts.shape).tocsc()
        lists.eliminate_zeros()
        starts, documents = (np.asarray(part, np.int32) for part in (lists.indptr, lists.indices))
        return cls(frozen(starts), frozen(documents), frozen(lists.data))

    def find(self, columns: Ints, live: Bools) -> Found:
        """The live documents that have any of `columns`, with their counts added up."""
        if not len(columns):
            return NOTHING
        totals = np.zeros(len(live), np.int32)
        _add_up(self, columns, totals)
        documents = ((totals > 0) & live).nonzero()[0]
        return Found(documents, totals[documents])

    def count_groups(self, starts: Ints, columns: Ints, chosen: Bools) -> Longs:
        """For each group `columns[starts[g]:starts[g + 1]]`, the chosen documents that have any."""
        counts = np.zeros(len(starts) - 1, np.int64)
        last_group = np.where(chosen, np.int32(-1), np.int32(len(counts)))
        _count_groups(self, starts, columns, last_group, counts)
        return counts


def find_phrase(stream: Ints, bounds: Longs, phrase: Ints, candidates: Longs) -> Found:
    """Document `d` is the words `stream[bounds[d]:bounds[d + 1]]`."""
    counts = np.zeros(len(candidates), np.int32)
    _count_phrase(stream, bounds, phrase, candidates, counts)
    return Found(candidates[counts > 0], counts[counts > 0])


@kernel
def _add_up(postings: Postings, columns: Ints, totals: Ints) -> None:
    starts, documents, counts = postings
    for column in columns:
        for at in range(starts[column], starts[column + 1]):
            totals[documents[at]] += counts[at]


@kernel
def _count_groups(
    postings: Postings, group_starts: Ints, columns: Ints, last_group: Ints, counts: Longs
) -> None:
    starts, documents, _ = postings
    for group in range(len(counts)):
        count = 0
        for member in range(group_starts[group], group_starts[group + 1]):
            for at in range(starts[columns[member]], starts[columns[member] + 1]):
                last = last_group[documents[at]]
                count += last < group
                last_group[documents[at]] = max(last, group)
        counts[group] = count


@kernel
def _count_phrase(
    stream: Ints, bounds: Longs, phrase: Ints, candidates: Longs, counts: Ints
) -> None:
    for place, document in enumerate(candidates):
        for at in range(bounds[document], bounds[document + 1] - len(phrase) + 1):
            same = 0
            while same < len(phrase) and stream[at + same] == phrase[same]:
                same += 1
            counts[place] += same == len(phrase)
