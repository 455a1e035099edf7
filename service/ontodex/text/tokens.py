"""Texts as one stream of numbered words."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontodex.compute import Bools, Bytes, Ints, Longs, in_parallel, split_by_size
from ontodex.text.characters import Codes, decode, encode
from ontodex.text.interning import intern_lines, intern_spans
from ontodex.text.scanning import scan

_CHUNK_CHARACTERS = 1 << 19
# The dots of "U.S." and the plural of "UAVs". Each branch starts with a literal, to scan quickly.
_SILENT = re.compile(r"\.(?!\d)|s(?<=[A-Z][A-Z]s)(?=\n)")
_INVISIBLE = re.compile("[\xad\u200c\u200d\u2060]")
_APOSTROPHE = re.compile("[\u2019\u02bc\xb4]")
_ACCENT = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class Tokens:
    """Text `i` has the tokens `bounds[i]:bounds[i + 1]`."""

    words: list[str]  # distinct, and folded: no case, one Unicode form
    word: Ints  # per token, an index into `words`
    flags: Bytes  # per token; see `scanning`
    bounds: Longs
    spans: Ints  # tokens x 2, offsets into each token's own text; empty unless asked for
    unspaced: Bools  # per text: mostly in a script that cannot be cut into words
    forms: str  # each distinct spelling as written, on a line
    form_word: Ints
    form_count: Longs

    def __len__(self) -> int:
        return len(self.bounds) - 1


class _Chunk(NamedTuple):
    form: Ints
    forms: Codes
    form_count: Longs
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
    chunks = in_parallel(lambda part: _read_chunk(texts[part] or [""], spans), parts)
    form_of, table = intern_lines(np.concatenate([chunk.forms for chunk in chunks]))
    forms = decode(table.lines)
    form_word, table = intern_lines(encode(_fold(forms, accents, dotless)))

    bounds = np.concatenate([[0], *(chunk.counts for chunk in chunks)]).cumsum()[: len(texts) + 1]
    word = np.empty(bounds[-1], np.int32)
    first_form = np.cumsum([0, *(len(chunk.form_count) for chunk in chunks)])
    word_of = form_word[form_of]

    def renumber(at: int) -> None:
        out = word[bounds[parts[at].start] : bounds[parts[at].stop]]
        np.take(word_of[first_form[at] :], chunks[at].form, out=out, mode="clip")

    in_parallel(renumber, range(len(chunks)))
    form_count = np.bincount(form_of, np.concatenate([chunk.form_count for chunk in chunks]))
    return Tokens(
        words=decode(table.lines).split("\n")[:-1],
        word=word,
        flags=np.concatenate([chunk.flags for chunk in chunks]),
        bounds=bounds,
        spans=np.concatenate([chunk.spans for chunk in chunks]),
        unspaced=np.concatenate([chunk.unspaced for chunk in chunks])[: len(texts)],
        forms=forms,
        form_word=form_word,
        form_count=form_count.astype(np.int64),
    )


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


def _read_chunk(texts: Sequence[str], with_spans: bool) -> _Chunk:
    found = scan(texts)
    form, table = intern_spans(found.codes, found.starts, found.ends)
    spans = np.empty((0, 2), np.int32)
    if with_spans:
        offsets = np.repeat(found.offsets.astype(np.int32), found.counts)
        spans = np.column_stack([found.starts, found.ends]).view(np.int32) - offsets[:, None]
    flags = found.flags.copy()
    return _Chunk(form, table.lines, np.bincount(form), flags, found.counts, spans, found.unspaced)


def _fold(forms: str, accents: bool, dotless: bool) -> str:
    forms = _SILENT.sub("", forms).replace("&", "and").replace("`", "'")
    if dotless:
        forms = unicodedata.normalize("NFC", forms).replace("I", "ı")
    if forms.isascii():
        return forms.lower()
    forms = _APOSTROPHE.sub("'", _INVISIBLE.sub("", forms))
    forms = unicodedata.normalize("NFKC", forms).replace("İ", "i").casefold().replace("œ", "oe")
    return forms if accents else without_accents(forms)
