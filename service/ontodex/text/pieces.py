"""Cuts texts at white space, so that each distinct piece need be scanned only once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontodex.compute import Bytes, Indices, Ints, kernel
from ontodex.text.characters import to_utf8
from ontodex.text.interning import Table

_SPACE, _NEWLINE = 32, 10  # Every byte up to a space is white space.


class Pieces(NamedTuple):
    """Text `i` has the pieces `bounds[i]:bounds[i + 1]`."""

    bounds: Indices
    number: Ints  # in the table that was given
    newlines: Bytes  # since the last piece, counted up to 2
    starts: Indices  # in bytes, from the start of the piece's text; empty unless asked for


def cut(texts: Sequence[str], table: Table, *, with_starts: bool) -> Pieces:
    """Number the pieces in `table`."""
    text = to_utf8("\0".join([*texts, ""]).replace("\x85", "\n").replace("\u2028", "\n"))
    if len(text) - np.count_nonzero(text) > len(texts):
        return cut([one.replace("\0", " ") for one in texts], table, with_starts=with_starts)
    starts, ends = np.empty((2, len(text)), np.uint32)
    newlines, (bounds, offsets) = np.empty_like(text), np.zeros((2, len(texts) + 1), np.uint32)
    _cut(text, starts, ends, newlines, bounds, offsets)
    starts, count = starts[: bounds[-1]], bounds[-1]
    own = starts - np.repeat(offsets[:-1], np.diff(bounds)) if with_starts else offsets[:0]
    return Pieces(bounds, table.add(text, starts, ends[:count]), newlines[:count].copy(), own)


@kernel
def _cut(
    text: Bytes, starts: Indices, ends: Indices, newlines: Bytes, bounds: Indices, offsets: Indices
) -> None:
    """A NUL ends each text. Word ends take no branch, as a processor cannot guess them."""
    gaps = count = np.uint64(0)
    for at in range(len(text)):
        ends[gaps] = at
        gaps += np.uint64(text[at] <= _SPACE)
    start, lines, texts = np.uint32(0), 0, 0
    for gap in range(gaps):
        end = ends[gap]
        starts[count], ends[count], newlines[count] = start, end, min(lines, 2)
        count += np.uint64(end > start)
        start, lines = np.uint32(end + 1), lines * (end == start) + (text[end] == _NEWLINE)
        if text[end] == 0:
            texts += 1
            bounds[texts], offsets[texts] = count, start
