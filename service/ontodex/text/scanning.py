"""Finds the words in pieces of text, and what their case and the punctuation around them say."""

from typing import NamedTuple

import numpy as np

from ontodex.compute import Bytes, Indices, Ints, inlined, kernel, split_by_size
from ontodex.text.characters import (
    AMPERSAND,
    APOSTROPHE,
    CAPITAL,
    DIGIT,
    FULL_STOP,
    HYPHEN,
    MARK,
    NEWLINE,
    PAUSE,
    SIGN,
    SMALL,
    UNSPACED,
    Codes,
    encode,
    from_utf8,
    kinds_for,
)
from ontodex.text.interning import Table

# The low bits of a token's flags give its case, from the weakest sign of a name to the strongest.
LOWER = 0
CASELESS = 1  # in a text that was put into lower case
OPENING = 2  # capitalised where any word would be: after a full stop, or in a Title Case line
CAPITALISED = 3
SHOUTED = 4  # in a line that is all capitals
CAPITALS = 5
CASE = 7
BREAK = 8  # punctuation or a blank line comes before it
TITLE = 16  # on the short first line of a longer text

# Until the lines are read, the flags also hold:
STOP = 32  # a sentence ends before it
MAY_OPEN = 64  # after a full stop, its capital says nothing
DOTTED = 128  # as "U.S." is

# A word's traits, which tell headlines from prose.
PROSE = 1  # It starts with a small letter, and has over three characters.
SPELT = 2  # It starts with a letter, and has over one.
LONG = 4  # over five
UNSHOUTED = 8  # spelt, and not in capitals

_CHUNK_BYTES = 1 << 18
_DOT, _COMMA, _S, _N, _T, _LOWER_BIT = 46, 44, 115, 110, 116, 32


class Scan(NamedTuple):
    """Piece `p` has the words `bounds[p]:bounds[p + 1]`."""

    bounds: Indices
    after: Bytes  # per piece: the flags that it leaves for the next word
    excess: Ints  # per piece: its characters of unspaced scripts, less those of its words
    surplus: Ints  # per piece: its bytes less its characters
    starts: Indices  # per word, in bytes from the start of the first piece
    ends: Indices
    spans: Ints  # words x 2, in characters from the start of the word's own piece
    flags: Bytes
    traits: Bytes


def scan(table: Table) -> Scan:
    """The words of the pieces in `table`."""
    lines, line_starts, pieces = table.lines, table.line_starts, len(table)
    found = Scan(
        np.zeros(pieces + 1, np.uint32),
        np.empty(pieces, np.uint8),
        np.empty(pieces, np.int32),
        np.empty(pieces, np.int32),
        np.empty(len(lines), np.uint32),
        np.empty(len(lines), np.uint32),
        np.empty((len(lines), 2), np.int32),
        np.empty(len(lines), np.uint8),
        np.empty(len(lines), np.uint8),
    )
    for part in split_by_size(np.diff(line_starts).astype(np.int64), _CHUNK_BYTES):
        start, stop = line_starts[[part.start, part.stop]].tolist()
        codes = encode(f"\n{from_utf8(lines[start:stop])}\n\n")  # so the kernel can look around
        _scan(codes, kinds_for(codes), part.start, part.stop, start, found)
    words = slice(found.bounds[-1])
    return found._replace(starts=found.starts[words], ends=found.ends[words])


@kernel
def _scan(codes: Codes, kinds: Bytes, start: int, stop: int, byte: int, found: Scan) -> None:
    """`codes` has the pieces from `start` to `stop`, and the first is at this byte of them all."""
    at, word = 1, int(np.int64(found.bounds[start]))
    for piece in range(start, stop):
        first, first_byte, gap, excess = at, byte, 0, 0
        while _kind(codes, kinds, at) != NEWLINE:
            kind = _kind(codes, kinds, at)
            if kind <= DIGIT or kind == AMPERSAND:
                end, case = _read_word(codes, kinds, at)
                found.starts[word], byte = byte, byte + _bytes(codes, at, end)
                found.ends[word] = byte
                found.spans[word, 0], found.spans[word, 1] = at - first, end - first
                flags, found.traits[word] = _describe(kind, case, end - at, codes[end - 1])
                found.flags[word] = flags | gap
                at, word, gap, excess = end, word + 1, 0, excess - (end - at)
                if _kind(codes, kinds, at) == APOSTROPHE and _is_lone(codes, kinds, at + 1, _S):
                    at, byte = at + 2, byte + _bytes(codes, at, at + 2)
                continue
            if kind == FULL_STOP:
                gap = BREAK | STOP
            elif kind in (PAUSE, UNSPACED) or (kind == HYPHEN and _is_apart(codes, kinds, at - 1)):
                gap |= BREAK
            at, byte, excess = at + 1, byte + _bytes(codes, at, at + 1), excess + (kind == UNSPACED)
        found.bounds[piece + 1], found.after[piece], found.excess[piece] = word, gap, excess
        found.surplus[piece], at, byte = byte - first_byte - (at - first), at + 1, byte + 1


@inlined
def _bytes(codes: Codes, start: int, end: int) -> int:
    """In UTF-8."""
    size = end - start
    for at in range(np.uint64(start), np.uint64(end)):
        size += int(codes[at] >= 0x80) + int(codes[at] >= 0x800) + int(codes[at] >= 0x10000)
    return size


@inlined
def _describe(first: int, case: int, length: int, last: int) -> tuple[int, int]:
    """A word's flags and traits, from the kind of its first character and the code of its last."""
    may_open = case == CAPITALISED or (case == CAPITALS and length == 1)
    traits = PROSE * (first == SMALL and length > 3)
    if first <= CAPITAL and length > 1:
        traits |= SPELT | LONG * (length > 5) | UNSHOUTED * (case != CAPITALS)
    return case | MAY_OPEN * may_open | DOTTED * (last == _DOT), traits


@inlined
def _kind(codes: Codes, kinds: Bytes, at: int) -> int:
    return kinds[codes[np.uint64(at)]]  # type: ignore[no-any-return]


@inlined
def _is_apart(codes: Codes, kinds: Bytes, at: int) -> bool:
    """Whether the character is no part of a word."""
    return _kind(codes, kinds, at) > MARK


@inlined
def _is_lone(codes: Codes, kinds: Bytes, at: int, letter: int) -> bool:
    return bool(codes[at] | _LOWER_BIT == letter and _is_apart(codes, kinds, at + 1))


@inlined
def _read_word(codes: Codes, kinds: Bytes, start: int) -> tuple[int, int]:
    """The end and the case of the word at `start`."""
    if _kind(codes, kinds, start) == AMPERSAND:
        return start + 1, LOWER
    at, capitals, smalls, dotted = start, 0, 0, False
    while True:
        kind = _kind(codes, kinds, at)
        while kind <= MARK:
            capitals += kind == CAPITAL
            smalls += kind == SMALL
            at += 1
            kind = _kind(codes, kinds, at)
        if kind == NEWLINE:
            joins = False
        elif kind == APOSTROPHE:
            joins = codes[at - 1] | _LOWER_BIT == _N and _is_lone(codes, kinds, at + 1, _T)
        elif codes[at] != _DOT and codes[at] != _COMMA:
            joins = False
        elif _kind(codes, kinds, at - 1) == DIGIT:
            joins = _kind(codes, kinds, at + 1) == DIGIT
        else:  # U.S.A.
            joins = codes[at] == _DOT and (dotted or at == start + 1)
            joins = (
                joins and _kind(codes, kinds, at + 1) <= CAPITAL and _is_apart(codes, kinds, at + 2)
            )
            dotted = dotted or joins
        if not joins:
            break
        at += 1
    if dotted and codes[at] == _DOT:
        at += 1
    elif kind == SIGN and capitals + smalls > 0:  # C#, C++ and CD4+, but not a+b
        if codes[at + 1] == codes[at]:
            at += 2
        elif at - start <= 3 and _is_apart(codes, kinds, at + 1):
            at += 1
    if capitals > 0 and (smalls == 0 or (smalls == 1 and capitals > 1 and codes[at - 1] == _S)):
        return at, CAPITALS
    return at, CAPITALISED if _kind(codes, kinds, start) == CAPITAL else LOWER
