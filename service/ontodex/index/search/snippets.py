"""The passage of a document that best shows why it was found."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ontodex.index.rows import Row
from ontodex.index.search.terms import QueryTerm
from ontodex.index.snapshot import Snapshot

WIDTH = 240  # characters
_LEAD = 60  # of those, before the first highlight
_MOST_MARKS = 2_000  # in one document, that are considered
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f]+")


class Mark(NamedTuple):
    start: int
    end: int
    term: int


class Snippet(NamedTuple):
    text: str
    highlights: list[list[int]]


def snippets_of(
    snapshot: Snapshot, rows: Sequence[Row], terms: Sequence[QueryTerm]
) -> Iterator[Snippet]:
    """A snippet comes from the text, unless only the title has something to show."""
    for row, marks in zip(rows, _marks(snapshot, rows, terms), strict=True):
        whole = row.full_text
        body = len(whole) - len(row.text)
        in_body = [mark for mark in marks if mark.start >= body]
        if in_body or (row.text and not marks):
            yield _cut(whole, body, in_body)
        else:
            yield _cut(whole, 0, marks)


def _marks(snapshot: Snapshot, rows: Sequence[Row], terms: Sequence[QueryTerm]) -> list[list[Mark]]:
    marks: list[list[Mark]] = [[] for _ in rows]
    if not terms:
        return marks
    analysis = snapshot.analyse(rows, spans=True)
    spans, bounds = analysis.tokens.spans, analysis.tokens.bounds
    for at, term in enumerate(terms):
        first, last = term.locate(analysis)
        cuts, found = np.searchsorted(first, bounds).tolist(), (spans[first, 0], spans[last, 1])
        for own, low, high in zip(marks, cuts, cuts[1:], strict=False):
            starts, ends = (ends[low:high][: _MOST_MARKS // len(terms)].tolist() for ends in found)
            own += [Mark(start, end, at) for start, end in zip(starts, ends, strict=True)]
    return [sorted(own) for own in marks]


def _richest(marks: list[Mark]) -> Mark:
    """The mark that begins the stretch with the most distinct terms, then the most marks."""
    inside: Counter[int] = Counter()
    best, most, stop = marks[0], (0, 0), 0
    for at, mark in enumerate(marks):
        while stop < len(marks) and (stop == at or marks[stop].end <= mark.start + WIDTH - _LEAD):
            inside[marks[stop].term] += 1
            stop += 1
        if (len(inside), stop - at) > most:
            best, most = mark, (len(inside), stop - at)
        inside[mark.term] -= 1
        if not inside[mark.term]:
            del inside[mark.term]
    return best


def _cut(text: str, floor: int, marks: list[Mark]) -> Snippet:
    anchor = _richest(marks) if marks else Mark(floor, floor, 0)
    start = max(floor, min(anchor.start - _LEAD, len(text) - WIDTH))
    stop = min(len(text), max(start + WIDTH, min(anchor.end, start + 4 * WIDTH)))
    if start > floor and (blank := _BLANKS.search(text, start - 1, anchor.start)):
        start = blank.end()
    if stop < len(text):
        blank_at = max(text.rfind(blank, anchor.end, stop + 1) for blank in " \n")
        stop = blank_at if blank_at > start else stop

    spans: list[list[int]] = []
    for mark in marks:
        low, high = max(mark.start, start), min(mark.end, stop)
        if spans and low < spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], high)
        elif low < high:
            spans.append([low, high])

    shown, highlights, done = "… " if start > floor else "", [], start
    for low, high in spans:
        shown = (shown + _BLANKS.sub(" ", text[done:low])).lstrip()
        marked = _BLANKS.sub(" ", text[low:high])
        highlights.append([len(shown), len(shown) + len(marked)])
        shown, done = shown + marked, high
    shown = (shown + _BLANKS.sub(" ", text[done:stop]).rstrip()).lstrip()
    return Snippet(shown + " …" * (stop < len(text)), highlights)
