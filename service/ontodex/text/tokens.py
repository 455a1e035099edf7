"""Texts as one stream of numbered words."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ontodex.compute import (
    Bools,
    Bytes,
    Ints,
    Longs,
    chunks,
    in_parallel,
    lazy,
    split_by_size,
    tally,
    thread_count,
)
from ontodex.text.characters import CAPITAL, encode, from_utf8, kinds_for, to_utf8
from ontodex.text.interning import Table, as_lines
from ontodex.text.lines import Stream, read_lines
from ontodex.text.pieces import Pieces, cut
from ontodex.text.scanning import Scan, scan

_CHUNK_CHARACTERS = 1 << 18
_FOLDED_AT_ONCE = 1024  # forms; one that is not ASCII slows all the others
# The dots of "U.S." and the plural of "UAVs". Each starts with a literal, to scan quickly.
_DOT = re.compile(r"\.(?!\d)")
_PLURAL = re.compile(r"s\n(?<=[A-Z][A-Z]s\n)")
_INVISIBLE = re.compile("[\xad\u200c\u200d\u2060]")
_APOSTROPHE = re.compile("[\u2019\u02bc\xb4]")
_ACCENT = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class Tokens:
    """Text `i` has the tokens `bounds[i]:bounds[i + 1]`."""

    table: Table  # of the distinct words, which are folded: no case, one Unicode form
    word: Ints  # per token, an index into `words`
    flags: Bytes  # per token; see `scanning`
    bounds: Longs
    spans: Ints  # tokens x 2, offsets into each token's own text; empty unless asked for
    unspaced: Bools  # per text: mostly in a script that cannot be cut into words
    forms: Table  # of the distinct spellings, as written
    form_word: Ints
    form_count: Longs

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @lazy
    def words(self) -> list[str]:
        return self.table.words()

    def are(self, words: Iterable[str]) -> Bools:
        """Per word, whether it is among `words`."""
        found = np.zeros(len(self.table) + 1, np.bool_)
        found[self.table.find_lines(as_lines(words))] = True
        return found[:-1]

    def is_wordlike(self) -> Bools:
        """Per word, whether it is longer than a letter, and starts or ends with one."""
        codes = encode("\n" + from_utf8(self.table.lines))
        breaks = np.flatnonzero(codes == ord("\n"))
        ends = codes[np.stack([breaks[:-1] + 1, breaks[1:] - 1])]
        return np.asarray((kinds_for(ends)[ends] <= CAPITAL).any(axis=0) & (np.diff(breaks) > 2))


class _Share(NamedTuple):
    """The texts that one thread reads."""

    chunks: list[tuple[slice, Pieces]]
    lines: Bytes  # its distinct pieces
    words: Scan  # of those
    uses: Longs  # of each of those words


def tokenize(
    texts: Sequence[str], *, accents: bool = True, dotless: bool = False, spans: bool = False
) -> Tokens:
    """Cut `texts` into words. Without `accents`, "café" and "cafe" are one word.

    With `dotless`, as in Turkish, "I" is the capital of "ı".
    """
    parts = split_by_size(np.fromiter(map(len, texts), np.int64, len(texts)), _CHUNK_CHARACTERS)

    # Numbers go by first appearance, so they do not depend on how the threads share the chunks.
    shares = in_parallel(
        lambda own: _read_share(texts, parts[own], spans),
        chunks(len(parts), -(-len(parts) // thread_count())),
    )
    forms, words = Table(), Table()
    form_of = [forms.add(one.lines, one.words.starts, one.words.ends) for one in shares]
    cuts = pairwise([*forms.line_starts[::_FOLDED_AT_ONCE], len(forms.lines)])
    folded = (_fold(from_utf8(forms.lines[start:stop]), accents, dotless) for start, stop in cuts)
    form_word = words.add_lines(to_utf8("".join(folded)))
    uses = np.concatenate([one.uses for one in shares])
    form_count = np.bincount(np.concatenate(form_of), uses, len(forms)).astype(np.int64)

    firsts = np.cumsum([0, *(one.uses.sum() for one in shares)]).tolist()
    stream = Stream.for_size(len(texts), firsts[-1], spans=spans)

    def write(at: int) -> None:
        first, word_of = firsts[at], form_word[form_of[at]]
        for part, pieces in shares[at].chunks:
            first = read_lines(pieces, shares[at].words, word_of, stream, part.start, first)

    in_parallel(write, range(len(shares)))
    return Tokens(words, *stream, forms, form_word, form_count)


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


def _read_share(texts: Sequence[str], parts: list[slice], spans: bool) -> _Share:
    table = Table()
    found = [(part, cut(texts[part], table, with_starts=spans)) for part in parts]
    words, uses = scan(table), np.zeros(len(table), np.int64)
    for _, pieces in found:
        tally(pieces.number, uses)
    return _Share(found, table.lines, words, np.repeat(uses, np.diff(words.bounds)))


def _fold(forms: str, accents: bool, dotless: bool) -> str:
    forms = _DOT.sub("", _PLURAL.sub("\n", forms)).replace("&", "and").replace("`", "'")
    if dotless:
        forms = unicodedata.normalize("NFC", forms).replace("I", "ı")
    if forms.isascii():
        return forms.lower()
    forms = _APOSTROPHE.sub("'", _INVISIBLE.sub("", forms))
    forms = unicodedata.normalize("NFKC", forms).replace("İ", "i").casefold().replace("œ", "oe")
    return forms if accents else without_accents(forms)
