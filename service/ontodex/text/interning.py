"""Numbers equal spans of UTF-8 alike, so that later work runs once per distinct word."""

import secrets
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ontodex.compute import Bits, Bytes, Indices, Ints, inlined, kernel
from ontodex.intrinsics import eight_bytes, prefetch
from ontodex.text.characters import from_utf8, to_utf8

_NEWLINE = 10
_PACKED = 15  # A span of up to this many bytes is its own key.
_HASHED = np.uint64(1 << 63)  # marks the keys that several spans may share
_MIXER = np.uint64(0x2545F4914F6CDD1D)
# So that no one can write words that all want one slot. Numbers do not depend on it.
_SEED = np.uint64(secrets.randbits(64))
_LOW_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)
_AHEAD = 8  # spans

_Key = tuple[np.uint64, np.uint64]


class _Arrays(NamedTuple):
    """In these, numbers count from 1."""

    lines: Bytes
    line_starts: Indices
    keys: Bits  # two halves for each number
    slots: Indices
    seed: np.uint64


class Table:
    """Distinct spans, numbered by first appearance. None has a newline, or ends with a NUL."""

    def __init__(self) -> None:
        self._count, self._arrays = 0, _empty(0, 0)

    def __len__(self) -> int:
        return self._count

    @property
    def lines(self) -> Bytes:
        """Each span, and a newline after it."""
        return self._arrays.lines[: self.line_starts[-1]]

    @property
    def line_starts(self) -> Indices:
        """The end of the last line comes last."""
        return self._arrays.line_starts[1 : self._count + 2]

    def word(self, number: int) -> str:
        starts = self._arrays.line_starts
        return from_utf8(self._arrays.lines[starts[number + 1] : starts[number + 2] - 1])

    def words(self) -> list[str]:
        return from_utf8(self.lines).split("\n")[:-1]

    def add(self, text: Bytes, starts: Indices, ends: Indices) -> Ints:
        """The number of each span."""
        held, starts_held = self.lines, self.line_starts
        count, size = self._count + len(starts), len(held) + len(text) + len(starts)
        if count + 2 > len(self._arrays.line_starts) or size > len(self._arrays.lines):
            spare = 2 if self._count else 1
            self._count, self._arrays = 0, _empty(spare * count, spare * size)
            self._number(held, starts_held[:-1], starts_held[1:] - 1, adding=True)
        return self._number(text, starts, ends, adding=True)

    def add_lines(self, text: Bytes) -> Ints:
        """The number of each line of `text`. The last too ends with a newline."""
        return self.add(text, *_line_spans(text))

    def find_lines(self, text: Bytes) -> Ints:
        """The number of each line, or -1."""
        return self._number(text, *_line_spans(text), adding=False)

    def __getstate__(self) -> tuple[int, _Arrays]:
        _, line_starts, keys, slots, seed = self._arrays
        own = self.lines, line_starts[: self._count + 2], keys[: 2 * self._count + 2], slots
        return self._count, _Arrays(*own, seed)

    def __setstate__(self, state: tuple[int, _Arrays]) -> None:
        self._count, self._arrays = state

    def _number(self, text: Bytes, starts: Indices, ends: Indices, *, adding: bool) -> Ints:
        text, numbers = text.view(), np.empty(len(starts), np.int32)
        text.flags.writeable = False  # One array type means one compilation.
        self._count = _number(text, starts, ends, self._arrays, self._count, adding, numbers)
        return numbers


def as_lines(words: Iterable[str]) -> Bytes:
    return to_utf8("\n".join([*words, ""]))


def _line_spans(text: Bytes) -> tuple[Indices, Indices]:
    ends = np.flatnonzero(text == _NEWLINE).astype(np.uint32)
    starts = np.zeros_like(ends)
    starts[1:] = ends[:-1] + 1
    return starts, ends


def _empty(count: int, size: int) -> _Arrays:
    """Room for so many spans and bytes. Only the pages that are written take up memory."""
    return _Arrays(
        np.empty(size, np.uint8),
        np.zeros(count + 2, np.uint32),
        np.zeros(2 * count + 2, np.uint64),
        np.zeros(1 << (count * 5 // 4).bit_length(), np.uint32),
        _SEED,
    )


@inlined
def _eight(text: Bytes, start: int, end: int) -> np.uint64:
    """The first eight bytes of a span, as one number."""
    size, packed = min(max(end - start, 0), 8), np.uint64(0)
    if start + 8 <= len(text):
        packed = eight_bytes(text, start)
    else:
        for offset in range(size):
            packed |= np.uint64(text[start + offset]) << np.uint64(8 * offset)
    return np.uint64(packed & _LOW_BYTES[np.uint64(size)])


@inlined
def _key(text: Bytes, first: np.uint32, stop: np.uint32, seed: np.uint64) -> _Key:
    start, end = int(np.int64(first)), int(np.int64(stop))
    low, high = _eight(text, start, end), _eight(text, start + 8, end)
    if end - start > _PACKED:
        for at in range(start + 16, end, 8):
            high = _mixed(high + seed) ^ _eight(text, at, end)
        high = _mixed(high) | _HASHED
    return low, high


@inlined
def _is_same(one: Bytes, other: Bytes) -> bool:
    """Both have at least eight bytes."""
    if len(one) != len(other):
        return False
    difference = np.uint64(0)
    for at in range(8, len(one), 8):  # The keys have settled the first eight.
        place = min(at, len(one) - 8)
        difference |= eight_bytes(one, place) ^ eight_bytes(other, place)
    return bool(difference == 0)


@inlined
def _mixed(key: np.uint64) -> np.uint64:
    return (key ^ key >> np.uint64(32)) * _MIXER


@kernel
def _number(
    text: Bytes,
    starts: Indices,
    ends: Indices,
    table: _Arrays,
    distinct: int,
    adding: bool,
    numbers: Ints,
) -> int:
    """Returns how many are distinct now."""
    lines, line_starts, keys, slots, seed = table
    mask, one, last = np.uint64(len(slots) - 1), np.uint64(1), len(starts) - 1
    # `numbers` first holds each span's slot, so that slots can be fetched before their turn.
    for span in range(len(starts)):
        low, high = _key(text, starts[span], ends[span], seed)
        numbers[span] = _mixed(low + _mixed(high + seed)) >> np.uint64(32) & mask
    for span in range(len(starts)):
        prefetch(slots, numbers[np.uint64(min(span + 2 * _AHEAD, last))])
        prefetch(keys, 2 * slots[np.uint32(numbers[np.uint64(min(span + _AHEAD, last))])])
        start, end, slot = starts[span], ends[span], np.uint64(numbers[span])
        (low, high), length = _key(text, start, end, seed), np.uint64(end - start)
        while True:
            number = np.uint64(slots[slot])
            if number == 0:
                if not adding:
                    break
                distinct += 1
                number, line = np.uint64(distinct), line_starts[distinct]
                for at in range(length):
                    lines[line + at] = text[start + at]
                lines[line + length], line_starts[distinct + 1] = _NEWLINE, line + length + one
                slots[slot], keys[number + number], keys[number + number + one] = number, low, high
                break
            if (keys[number + number] == low) & (keys[number + number + one] == high):
                if length <= _PACKED:
                    break
                held = lines[line_starts[number] : line_starts[number + one] - one]
                if _is_same(text[start:end], held):
                    break
            slot = slot + one & mask
        numbers[span] = number - one
    return distinct
