"""Finds where words start and end, and what their case and the punctuation before them say."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontodex.compute import Bools, Bytes, Indices, Longs, inlined, kernel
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
    SPACE,
    UNSPACED,
    Codes,
    encode,
    kinds_for,
)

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

_LONGEST_TITLE = 30
_SHORTEST_CASELESS = 20
_PADDING = "\0\0\0"  # lets the kernel look around without checking bounds
_DOT, _COMMA, _S, _N, _T, _LOWER_BIT = 46, 44, 115, 110, 116, 32


class Scan(NamedTuple):
    codes: Codes
    offsets: Longs  # where each text starts in `codes`
    counts: Longs  # tokens per text
    starts: Indices
    ends: Indices
    flags: Bytes
    unspaced: Bools  # per text: mostly in a script that has no spaces between words


def scan(texts: Sequence[str]) -> Scan:
    codes = encode(_PADDING.join(["", *texts, ""]))
    offsets = np.cumsum(np.array([0, *map(len, texts)]) + len(_PADDING))
    counts, unspaced = np.empty(len(texts), np.int64), np.empty(len(texts), np.bool_)
    starts, ends = np.empty((2, len(codes)), np.uint32)
    flags = np.empty(len(codes), np.uint8)
    total = _scan(codes, kinds_for(codes), offsets, counts, starts, ends, flags, unspaced)
    return Scan(codes, offsets[:-1], counts, starts[:total], ends[:total], flags[:total], unspaced)


@kernel
def _scan(
    codes: Codes,
    kinds: Bytes,
    offsets: Longs,
    counts: Longs,
    starts: Indices,
    ends: Indices,
    flags: Bytes,
    unspaced: Bools,
) -> int:
    total = 0
    for text in range(len(counts)):
        at, stop = offsets[text], offsets[text + 1] - 3
        first = line = title = total
        gap, opening, newlines, foreign, letters, cases = BREAK, True, 0, 0, 0, 0
        while at <= stop:
            kind = _kind(codes, kinds, at)
            if kind <= DIGIT or kind == AMPERSAND:
                end, case = _read_word(codes, kinds, at)
                if opening and (case == CAPITALISED or (case == CAPITALS and end == at + 1)):
                    case = OPENING
                token = np.uint64(total)
                starts[token], ends[token], flags[token] = at, end, case | gap
                total += 1
                letters += end - at
                cases |= case
                at, gap, opening, newlines = end, 0, False, 0
                kind = _kind(codes, kinds, at)
                if kind == SPACE and at < stop:
                    at += 1
                elif kind == APOSTROPHE and _is_lone(codes, kinds, at + 1, _S):
                    at += 2
                continue
            if kind == NEWLINE or at == stop:
                newlines += 1
                _read_line(codes, kinds, starts, ends, flags, line, total)
                if line == first:
                    title = total
                line = total
            if kind == FULL_STOP or newlines > 1:
                gap, opening = BREAK, True
            elif kind == PAUSE or (kind == HYPHEN and _kind(codes, kinds, at - 1) > MARK):
                gap = BREAK
            elif kind == UNSPACED:
                gap = BREAK
                foreign += 1
            at += 1
        if title < total and title - first <= _LONGEST_TITLE:
            for each in range(first, title):
                flags[each] |= TITLE
        if cases == LOWER and total - first >= _SHORTEST_CASELESS:
            for each in range(first, total):
                flags[each] |= CASELESS
        counts[text], unspaced[text] = total - first, foreign > letters
    return total


@inlined
def _kind(codes: Codes, kinds: Bytes, at: int) -> int:
    return kinds[codes[np.uint64(at)]]  # type: ignore[no-any-return]


@inlined
def _is_lone(codes: Codes, kinds: Bytes, at: int, letter: int) -> bool:
    return bool(codes[at] | _LOWER_BIT == letter and _kind(codes, kinds, at + 1) > MARK)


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
        if kind == SPACE:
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
                joins
                and _kind(codes, kinds, at + 1) <= CAPITAL
                and _kind(codes, kinds, at + 2) > MARK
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
        elif at - start <= 3 and _kind(codes, kinds, at + 1) > MARK:
            at += 1
    if capitals > 0 and (smalls == 0 or (smalls == 1 and capitals > 1 and codes[at - 1] == _S)):
        return at, CAPITALS
    return at, CAPITALISED if _kind(codes, kinds, start) == CAPITAL else LOWER


@inlined
def _read_line(
    codes: Codes, kinds: Bytes, starts: Indices, ends: Indices, flags: Bytes, first: int, stop: int
) -> None:
    """In a headline, capitals say nothing about any one word."""
    shouted, words, longest = True, 0, 0
    for token in range(first, stop):
        length = ends[token] - starts[token]
        if kinds[codes[starts[token]]] == SMALL and length > 3:
            return
        if kinds[codes[starts[token]]] <= CAPITAL and length > 1:
            words, longest = words + 1, max(longest, length)
            shouted = shouted and flags[token] & CASE == CAPITALS
    if words < (2 if shouted and longest > 5 else 3):  # "HIV AIDS" is no headline
        return
    for token in range(first, stop):
        case = flags[token] & CASE
        if case == CAPITALISED:
            flags[token] -= CAPITALISED - OPENING
        elif case == CAPITALS and shouted and codes[ends[token] - 1] != _DOT:
            flags[token] -= CAPITALS - SHOUTED
