"""Numbers equal spans of text alike, so that later work runs once per distinct word."""

import numpy as np

from ontodex.compute import Ints, kernel
from ontodex.text.characters import Codes

_NEWLINE = 10


def intern_spans(codes: Codes, starts: Ints, ends: Ints) -> tuple[Ints, Codes]:
    """Each span's number, by first appearance, and the distinct spans, each on a line."""
    codes = codes.view()
    codes.flags.writeable = False  # one array type, so one compilation
    numbers = np.empty(len(starts), np.int32)
    lines = np.empty(len(codes) + len(starts), np.uint32)
    line_starts = np.zeros(len(starts) + 1, np.int32)
    slots = np.zeros(2 << len(starts).bit_length(), np.int32)
    size = _intern(codes, starts, ends, numbers, lines, line_starts, slots)
    return numbers, lines[:size].copy()


def intern_lines(codes: Codes) -> tuple[Ints, Codes]:
    """`intern_spans` over the lines of `codes`, each of which ends with a newline."""
    ends = np.flatnonzero(codes == _NEWLINE).astype(np.int32)
    starts = np.zeros_like(ends)
    starts[1:] = ends[:-1] + 1
    return intern_spans(codes, starts, ends)


@kernel
def _intern(
    codes: Codes,
    starts: Ints,
    ends: Ints,
    numbers: Ints,
    lines: Codes,
    line_starts: Ints,
    slots: Ints,
) -> int:
    distinct, mask = 0, len(slots) - 1
    for span in range(len(starts)):
        start, length = starts[span], ends[span] - starts[span]
        code = 0
        for at in range(start, start + length):
            code = (code ^ codes[at]) * 0x2545F4914F6CDD1D
        slot = (code >> 32) & mask
        while True:
            number = slots[slot] - 1
            if number < 0:
                number, line = distinct, line_starts[distinct]
                for at in range(length):
                    lines[line + at] = codes[start + at]
                lines[line + length] = _NEWLINE
                distinct += 1
                slots[slot], line_starts[distinct] = distinct, line + length + 1
                break
            line, same = line_starts[number], 0
            while same < length and lines[line + same] == codes[start + same]:
                same += 1
            if same == length and lines[line + length] == _NEWLINE:
                break
            slot = (slot + 1) & mask
        numbers[span] = number
    return int(line_starts[distinct])
