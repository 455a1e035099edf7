"""Formal contexts in Burmeister's format.

A file holds the letter B, a line for the context's name, the numbers of objects and of attributes,
a blank line, the names of both one to a line, and a row of X and . for each object.
"""

import re
from io import StringIO

from ontodex_loaders.decoding import decode
from ontodex_loaders.errors import LoadError
from ontodex_loaders.source import Source

_COUNT = re.compile(r"[0-9]{1,12}")
_STRAY_MARK = re.compile(r"[^Xx.]")


def read_cxt(source: Source) -> tuple[list[str], list[str], list[list[bool]]]:
    """The objects, the attributes, and for each object whether it has each attribute."""
    text = decode(source.data, source.name).removesuffix("\x1a")  # the end mark of DOS
    # Not splitlines(), which would also break a name at a form feed or U+2028.
    lines = list(enumerate(map(str.strip, StringIO(text, newline=None)), 1))
    height, width, body = _header(source.name, lines)
    expected = height + width + (height if width else 0)
    filled = [line for line in body if line[1]]
    if len(filled) != expected:
        # Names may be empty, but blank lines are then read by their place alone.
        filled = body[1 : expected + 1]
        if len(filled) < expected or body[0][1] or any(text for _, text in body[expected + 1 :]):
            raise LoadError(
                f"{source.name} declares {height:,} objects and {width:,} attributes, so it needs "
                f"{expected:,} lines of names and rows, but has {sum(bool(t) for _, t in body):,}. "
                "Correct the two counts, or check that the file is complete."
            )
    names = [text for _, text in filled[: height + width]]
    rows = [_row(source.name, *line, width) for line in filled[height + width :]]
    return names[:height], names[height:], rows if width else [[] for _ in range(height)]


def _header(name: str, lines: list[tuple[int, str]]) -> tuple[int, int, list[tuple[int, str]]]:
    """The two counts, and the lines after them."""
    head = [line for line in lines if line[1]][:4]
    if not head or head[0][1].upper() != "B":
        raise LoadError(f"{name} is not a Burmeister context (.cxt): its first line must be B.")
    counts = [bool(_COUNT.fullmatch(text)) for _, text in head[1:]]
    # A context may be named by a number: three numbers then run from B to a blank line.
    layout = [bool(text) for _, text in lines[head[0][0] :][:4]]
    named = counts[:1] == [False] or (all(counts) and layout == [True, True, True, False])
    if counts[named : named + 2] != [True, True]:
        raise LoadError(
            f"{name} lacks its counts. After B and the context's name, give the number of objects "
            "and the number of attributes, each on its own line."
        )
    (_, height), (last, width) = head[named + 1 : named + 3]
    return int(height), int(width), lines[last:]


def _row(name: str, number: int, text: str, width: int) -> list[bool]:
    marks = "".join(text.split())
    if stray := _STRAY_MARK.search(marks):
        raise LoadError(
            f"{name}, line {number}: a row holds only X and ., not {stray[0]!r}. "
            "Correct the row, or the counts at the top if this line is a name."
        )
    if len(marks) != width:
        raise LoadError(
            f"{name}, line {number}: the row has {len(marks):,} marks, but needs one for each of "
            f"{width:,} attributes."
        )
    return [mark != "." for mark in marks]
