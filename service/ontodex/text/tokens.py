"""Texts as one stream of numbered words."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from ontodex.compute import (
    Bools,
    Bytes,
    Indices,
    Ints,
    Longs,
    chunks,
    in_parallel,
    split_by_size,
    tally,
    thread_count,
)
from ontodex.text.characters import CAPITAL, decode, encode, kinds_for
from ontodex.text.interning import Table, as_lines
from ontodex.text.scanning import scan

_CHUNK_CHARACTERS = 1 << 18
_FOLDED_AT_ONCE = 1024  # forms; one that is not ASCII slows all the others
# The dots of "U.S." and the plural of "UAVs". Each branch starts with a literal, to scan quickly.
_SILENT = re.compile(r"\.(?!\d)|s(?<=[A-Z][A-Z]s)(?=\n)")
_INVISIBLE = re.compile("[\xad\u200c\u200d\u2060]")
_APOSTROPHE = re.compile("[\u2019\u02bc\xb4]")
_ACCENT = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class Tokens:
    """Text `i` has the tokens `bounds[i]:bounds[i + 1]`."""

    words: list[str]  # distinct, and folded: no case, one Unicode form
    table: Table  # of `words`
    word: Ints  # per token, an index into `words`
    flags: Bytes  # per token; see `scanning`
    bounds: Longs
    spans: Ints  # tokens x 2, offsets into each token's own text; empty unless asked for
    unspaced: Bools  # per text: mostly in a script that cannot be cut into words
    forms: str  # each distinct spelling as written, on a line
    form_starts: Indices  # of those lines, and then the end
    form_word: Ints
    form_count: Longs

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def are(self, words: Iterable[str]) -> Bools:
        """Per word, whether it is among `words`."""
        found = np.zeros(len(self.words) + 1, np.bool_)
        found[self.table.find_lines(as_lines(words))] = True
        return found[:-1]

    def is_wordlike(self) -> Bools:
        """Per word, whether it is longer than a letter, and starts or ends with one."""
        lines, starts = self.table.lines, self.table.line_starts.astype(np.int64)
        ends = lines[np.stack([starts[:-1], starts[1:] - 2])]
        return np.asarray((kinds_for(ends)[ends] <= CAPITAL).any(axis=0) & (np.diff(starts) > 2))

    def form(self, number: int) -> str:
        return self.forms[self.form_starts[number] : self.form_starts[number + 1] - 1]


class _Chunk(NamedTuple):
    form: Ints  # per token, its number in a table that some chunks share
    flags: Bytes
    counts: Longs
    spans: Ints
    unspaced: Bools


def tokenize(
    texts: Sequence[str], *, accents: bool = True, dotless: bool = False, spans: bool = False
) -> Tokens:
    """Cut `texts` into words. Without `accents`, "café" and "cafe" are one word.

    With `dotless`, as in Turkish, "I" is the capital of "ı".
    """
    parts = split_by_size(np.fromiter(map(len, texts), np.int64, len(texts)), _CHUNK_CHARACTERS)

    def read(own: slice) -> tuple[Table, Longs, list[_Chunk]]:
        table = Table()
        found = [_read_chunk(texts[part] or [""], table, spans) for part in parts[own]]
        uses = np.zeros(len(table.line_starts) - 1, np.int64)
        for chunk in found:
            tally(chunk.form, uses)
        return table, uses, found

    # Numbers go by first appearance, so they do not depend on how the threads share the chunks.
    shares = in_parallel(read, chunks(len(parts), -(-len(parts) // thread_count())))
    forms, words = shares[0][0], Table()
    form_of = [np.arange(len(shares[0][1]), dtype=np.int32)]
    form_of += [forms.add_lines(table.lines) for table, _, _ in shares[1:]]
    written = decode(forms.lines)
    cuts = pairwise([*forms.line_starts[::_FOLDED_AT_ONCE], len(written)])
    folded = "".join(_fold(written[start:stop], accents, dotless) for start, stop in cuts)
    form_word = words.add_lines(encode(folded))

    form_count, every = np.zeros(len(form_word), np.int64), list[tuple[_Chunk, Ints]]()
    for own, (_, uses, found) in zip(form_of, shares, strict=True):
        form_count[own] += uses
        every += zip(found, repeat(form_word[own]))
    _, flags, counts, places, unspaced = zip(*(chunk for chunk, _ in every), strict=True)
    bounds = np.concatenate([[0], *counts]).cumsum()[: len(texts) + 1]
    word = np.empty(bounds[-1], np.int32)

    def renumber(at: int) -> None:
        (chunk, word_of), part = every[at], parts[at]
        word_of.take(chunk.form, out=word[bounds[part.start] : bounds[part.stop]], mode="clip")

    in_parallel(renumber, range(len(parts)))
    return Tokens(
        words=words.words(),
        table=words,
        word=word,
        flags=np.concatenate(flags),
        bounds=bounds,
        spans=np.concatenate(places),
        unspaced=np.concatenate(unspaced)[: len(texts)],
        forms=written,
        form_starts=forms.line_starts.copy(),
        form_word=form_word,
        form_count=form_count,
    )


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


def _read_chunk(texts: Sequence[str], table: Table, with_spans: bool) -> _Chunk:
    found = scan(texts)
    form = table.add(found.codes, found.starts, found.ends)
    spans = np.empty((0, 2), np.int32)
    if with_spans:
        offsets = np.repeat(found.offsets.astype(np.int32), found.counts)
        spans = np.column_stack([found.starts, found.ends]).view(np.int32) - offsets[:, None]
    flags = found.flags.copy()
    return _Chunk(form, flags, found.counts, spans, found.unspaced)


def _fold(forms: str, accents: bool, dotless: bool) -> str:
    forms = _SILENT.sub("", forms).replace("&", "and").replace("`", "'")
    if dotless:
        forms = unicodedata.normalize("NFC", forms).replace("I", "ı")
    if forms.isascii():
        return forms.lower()
    forms = _APOSTROPHE.sub("'", _INVISIBLE.sub("", forms))
    forms = unicodedata.normalize("NFKC", forms).replace("İ", "i").casefold().replace("œ", "oe")
    return forms if accents else without_accents(forms)
