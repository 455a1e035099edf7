"""Numbers equal spans of text alike, so that later work runs once per distinct word."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ontodex.compute import Bits, Indices, Ints, inlined, kernel
from ontodex.text.characters import Codes, encode

_NEWLINE = 10
_PACKED = 8  # A span of up to this many ASCII characters is its own key.
_HASHED = np.uint64(1 << 63)  # marks the keys that several spans may share
_MIXER = np.uint64(0x2545F4914F6CDD1D)


class Table(NamedTuple):
    """Distinct spans, each on a line. In these arrays their numbers count from 1."""

    lines: Codes
    line_starts: Indices
    keys: Bits
    slots: Indices


def intern_spans(codes: Codes, starts: Indices, ends: Indices) -> tuple[Ints, Table]:
    """Each span's number, by first appearance.

    No span has a newline or a NUL in it, and a character follows each.
    """
    table = Table(
        np.empty(len(codes) + len(starts), np.uint32),
        np.zeros(len(starts) + 2, np.uint32),
        np.empty(len(starts) + 1, np.uint64),
        np.zeros(1 << (len(starts) * 5 // 4).bit_length(), np.uint32),
    )
    numbers = np.empty(len(starts), np.int32)
    count = _number(_read_only(codes), starts, ends, table, True, numbers)
    lines = table.lines[: table.line_starts[count + 1]].copy()
    return numbers, Table(
        lines, table.line_starts[: count + 2], table.keys[: count + 1], table.slots
    )


def intern_lines(codes: Codes) -> tuple[Ints, Table]:
    """`intern_spans` over the lines of `codes`, each of which ends with a newline."""
    return intern_spans(codes, *_line_spans(codes))


def find_lines(table: Table, codes: Codes) -> Ints:
    """The number of each line in `table`, or -1."""
    starts, ends = _line_spans(codes)
    numbers = np.empty(len(starts), np.int32)
    _number(_read_only(codes), starts, ends, table, False, numbers)
    return numbers


def as_lines(words: Iterable[str]) -> Codes:
    return encode("\n".join([*words, ""]))


def _line_spans(codes: Codes) -> tuple[Indices, Indices]:
    ends = np.flatnonzero(codes == _NEWLINE).astype(np.uint32)
    starts = np.zeros_like(ends)
    starts[1:] = ends[:-1] + 1
    return starts, ends


def _read_only(codes: Codes) -> Codes:
    """One array type means one compilation."""
    codes = codes.view()
    codes.flags.writeable = False
    return codes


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
    codes: Codes, starts: Indices, ends: Indices, table: Table, adding: bool, numbers: Ints
) -> int:
    """Returns how many spans were added."""
    lines, line_starts, keys, slots = table
    distinct, mask = 0, np.uint64(len(slots) - 1)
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
