"""Numbers equal spans of text alike, so that later work runs once per distinct word."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ontodex.compute import Bits, Indices, Ints, inlined, kernel
from ontodex.text.characters import Codes, decode, encode

_NEWLINE = 10
_PACKED = 8  # A span of up to this many ASCII characters is its own key.
_HASHED = np.uint64(1 << 63)  # marks the keys that several spans may share
_MIXER = np.uint64(0x2545F4914F6CDD1D)


class _Arrays(NamedTuple):
    """In these, numbers count from 1."""

    lines: Codes
    line_starts: Indices
    keys: Bits
    slots: Indices


class Table:
    """Distinct spans, numbered by first appearance. No span has a newline or a NUL in it."""

    def __init__(self) -> None:
        self._count, self._arrays = 0, _empty(0, 0)

    @property
    def lines(self) -> Codes:
        """Each span, and a newline after it."""
        return self._arrays.lines[: self.line_starts[-1]]

    @property
    def line_starts(self) -> Indices:
        """The end of the last line comes last."""
        return self._arrays.line_starts[1 : self._count + 2]

    def words(self) -> list[str]:
        return decode(self.lines).split("\n")[:-1]

    def add(self, codes: Codes, starts: Indices, ends: Indices) -> Ints:
        """The number of each span, after which `codes` has at least one more character."""
        held = self.lines
        count, size = self._count + len(starts), len(held) + len(codes) + len(starts)
        if count >= len(self._arrays.keys) or size > len(self._arrays.lines):
            spare = 2 if self._count else 1
            self._count, self._arrays = 0, _empty(spare * count, spare * size)
            self._number(held, *_line_spans(held), adding=True)
        return self._number(codes, starts, ends, adding=True)

    def add_lines(self, codes: Codes) -> Ints:
        """The number of each line of `codes`. The last too ends with a newline."""
        return self.add(codes, *_line_spans(codes))

    def find_lines(self, codes: Codes) -> Ints:
        """The number of each line, or -1."""
        return self._number(codes, *_line_spans(codes), adding=False)

    def __getstate__(self) -> tuple[int, _Arrays]:
        _, line_starts, keys, slots = self._arrays
        own = self.lines, line_starts[: self._count + 2], keys[: self._count + 1], slots
        return self._count, _Arrays(*own)

    def __setstate__(self, state: tuple[int, _Arrays]) -> None:
        self._count, self._arrays = state

    def _number(self, codes: Codes, starts: Indices, ends: Indices, *, adding: bool) -> Ints:
        codes, numbers = codes.view(), np.empty(len(starts), np.int32)
        codes.flags.writeable = False  # One array type means one compilation.
        self._count = _number(codes, starts, ends, self._arrays, self._count, adding, numbers)
        return numbers


def as_lines(words: Iterable[str]) -> Codes:
    return encode("\n".join([*words, ""]))


def _line_spans(codes: Codes) -> tuple[Indices, Indices]:
    ends = np.flatnonzero(codes == _NEWLINE).astype(np.uint32)
    starts = np.zeros_like(ends)
    starts[1:] = ends[:-1] + 1
    return starts, ends


def _empty(count: int, size: int) -> _Arrays:
    """Room for so many spans and characters. Only the pages that are written take up memory."""
    return _Arrays(
        np.empty(size, np.uint32),
        np.zeros(count + 2, np.uint32),
        np.zeros(count + 1, np.uint64),
        np.zeros(1 << (count * 5 // 4).bit_length(), np.uint32),
    )


@inlined
def _key(codes: Codes, start: np.uint32, end: np.uint32) -> np.uint64:
    """The loop's length is fixed, as a processor cannot guess where a word ends."""
    key = wide = np.uint64(0)
    for offset in range(_PACKED):
        at = start + np.uint64(offset)
        code = np.uint64(codes[min(at, end)]) * np.uint64(at < end)
        key, wide = key << np.uint64(8) | code, wide | code
    if wide < 128 and end <= start + _PACKED:
        return key
    for each in range(start, end):
        key = (key ^ codes[each]) * _MIXER
    return key | _HASHED


@kernel
def _number(
    codes: Codes,
    starts: Indices,
    ends: Indices,
    table: _Arrays,
    distinct: int,
    adding: bool,
    numbers: Ints,
) -> int:
    """Returns how many are distinct now."""
    lines, line_starts, keys, slots = table
    mask = np.uint64(len(slots) - 1)
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        key, length = _key(codes, start, end), np.uint64(end - start)
        slot = (key ^ key >> np.uint64(32)) * _MIXER >> np.uint64(32) & mask
        while True:
            number = slots[slot]
            if number == 0:
                if not adding:
                    break
                distinct += 1
                number, line = np.uint32(distinct), line_starts[distinct]
                for at in range(length):
                    lines[line + at] = codes[start + at]
                lines[line + length] = _NEWLINE
                slots[slot], keys[number], line_starts[distinct + 1] = (
                    number,
                    key,
                    line + length + 1,
                )
                break
            if keys[number] == key:
                if key < _HASHED:
                    break
                line, same = line_starts[number], np.uint64(0)
                while same < length and lines[line + same] == codes[start + same]:
                    same += np.uint64(1)
                if same == length and lines[line + length] == _NEWLINE:
                    break
            slot = slot + np.uint64(1) & mask
        numbers[span] = number - 1
    return distinct
