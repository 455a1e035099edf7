"""Turns a stream of numbered items into a texts x terms matrix of counts."""

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Bytes, Floats, Indices, Ints, Longs, in_parallel, kernel, split_by_size
from ontodex.text.scanning import TITLE
from ontodex.vectors.sparse import Part, stacked

_CHUNK_ITEMS = 1 << 18


def count_terms(
    bounds: Longs, items: Ints, flags: Bytes, term_of: Ints, terms: int, title_weight: float = 1.0
) -> csr_array:
    """Text `i` has `items[bounds[i]:bounds[i + 1]]`. An item whose term is -1 is not counted.

    A row's terms are in order of first appearance.
    """

    def count(texts: slice) -> Part:
        own = bounds[texts.start : texts.stop + 1]
        size = int(own[-1] - own[0]) + 1
        sizes = np.empty(len(own) - 1, np.uint32)
        columns, counts = np.empty(size, np.uint32), np.empty(size, np.float32)
        places = np.full(terms + 1, -1, np.int32)
        filled = _count(own, items, flags, term_of, title_weight, places, sizes, columns, counts)
        return sizes, columns[:filled], counts[:filled]

    return stacked(in_parallel(count, split_by_size(np.diff(bounds), _CHUNK_ITEMS)), terms)


@kernel
def _count(
    bounds: Longs,
    items: Ints,
    flags: Bytes,
    term_of: Ints,
    title_weight: float,
    places: Ints,
    sizes: Indices,
    columns: Indices,
    counts: Floats,
) -> int:
    """Has no branch. An item without a term is counted past the end, where the next one writes."""
    filled = 0
    for text in range(len(sizes)):
        first = filled
        for at in range(np.uint64(bounds[text]), np.uint64(bounds[text + 1])):
            term = term_of[items[at]]
            known = places[np.uint32(term + 1)]
            is_new = (known < first) | (term < 0)
            place = places[np.uint32(term + 1)] = filled if is_new else known
            columns[np.uint64(filled)], counts[np.uint64(filled)] = term, 0
            counts[np.uint64(place)] += title_weight if flags[at] & TITLE else 1.0
            filled += is_new & (term >= 0)
        sizes[text] = filled - first
    return filled
