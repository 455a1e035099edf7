"""Finds the longest labels in a token stream, and the concepts that each could name."""

from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ontodex.compute import Bools, Bytes, Floats, Ints, Longs, kernel
from ontodex.text.english import BEFORE_NOUN, BEFORE_VERB, TO
from ontodex.text.inflection import likeliest_base
from ontodex.text.languages import stem
from ontodex.text.scanning import BREAK, CAPITALISED, CAPITALS, CASE, LOWER, SHOUTED
from ontodex.text.tokens import Tokens
from ontodex.text.trie import Trie

LONGEST_LABEL = 40  # in words
_MOST_CANDIDATES = 16
_HINT_BOOST = 8.0
# A word of an all-capital headline takes its case from the rest of the text, where that has one.
_CASE_OF_RANK = np.array([SHOUTED, LOWER, CAPITALISED, CAPITALS], np.uint8)
_RANK_OF_CASE = np.zeros(CASE + 1, np.uint8)
_RANK_OF_CASE[_CASE_OF_RANK] = range(len(_CASE_OF_RANK))


class Spellings(NamedTuple):
    """One row for each spelling of a word that labels use. Row 0 stands for every other word."""

    noun: Ints  # the symbol of its normal form, or -1
    verb: Ints  # the symbol of its infinitive, or -1
    odds: Floats  # rows x 3: how likely it is a noun, a verb, or neither
    cue: Bytes  # what it says about the next word; see `english`


class Entries(NamedTuple):
    """The labels that end at trie node `n` are `starts[n]:starts[n + 1]`, likeliest first."""

    starts: Ints
    concept: Ints
    prior: Floats
    spelling: Ints  # the sum of its words' rows
    leeway: Floats  # what the prior is multiplied by where the text is inflected another way
    style: Bytes  # a row of `fit`
    hint: Ints  # the symbol of a word that speaks for it if the text has that word too, or -1
    unhinted: Floats  # what the prior is multiplied by where the text lacks that word
    salience: Floats  # how much a match says about the text's subject
    fit: Floats  # style x case: what the prior is multiplied by where the text has that case


@dataclass(frozen=True)
class Lexicon:
    """A trie's key is twice the symbol, plus one after punctuation."""

    language: str
    stemmer: str | None  # set where words are compared by stem
    rows: dict[str, int]
    stem_rows: dict[str, int]
    namesakes: dict[str, list[str]]  # by stem, where several words of labels have it
    spellings: Spellings
    trie: Trie
    entries: Entries

    def look_up(self, words: list[str]) -> Ints:
        rows = np.fromiter(map(self.rows.get, words, repeat(0)), np.int32, len(words))
        if self.stemmer is None:
            return rows
        stems = stem(words, self.language, self.stemmer)
        by_stem = np.fromiter(map(self.stem_rows.get, stems, repeat(0)), np.int32, len(words))
        for at, root in enumerate(stems):
            if root in self.namesakes and not rows[at]:
                rows[at] = self.rows[likeliest_base(words[at], self.namesakes[root], self.language)]
        return np.where(rows > 0, rows, by_stem)


class Candidates(NamedTuple):
    """Text `i` has the matches `bounds[i]:bounds[i + 1]`, and match `m` could name any of the
    concepts `concept[offsets[m]:offsets[m + 1]]`.
    """

    bounds: Longs
    first: Longs  # per match, its first token
    length: Bytes  # per match, in tokens
    offsets: Ints
    concept: Ints
    entry: Ints  # the label, as a row of `Entries`
    prior: Floats


def find_candidates(
    tokens: Tokens, texts: slice, lexicon: Lexicon, rows: Ints, ignored: Bools, *, phrases: bool
) -> Candidates:
    """Matches never overlap: the leftmost wins, then the longest.

    `rows` and `ignored` have one element for each of `tokens.words`. An ignored word matches only
    as part of a longer label.
    """
    bounds = tokens.bounds[texts.start : texts.stop + 1]
    size = int(bounds[-1] - bounds[0])
    found = Candidates(
        np.zeros(len(bounds), np.int64),
        np.empty(size, np.int64),
        np.empty(size, np.uint8),
        np.zeros(size + 1, np.int32),
        np.empty(size * _MOST_CANDIDATES, np.int32),
        np.empty(size * _MOST_CANDIDATES, np.int32),
        np.empty(size * _MOST_CANDIDATES, np.float32),
    )
    seen = np.zeros(lexicon.trie.symbols, np.int32)
    path = np.empty((LONGEST_LABEL if phrases else 1, 3), np.int32)
    tables = lexicon.spellings, lexicon.trie, lexicon.entries
    _find(tokens.word, tokens.flags, bounds, rows, ignored, *tables, seen, path, found)
    count = found.bounds[-1]
    return found._replace(first=found.first[:count], length=found.length[:count])


@kernel
def _find(
    word: Ints,
    flags: Bytes,
    bounds: Longs,
    rows: Ints,
    ignored: Bools,
    spellings: Spellings,
    trie: Trie,
    entries: Entries,
    seen: Ints,
    path: Ints,
    found: Candidates,
) -> None:
    noun_of, verb_of, odds, cue_of = spellings
    symbols, edge_starts, edge_keys = trie
    starts, concept, prior, spelling, leeway, style, hint, unhinted, _, fit = entries
    match_bounds, match_first, match_length, offsets, out_concept, out_entry, out_prior = found
    matches = filled = 0
    for text in range(len(bounds) - 1):
        at, stop = bounds[text], bounds[text + 1]
        # For each of this text's words, `seen` holds `here` plus the rank of its most telling case.
        here = len(_CASE_OF_RANK) * (text + 1)
        for token in range(at, stop):
            symbol = noun_of[rows[word[token]]]
            if symbol >= 0:
                seen[symbol] = max(seen[symbol], here + _RANK_OF_CASE[flags[token] & CASE])
        while at < stop:
            row, case = rows[word[at]], flags[at] & CASE
            if row == 0:
                at += 1
                continue
            if case == SHOUTED and noun_of[row] >= 0:
                case = _CASE_OF_RANK[seen[noun_of[row]] - here]
            cue = 0 if flags[at] & BREAK else cue_of[rows[word[at - 1]]]
            noun, verb, other = _weigh(odds[row, 0], odds[row, 1], odds[row, 2], cue, case)
            length = 0
            for as_verb in range(2):
                node = verb_of[row] if as_verb else noun_of[row]
                alone = verb > max(noun, other) if as_verb else noun >= max(verb, other)
                if node < 0 or length > 0 or (as_verb and not alone):
                    continue
                path[0, 0], path[0, 1], path[0, 2] = node, row, case
                length = 1
                while length < len(path) and at + length < stop:
                    following, flag = rows[word[at + length]], flags[at + length]
                    key = 2 * noun_of[following] + (flag & BREAK > 0)
                    low, high = edge_starts[node], edge_starts[node + 1]
                    while low < high:
                        middle = (low + high) >> 1
                        if edge_keys[middle] < key:
                            low = middle + 1
                        else:
                            high = middle
                    if low == edge_starts[node + 1] or edge_keys[low] != key:
                        break
                    node = symbols + low
                    path[length, 0], path[length, 1] = node, path[length - 1, 1] + following
                    path[length, 2] = max(path[length - 1, 2], flag & CASE)
                    length += 1
                while length > 0:
                    last = length - 1
                    node, spelt, cased = path[last, 0], path[last, 1], path[last, 2]
                    if length > 1 or (alone and not ignored[word[at]]):
                        for entry in range(starts[node], starts[node + 1]):
                            weight = prior[entry] * fit[style[entry], cased]
                            if spelling[entry] != spelt:
                                weight *= leeway[entry]
                            if hint[entry] >= 0:
                                hinted = seen[hint[entry]] >= here
                                weight *= _HINT_BOOST if hinted else unhinted[entry]
                            if weight > 0:
                                out_concept[filled], out_prior[filled] = concept[entry], weight
                                out_entry[filled] = entry
                                filled += 1
                                if filled - offsets[matches] == _MOST_CANDIDATES:
                                    break
                    if filled > offsets[matches]:
                        match_first[matches], match_length[matches] = at, length
                        matches += 1
                        offsets[matches] = filled
                        break
                    length -= 1
            at += max(length, 1)
        match_bounds[text + 1] = matches


@kernel
def _weigh(
    noun: float, verb: float, other: float, cue: int, case: int
) -> tuple[float, float, float]:
    """The odds of each part of speech, given the word before and the word's own case."""
    if cue == BEFORE_NOUN:
        verb *= 0.02
    elif cue == TO:
        verb *= 2.0
    elif cue == BEFORE_VERB:
        noun *= 0.02
    if case == CAPITALS or case == CAPITALISED:  # noqa: SIM109
        verb *= 0.01
    return noun, verb, other * (0.1 if case == CAPITALS else 1.0)
