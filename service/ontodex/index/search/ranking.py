"""Which documents a query finds, and their order by BM25."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log1p
from typing import TypeVar

import numpy as np

from ontodex.compute import Bools, Doubles, Longs, in_parallel
from ontodex.index.search.postings import Found
from ontodex.index.search.queries import Query
from ontodex.index.search.syntax import Node
from ontodex.index.search.views import Part, View

K1, B = 1.2, 0.75
_WORTH_THREADS = 1 << 24  # words

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Selection:
    """What a query finds in one part."""

    part: Part
    found: list[Found]  # by term
    chosen: Bools


def over_parts(work: Callable[[int], _Value], parts: Sequence[Part]) -> list[_Value]:
    """Apply `work` to the place of each part."""
    places = range(len(parts))
    is_large = sum(part.size for part in parts) >= _WORTH_THREADS
    return in_parallel(work, places) if is_large else list(map(work, places))


def select(view: View, query: Query) -> list[Selection]:
    # Filters may read the snapshot's connection, which is for one thread.
    filtered = {
        at: [term.find(part) for part in view.parts]
        for at, term in enumerate(query.terms)
        if term.kind == "filter"
    }

    def within(place: int) -> Selection:
        part = view.parts[place]
        found = [
            filtered[at][place] if at in filtered else term.find(part)
            for at, term in enumerate(query.terms)
        ]
        return Selection(part, found, _satisfying(query.tree, found, part.live))

    return over_parts(within, view.parts)


def document_frequency(selections: Sequence[Selection], term: int) -> int:
    return sum(len(one.found[term].documents) for one in selections)


def best(selections: Sequence[Selection], query: Query, count: int) -> tuple[Longs, Doubles]:
    """The numbers and scores of the first `count` hits. Of equals, the one posted first wins."""
    parts = [one.part for one in selections]
    documents, words = sum(part.count for part in parts), sum(part.words for part in parts)
    frequencies = {term: document_frequency(selections, term) for term in query.sought}
    idf = {term: log1p((documents - n + 0.5) / (n + 0.5)) for term, n in frequencies.items()}
    with_hits = [one for one in selections if one.chosen.any()]

    def within(place: int) -> tuple[Longs, Doubles]:
        part, chosen = with_hits[place].part, with_hits[place].chosen.nonzero()[0]
        scores = np.zeros(len(part.live))
        for term, weight in idf.items():
            having, counts = with_hits[place].found[term]
            damping = K1 * (1 - B) + K1 * B * documents / max(words, 1) * part.lengths[having]
            scores[having] += weight * (K1 + 1) * counts / (counts + damping)
        return _first(part.segment.numbers[chosen], scores[chosen], count)

    if not with_hits or not count:
        return np.empty(0, np.int64), np.empty(0)
    numbers, scores = zip(*over_parts(within, [one.part for one in with_hits]), strict=True)
    return _first(np.concatenate(numbers), np.concatenate(scores), count)


def _first(numbers: Longs, scores: Doubles, count: int) -> tuple[Longs, Doubles]:
    if len(scores) > count:
        near = scores >= np.partition(scores, -count)[-count]
        numbers, scores = numbers[near], scores[near]
    order = np.lexsort((numbers, -scores))[:count]
    return numbers[order], scores[order]


def _satisfying(node: Node, found: list[Found], live: Bools) -> Bools:
    if isinstance(node, int):
        chosen = np.zeros(len(live), np.bool_)
        chosen[found[node].documents] = True
        return chosen
    operands = [_satisfying(operand, found, live) for operand in node.operands]
    if node.operator == "NOT":
        return live & ~operands[0]
    combine = np.logical_or if node.operator == "OR" else np.logical_and
    return np.asarray(combine.reduce(operands)) if operands else live
