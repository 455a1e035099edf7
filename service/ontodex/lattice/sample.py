"""The running text of some members of each cluster: the evidence for how to name things."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Bytes, Ints, Longs, lazy
from ontodex.text.scanning import BREAK
from ontodex.vectors.analysis import Analysis, Stems
from ontodex.vectors.counting import count_terms

_TEXTS = 4_000  # in all, unless that leaves a cluster fewer than `_LEAST_MEMBERS`
_LEAST_MEMBERS = 40
_TOKENS = 400_000  # in all, unless that leaves a text fewer than `_LEAST_TOKENS`
_LEAST_TOKENS = 150
_TITLE_WEIGHT = 3.0


@dataclass(frozen=True)
class Sample:
    """Cluster `c` has the texts `groups[c]:groups[c + 1]`, and the unplaced ones come last.

    Text `i` has the tokens `bounds[i]:bounds[i + 1]`. One more token closes the stream.
    """

    groups: Longs
    bounds: Longs
    word: Ints
    flags: Bytes
    stem: Ints  # -1 where the token is no term
    concept: Ints  # of the match that starts at the token, or -1
    length: Bytes  # of that match
    stems: Stems

    @lazy
    def group_of(self) -> Ints:
        """Each text's cluster."""
        return np.repeat(np.arange(len(self.groups) - 1, dtype=np.int32), np.diff(self.groups))

    @lazy
    def covering(self) -> Ints:
        """The concept of the match that each token is part of, or -1."""
        covering = self.concept.copy()
        first = np.flatnonzero((self.length > 1) & (self.concept >= 0))
        sizes = self.length[first].astype(np.int64)
        covering[runs(first, sizes)] = np.repeat(self.concept[first], sizes)
        return covering

    def texts(self, cluster: int) -> slice:
        return slice(self.groups[cluster], self.groups[cluster + 1])

    def tokens(self, cluster: int) -> slice:
        return slice(self.bounds[self.groups[cluster]], self.bounds[self.groups[cluster + 1]])

    def count_texts(self, places: Longs) -> int:
        """How many texts the tokens at `places`, which are in order, belong to."""
        return int(np.count_nonzero(np.diff(self.bounds.searchsorted(places, "right"), prepend=0)))

    def counts(self, term: Ints, terms: int) -> csr_array:
        """Texts x terms, from `stem` or `concept`."""
        itself = np.append(np.arange(terms), -1).astype(np.int32)
        return count_terms(self.bounds, term, self.flags, itself, terms, _TITLE_WEIGHT)


def draw_sample(analysis: Analysis, stems: Stems | None, labels: Ints, k: int) -> Sample:
    """The openings of each cluster's first members, which in content order are a random choice.

    Without `stems`, only the sample's words are stemmed.
    """
    tokens, matches = analysis.tokens, analysis.matches
    group = np.where(labels < 0, k, labels)
    sizes = np.bincount(group, minlength=k + 1)
    kept = sizes.clip(max=max(_LEAST_MEMBERS, _TEXTS // max(k, 1)))
    rows = np.argsort(group, kind="stable")[runs(_bounds(sizes)[:-1], kept)]

    starts = tokens.bounds[rows]
    lengths = (tokens.bounds[rows + 1] - starts).clip(max=max(_LEAST_TOKENS, _TOKENS // len(rows)))
    bounds, taken = _bounds(lengths), runs(starts, lengths)
    word = np.append(tokens.word[taken], np.int32(-1))
    flags = np.append(tokens.flags[taken], np.uint8(0))
    flags[bounds] |= BREAK

    counts = np.diff(matches.bounds)[rows]
    found = runs(matches.bounds[rows], counts)
    first = matches.first[found] + np.repeat(bounds[:-1] - starts, counts)
    whole = first + matches.length[found] <= np.repeat(bounds[1:], counts)
    first, found = first[whole], found[whole]
    concept, length = np.full(len(word), -1, np.int32), np.zeros(len(word), np.uint8)
    concept[first], length[first] = matches.concept[found], matches.length[found]
    if stems is None:
        is_used = np.zeros(len(tokens.table), np.bool_)
        is_used[word[:-1]] = True
        # The Porter stemmer is slow, and no better for labels.
        quick = analysis.analyser.settings.model_copy(update={"stemmer": "snowball"})
        stems = replace(analysis.analyser, settings=quick).stems(tokens, is_used)
    stem = np.append(stems.of_word, np.int32(-1)).take(word)
    return Sample(_bounds(kept), bounds, word, flags, stem, concept, length, stems)


def runs(starts: Longs, sizes: Longs) -> Longs:
    """The ranges of these starts and sizes, joined."""
    bounds = _bounds(sizes)
    joined: Longs = np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1])
    return joined


def _bounds(sizes: Longs) -> Longs:
    return np.concatenate([[0], sizes.cumsum()])
