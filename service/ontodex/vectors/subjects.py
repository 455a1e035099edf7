"""Ranks the concepts that each text is about, with no training.

A concept's weight in a text is

    salience * rarity * title * (frequency^3 * earliness * support * capitals)^(1/4)

- salience: the mean over its matches of how much the label says; see `ontology.salience`
- rarity: its inverse document frequency
- title: whether the title names it
- frequency: its matches, with its uses inside longer labels. A phrase counts as often as its
  rarest word, since a report on fish ponds soon says just "ponds"
- earliness: the sum over its matches of one over their position
- support: one plus the matches of its parents, children and related concepts
- capitals: one plus its matches that are capitalised, as in headings and names
"""

from typing import NamedTuple

import numpy as np

from ontodex.compute import (
    Bytes,
    Doubles,
    Floats,
    Ints,
    Longs,
    in_parallel,
    inlined,
    kernel,
    split_by_size,
)
from ontodex.ontology.concepts import Concepts
from ontodex.text.scanning import CAPITALISED, CASE, OPENING, TITLE
from ontodex.text.styles import COMMON
from ontodex.vectors.analysis import Analysis, Matches
from ontodex.vectors.verdicts import Verdicts, kept_bounds

_CHUNK_MATCHES = 1 << 16
_TITLE_BOOST = 1.8
_MISTAKEN_NAME = 0.3
_LOWEST_SCORE = 1e-4  # survives rounding for display
_LEAD = 20.0  # in words: positions within about this many count alike
_UNSEEN_TEXTS = 10  # are assumed not to name the concept, so that a few texts settle little
# The columns of a text's tally.
_COLUMNS = 8
_MATCHES, _NESTED, _RAREST_WORD, _SALIENCE, _EARLINESS, _CAPITALS, _TITLED, _SUPPORT = range(8)

_Links = tuple[Ints, Ints, Ints, Ints]  # the rows of `Concepts.broader`, then of `related`


class Statistics(NamedTuple):
    """What a set of texts says about how telling each concept is."""

    texts: int
    frequencies: Longs  # per concept, the texts that match it


class Ranking(NamedTuple):
    """Text `i` has the subjects `bounds[i]:bounds[i + 1]`, best first. Scores are in (0, 1]."""

    bounds: Longs
    concept: Ints
    score: Floats


class _Words(NamedTuple):
    bounds: Longs
    word: Ints
    flags: Bytes
    symbol: Ints  # per word, shared by its inflections; 0 if no label has it


class _Scratch(NamedTuple):
    uses: Ints  # symbols x 2: in the text, and within its matches of several words
    slots: Ints  # per concept, its row of `tally`; row 0 stands for those that the text lacks
    named: Ints  # per row, its concept
    tally: Doubles


def gather_statistics(analysis: Analysis) -> Statistics:
    counts = analysis.concept_counts(verbs=True)
    return Statistics(len(analysis), np.bincount(counts.indices, minlength=counts.shape[1]))


def rank_subjects(
    analysis: Analysis, concepts: Concepts, statistics: Statistics, limit: int
) -> Ranking:
    """A text's subjects depend on no other text, except through `statistics`.

    Ties go to the concept that the text names first.
    """
    vocabulary, tokens, matches = analysis.analyser.vocabulary, analysis.tokens, analysis.matches
    if vocabulary is None or limit < 1:
        nothing = np.empty(0, np.int32), np.empty(0, np.float32)
        return Ranking(np.zeros_like(matches.bounds), *nothing)
    lexicon, broader, related = vocabulary.lexicon, concepts.broader, concepts.related
    links = broader.indptr, broader.indices, related.indptr, related.indices
    symbol = lexicon.spellings.noun[analysis.rows] + 1
    labels, entries = lexicon.entries, analysis.entries

    def rank(texts: slice) -> tuple[Longs, Ints, Floats]:
        edges = slice(texts.start, texts.stop + 1)
        bounds = matches.bounds[edges]
        own, most = slice(bounds[0], bounds[-1]), int(np.diff(bounds).max(initial=0))
        _, first, length, concept = matches
        part = Matches(bounds - bounds[0], first[own], length[own], concept[own])
        weight = labels.salience[entries[own]] * _rarity(part.concept, statistics, concepts)
        if concepts.lexical:  # "Tiger" in the middle of a sentence is somebody's name
            capitalised = tokens.flags[part.first] & CASE == CAPITALISED
            weight[capitalised & (labels.style[entries[own]] == COMMON)] *= _MISTAKEN_NAME
        words = _Words(tokens.bounds[edges], tokens.word, tokens.flags, symbol)
        scratch = _Scratch(
            np.zeros((lexicon.trie.symbols + 1, 2), np.int32),
            np.zeros(len(concepts.iris), np.int32),
            np.empty(most + 1, np.int32),
            np.zeros((min(most, len(concepts.iris)) + 1, _COLUMNS)),
        )
        size = len(weight)
        out = Ranking(np.zeros_like(bounds), np.empty(size, np.int32), np.empty(size, np.float32))
        _rank(words, part, weight, links, min(limit, most), scratch, out)
        return np.diff(out.bounds), out.concept[: out.bounds[-1]], out.score[: out.bounds[-1]]

    parts = in_parallel(rank, split_by_size(np.diff(matches.bounds), _CHUNK_MATCHES))
    sizes, concept, score = map(np.concatenate, zip(*parts, strict=True))
    found = Ranking(np.concatenate([[0], sizes.cumsum()]), concept, score)
    return _accepted_first(found, analysis.verdicts) if analysis.verdicts else found


def _accepted_first(found: Ranking, verdicts: Verdicts) -> Ranking:
    """Every accepted subject is listed, with a score of 1, however many there are."""
    accepted, kept = verdicts.accepted, verdicts.of_pairs(found.bounds, found.concept) == 0
    bounds = kept_bounds(found.bounds, kept)
    texts = [np.repeat(np.arange(len(at) - 1), np.diff(at)) for at in (accepted.indptr, bounds)]
    order = np.argsort(np.concatenate(texts), kind="stable")
    concept = np.concatenate([accepted.indices, found.concept[kept]])
    score = np.concatenate([np.ones(accepted.nnz, np.float32), found.score[kept]])
    return Ranking(bounds + accepted.indptr, concept[order], score[order])


def _rarity(named: Ints, statistics: Statistics, concepts: Concepts) -> Doubles:
    """1 for a concept that no text names.

    A thesaurus's common concepts are its collection's usual subjects, so they lose little. A
    general lexicon's are mere habits of speech.
    """
    total = statistics.texts + _UNSEEN_TEXTS
    rarity = 1 - np.log1p(statistics.frequencies[named]) / np.log(total)
    return np.asarray(rarity if concepts.lexical else 0.75 + 0.25 * rarity)


@kernel
def _rank(
    words: _Words,
    matches: Matches,
    weight: Doubles,
    links: _Links,
    limit: int,
    scratch: _Scratch,
    out: Ranking,
) -> None:
    _, slots, named, tally = scratch
    bounds, concept, scores = out
    for text in range(len(bounds) - 1):
        rows = _tally(text, words, matches, weight, scratch)
        _add_support(rows, links, scratch)
        # The weight that scores one half grows with the text, as weights do.
        half = 0.25 * np.sqrt(_LEAD + words.bounds[text + 1] - words.bounds[text])
        for row in range(1, rows + 1):
            count = tally[row, _MATCHES]
            frequency = max(count + tally[row, _NESTED], tally[row, _RAREST_WORD])
            value = frequency * frequency * frequency * tally[row, _EARLINESS]
            value *= (1 + tally[row, _SUPPORT]) * (1 + tally[row, _CAPITALS])
            value = np.sqrt(np.sqrt(value)) * tally[row, _SALIENCE] / count
            if tally[row, _TITLED] > 0:
                value *= _TITLE_BOOST
            score = np.float32(max(value / (value + half), _LOWEST_SCORE))
            place = bounds[text] + min(row - 1, limit)
            while place > bounds[text] and scores[place - 1] < score:
                concept[place], scores[place] = concept[place - 1], scores[place - 1]
                place -= 1
            concept[place], scores[place] = named[row], score
            slots[named[row]] = 0
        bounds[text + 1] = bounds[text] + min(rows, limit)


@inlined
def _tally(text: int, words: _Words, matches: Matches, weight: Doubles, scratch: _Scratch) -> int:
    """Fill a row for each concept of one text, and return how many there are."""
    token_bounds, word, flags, symbol = words
    bounds, first, length, concept = matches
    uses, slots, named, tally = scratch
    start, stop = token_bounds[text], token_bounds[text + 1]
    for token in range(start, stop):
        uses[symbol[word[token]], 0] += 1
    for match in range(bounds[text], bounds[text + 1]):
        if length[match] > 1:
            for token in range(first[match], first[match] + length[match]):
                uses[symbol[word[token]], 1] += 1
    rows = 0
    for match in range(bounds[text], bounds[text + 1]):
        if weight[match] <= 0:
            continue
        if slots[concept[match]] == 0:
            rows += 1
            slots[concept[match]], named[rows] = rows, concept[match]
            for column in range(_COLUMNS):
                tally[rows, column] = 0
        row, at = slots[concept[match]], first[match]
        tally[row, _MATCHES] += 1
        tally[row, _SALIENCE] += weight[match]
        tally[row, _EARLINESS] += _LEAD / (_LEAD + at - start)
        tally[row, _CAPITALS] += flags[at] & CASE >= OPENING
        tally[row, _TITLED] += flags[at] & TITLE
        if length[match] == 1:
            tally[row, _NESTED] = max(tally[row, _NESTED], uses[symbol[word[at]], 1])
        else:
            rarest = stop - start
            for token in range(at, at + length[match]):
                rarest = min(rarest, uses[symbol[word[token]], 0])
            tally[row, _RAREST_WORD] = max(tally[row, _RAREST_WORD], rarest)
    for token in range(start, stop):
        uses[symbol[word[token]], 0] = uses[symbol[word[token]], 1] = 0
    return rows


@inlined
def _add_support(rows: int, links: _Links, scratch: _Scratch) -> None:
    """Each link to a parent counts at both ends, so long lists of children are never read."""
    parent_starts, parents, related_starts, related = links
    _, slots, named, tally = scratch
    for row in range(1, rows + 1):
        for link in range(parent_starts[named[row]], parent_starts[named[row] + 1]):
            parent = slots[parents[link]]
            tally[row, _SUPPORT] += tally[parent, _MATCHES]
            tally[parent, _SUPPORT] += tally[row, _MATCHES]
        for link in range(related_starts[named[row]], related_starts[named[row] + 1]):
            tally[row, _SUPPORT] += tally[slots[related[link]], _MATCHES]
