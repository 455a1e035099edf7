"""Numbers equal spans of text alike, so that later work runs once per distinct word."""

import numpy as np

from ontodex.compute import Bits, Indices, Ints, inlined, kernel
from ontodex.text.characters import Codes

_NEWLINE = 10
_PACKED = 8  # A span of up to this many ASCII characters is its own key.
_HASHED = np.uint64(1 << 63)  # marks the keys that several spans may share
_MIXER = np.uint64(0x2545F4914F6CDD1D)


def intern_spans(codes: Codes, starts: Indices, ends: Indices) -> tuple[Ints, Codes]:
    """Each span's number, by first appearance, and the distinct spans, each on a line.

    No span has a newline or a NUL in it, and a character follows each.
    """
    codes = codes.view()
    codes.flags.writeable = False  # one array type, so one compilation
    numbers = np.empty(len(starts), np.int32)
    lines = np.empty(len(codes) + len(starts), np.uint32)
    line_starts = np.zeros(len(starts) + 2, np.uint32)
    keys = np.empty(len(starts) + 1, np.uint64)
    slots = np.zeros(1 << (len(starts) * 5 // 4).bit_length(), np.uint32)
    size = _intern(codes, starts, ends, numbers, lines, line_starts, keys, slots)
    return numbers, lines[:size].copy()


def intern_lines(codes: Codes) -> tuple[Ints, Codes]:
    """`intern_spans` over the lines of `codes`, each of which ends with a newline."""
    ends = np.flatnonzero(codes == _NEWLINE).astype(np.uint32)
    starts = np.zeros_like(ends)
    starts[1:] = ends[:-1] + 1
    return intern_spans(codes, starts, ends)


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
def _intern(
    codes: Codes,
    starts: Indices,
    ends: Indices,
    numbers: Ints,
    lines: Codes,
    line_starts: Indices,
    keys: Bits,
    slots: Indices,
) -> int:
    """In `slots`, `keys` and `line_starts`, numbers count from 1."""
    distinct, mask = 0, np.uint64(len(slots) - 1)
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        key, length = _key(codes, start, end), np.uint64(end - start)
        slot = (key ^ key >> np.uint64(32)) * _MIXER >> np.uint64(32) & mask
        while True:
            number = slots[slot]
            if number == 0:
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
    return int(line_starts[distinct + 1])
