"""What each Unicode character does in running text."""

from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from ontodex.compute import Bytes

Codes = NDArray[np.uint32]

# The kinds up to MARK make up words.
SMALL, CAPITAL, DIGIT, MARK = range(4)
SPACE, NEWLINE, APOSTROPHE, HYPHEN, FULL_STOP, PAUSE, AMPERSAND, SIGN, UNSPACED = range(4, 13)

# A later row overrides an earlier one. Any other character is a SPACE.
_KINDS = [
    (SMALL, r"\p{L}"),
    (CAPITAL, r"\p{Lu}\p{Lt}"),
    (DIGIT, r"\p{Nd}\u2080-\u2089"),
    (MARK, r"\p{M}\xad\u200c\u200d\u2060"),
    (PAUSE, r"\p{Ps}\p{Pe},;<>|=\u2014\u2015\u060c\u3001\uff0c"),
    (FULL_STOP, r"\p{Sentence_Terminal}:\u2022\u2026\u2029"),
    (NEWLINE, r"\n"),
    (APOSTROPHE, r"'\u2019\u02bc\xb4`"),
    (HYPHEN, r"\-\u2010-\u2013\u2212"),
    (AMPERSAND, "&"),
    (SIGN, "+#"),
    # Scripts written without spaces between words.
    (UNSPACED, r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"),
    (SPACE, r"\ufe00-\ufe0f"),
]


def encode(text: str) -> Codes:
    """One element per character, so that positions are also offsets into `text`."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def to_utf8(text: str) -> Bytes:
    return np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)


def from_utf8(text: Bytes) -> str:
    return text.tobytes().decode("utf-8", "surrogatepass")


def kinds_for(codes: Codes) -> Bytes:
    """A table from code point to kind, no larger than `codes` needs."""
    highest = int(codes.max(initial=0))
    return _table(next(size for size in (0x100, 0x3000, 0x20000, 0x110000) if highest < size))


@cache
def _table(size: int) -> Bytes:
    everything = np.arange(size, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    table = np.full(size, SPACE, np.uint8)
    for kind, members in _KINDS:
        for run in regex.finditer(f"[{members}]+", everything):
            table[run.start() : run.end()] = kind
    return table
