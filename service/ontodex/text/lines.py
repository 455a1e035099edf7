"""Lays out the words of texts' pieces as a stream, with what sentences and lines say of each."""

from typing import NamedTuple

import numpy as np

from ontodex.compute import Bools, Bytes, Ints, Longs, inlined, kernel
from ontodex.text.pieces import Pieces
from ontodex.text.scanning import (
    BREAK,
    CAPITALISED,
    CAPITALS,
    CASE,
    CASELESS,
    DOTTED,
    LONG,
    LOWER,
    MAY_OPEN,
    OPENING,
    PROSE,
    SHOUTED,
    SPELT,
    STOP,
    TITLE,
    UNSHOUTED,
    Scan,
)

_LONGEST_TITLE = 30
_SHORTEST_CASELESS = 20
_OPENS = STOP | MAY_OPEN
# A word's flags once it is known whether a sentence ends before it, by its flags until then.
_SETTLED = np.arange(256, dtype=np.uint8) & (CASE | BREAK | DOTTED)
_SETTLED[np.arange(256) & _OPENS == _OPENS] = BREAK | OPENING


class Stream(NamedTuple):
    """The fields of `Tokens` that go by token or by text."""

    word: Ints
    flags: Bytes
    bounds: Longs
    spans: Ints
    unspaced: Bools

    @classmethod
    def for_size(cls, texts: int, tokens: int, *, spans: bool) -> "Stream":
        return cls(
            np.empty(tokens, np.int32),
            np.empty(tokens, np.uint8),
            np.zeros(texts + 1, np.int64),
            np.empty((tokens if spans else 0, 2), np.int32),
            np.empty(texts, np.bool_),
        )


@kernel
def read_lines(
    pieces: Pieces, words: Scan, word_of: Ints, out: Stream, first_text: int, first_token: int
) -> int:
    """Fill `out` from this text and token on. Returns the next token."""
    token, one = np.uint64(first_token), np.uint64(1)
    for text in range(len(pieces.bounds) - 1):
        first = line = title = token
        gap, newlines = BREAK | STOP, 0  # since the last word
        traits = spelt = 0  # of the line
        cases = excess = surplus = 0  # of the text
        for at in range(np.uint64(pieces.bounds[text]), np.uint64(pieces.bounds[text + 1])):
            if pieces.newlines[at]:
                _read_headline(out.flags, line, token, traits, spelt)
                title = token if line == first else title
                line, traits, spelt, newlines = token, 0, 0, newlines + pieces.newlines[at]
                gap |= (BREAK | STOP) * (newlines > 1)
            piece = np.uint64(pieces.number[at])
            word, stop = np.uint64(words.bounds[piece]), words.bounds[piece + one]
            while word < stop:
                out.word[token], out.flags[token] = word_of[word], _SETTLED[words.flags[word] | gap]
                if len(out.spans):
                    out.spans[token, 0] = pieces.starts[at] - surplus + words.spans[word, 0]
                    out.spans[token, 1] = pieces.starts[at] - surplus + words.spans[word, 1]
                cases, traits = cases | words.flags[word], traits | words.traits[word]
                spelt += words.traits[word] & SPELT > 0
                token, word, gap, newlines = token + one, word + one, 0, 0
            gap, excess = gap | words.after[piece], excess + words.excess[piece]
            surplus += words.surplus[piece] if len(out.spans) else 0
        _read_headline(out.flags, line, token, traits, spelt)
        _finish_text(out.flags[first:token], int(np.int64(title - first)), cases & CASE)
        out.bounds[first_text + text + 1], out.unspaced[first_text + text] = token, excess > 0
    return int(np.int64(token))


@inlined
def _finish_text(flags: Bytes, title: int, cases: int) -> None:
    """`title` is the length of the first line, or 0 if no line follows it."""
    is_caseless = cases == LOWER and len(flags) >= _SHORTEST_CASELESS
    for token in range(len(flags)):
        flags[token] = flags[token] & ~DOTTED | CASELESS * is_caseless
    if title < len(flags) and title <= _LONGEST_TITLE:
        for token in range(title):
            flags[token] |= TITLE


@inlined
def _read_headline(
    flags: Bytes, first: np.uint64, stop: np.uint64, traits: int, spelt: int
) -> None:
    """In a headline, capitals say nothing about any one word."""
    shouted = not traits & UNSHOUTED
    if traits & PROSE or spelt < (2 if shouted and traits & LONG else 3):  # "HIV AIDS" is none.
        return
    for token in range(first, stop):
        case = flags[token] & (CASE | DOTTED)
        if case & CASE == CAPITALISED:
            flags[token] -= CAPITALISED - OPENING
        elif case == CAPITALS and shouted:
            flags[token] -= CAPITALS - SHOUTED
