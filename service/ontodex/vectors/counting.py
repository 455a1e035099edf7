"""Turns a stream of numbered items into a texts x terms matrix of counts."""

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Bytes, Floats, Ints, Longs, in_parallel, kernel, split_by_size
from ontodex.text.scanning import TITLE

_CHUNK_ITEMS = 1 << 18


def count_terms(
    bounds: Longs, items: Ints, flags: Bytes, term_of: Ints, terms: int, title_weight: float = 1.0
) -> csr_array:
    """Text `i` has `items[bounds[i]:bounds[i + 1]]`. An item whose term is -1 is not counted.

    A row's terms are in order of first appearance.
    """

    def count(texts: slice) -> tuple[Longs, Ints, Floats]:
        own = bounds[texts.start : texts.stop + 1]
        size = int(own[-1] - own[0])
        sizes = np.empty(len(own) - 1, np.int64)
        columns, counts = np.empty(size, np.int32), np.empty(size, np.float32)
        places = np.full(terms, -1, np.int32)
        filled = _count(own, items, flags, term_of, title_weight, places, sizes, columns, counts)
        return sizes, columns[:filled], counts[:filled]

    parts = in_parallel(count, split_by_size(np.diff(bounds), _CHUNK_ITEMS))
    sizes, columns, counts = (np.concatenate(column) for column in zip(*parts, strict=True))
    starts = np.concatenate([[0], sizes.cumsum()]).astype(np.int32)
    return csr_array((counts, columns, starts), shape=(len(sizes), terms))


@kernel
def _count(
    bounds: Longs,
    items: Ints,
    flags: Bytes,
    term_of: Ints,
    title_weight: float,
    places: Ints,
    sizes: Longs,
    columns: Ints,
    counts: Floats,
) -> int:
    filled = 0
    for text in range(len(sizes)):
        first = filled
        for at in range(bounds[text], bounds[text + 1]):
            term = term_of[items[at]]
            if term < 0:
                continue
            if places[term] < first:
                places[term], columns[filled], counts[filled] = filled, term, 0
                filled += 1
            counts[places[term]] += title_weight if flags[at] & TITLE else 1.0
        sizes[text] = filled - first
    return filled
