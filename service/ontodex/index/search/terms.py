"""The kinds of term in a query. Each finds its documents in a segment, and its spans in a text."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ontodex.compute import Ints, Longs
from ontodex.index.search.fields import Filter
from ontodex.index.search.postings import NOTHING, Found, KeyRange, find_phrase, only
from ontodex.index.search.results import TermKind
from ontodex.index.search.segments import any_form, word_keys
from ontodex.index.search.views import Part
from ontodex.index.snapshot import Snapshot
from ontodex.vectors.analysis import Analysis

_NOWHERE = np.empty(0, np.int64)


@dataclass(frozen=True)
class QueryTerm(ABC):
    text: str
    kind: ClassVar[TermKind] = "filter"

    @abstractmethod
    def find(self, part: Part) -> Found: ...

    def locate(self, analysis: Analysis) -> tuple[Longs, Longs]:
        """The first and last token of each occurrence."""
        return _NOWHERE, _NOWHERE

    def note(self, parts: Sequence[Part], found: int) -> str | None:
        """Why it may have found fewer documents than the caller expects."""
        return None


@dataclass(frozen=True)
class ConceptTerm(QueryTerm):
    named: list[int]
    covered: Ints  # those, and all below them, ascending
    kind = "concept"

    def find(self, part: Part) -> Found:
        return part.segment.concepts.find(self.covered, part.live)

    def locate(self, analysis: Analysis) -> tuple[Longs, Longs]:
        _, first, length, concept = analysis.matches
        own = self.covered.take(self.covered.searchsorted(concept), mode="clip") == concept
        return first[own], first[own] + length[own] - 1


@dataclass(frozen=True)
class WordTerm(QueryTerm):
    """Any word with the same stem."""

    key: str
    kind = "word"

    def find(self, part: Part) -> Found:
        segment = part.segment
        return segment.words.find(segment.word_keys.columns([any_form(self.key)]), part.live)

    def locate(self, analysis: Analysis) -> tuple[Longs, Longs]:
        tokens, (low, high) = analysis.tokens, any_form(self.key)
        keys = word_keys(tokens.words, analysis.analyser.language)
        places = np.flatnonzero(np.array([low <= key < high for key in keys], bool)[tokens.word])
        return places, places


@dataclass(frozen=True)
class PhraseTerm(QueryTerm):
    """These very words, one after another."""

    words: list[str]
    keys: list[str]
    kind = "phrase"

    def find(self, part: Part) -> Found:
        segment = part.segment
        phrase = segment.word_keys.columns([only(key) for key in self.keys])
        if len(phrase) < len(self.keys):
            return NOTHING
        starts = segment.words.starts
        rarest = phrase[[np.argmin(starts[phrase + 1] - starts[phrase])]]
        found = segment.words.find(rarest, part.live)
        if len(phrase) == 1:
            return found
        return find_phrase(segment.stream, segment.bounds, phrase, found.documents)

    def locate(self, analysis: Analysis) -> tuple[Longs, Longs]:
        tokens = analysis.tokens
        if not set(self.words) <= set(tokens.words):
            return _NOWHERE, _NOWHERE
        first = np.arange(len(tokens.word) - len(self.words) + 1)
        for step, word in enumerate(self.words):
            first = first[tokens.word[first + step] == tokens.words.index(word)]
        last = first + len(self.words) - 1
        whole = tokens.bounds[tokens.bounds.searchsorted(first, "right")] > last
        return first[whole], last[whole]


@dataclass(frozen=True)
class FieldTerm(QueryTerm):
    keys: Filter

    def find(self, part: Part) -> Found:
        return _having(part, self.keys.passing)

    def note(self, parts: Sequence[Part], found: int) -> str | None:
        def count(ranges: list[KeyRange]) -> int:
            return sum(len(_having(part, ranges).documents) for part in parts)

        if found and not self.keys.comparable:
            return None
        if not (present := count(self.keys.present)):
            return "No document has this field. Check its name."
        if self.keys.comparable and (others := present - count(self.keys.comparable)):
            return (
                f"In {others:,} of {present:,} documents this field cannot be compared, so they "
                "do not pass. Write numbers as 1234.5 and dates as 2024-01-31."
            )
        return None


@dataclass(frozen=True)
class IdTerm(QueryTerm):
    numbers: list[int]

    def find(self, part: Part) -> Found:
        return _once(np.flatnonzero(np.isin(part.segment.numbers, self.numbers) & part.live))


@dataclass(frozen=True)
class ClusterTerm(QueryTerm):
    snapshot: Snapshot
    cluster: int

    def find(self, part: Part) -> Found:
        return _once(np.flatnonzero((part.clusters(self.snapshot) == self.cluster) & part.live))


def _having(part: Part, ranges: list[KeyRange]) -> Found:
    return part.segment.fields.find(part.segment.field_keys.columns(ranges), part.live)


def _once(documents: Longs) -> Found:
    return Found(documents, np.ones(len(documents), np.int32))
