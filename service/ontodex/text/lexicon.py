"""An ontology's labels, as the tables that the matcher reads."""

from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ontodex.compute import Bytes, Floats, Indices, Ints
from ontodex.text.english import BEFORE_NOUN, BEFORE_VERB, TO
from ontodex.text.inflection import likeliest_base
from ontodex.text.interning import Table, as_lines
from ontodex.text.languages import stem
from ontodex.text.scanning import CAPITALISED, CAPITALS, CASE, LOWER
from ontodex.text.tokens import Tokens
from ontodex.text.trie import Trie

LONGEST_LABEL = 40  # in words

AS_NOUN, AS_VERB = 1, 2  # what a word is read as, if either
# By cue and case, where those two bits are among a spelling's readings.
READING_SHIFTS = np.repeat(6 * np.arange(BEFORE_VERB + 1, dtype=np.uint8)[:, None], CASE + 1, 1)
READING_SHIFTS[:, [CAPITALISED, CAPITALS]] += np.array([2, 4], np.uint8)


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
    words: Table  # of labels
    rows: Ints  # of each of those, and last a 0
    stem_rows: dict[str, int]
    namesakes: dict[str, list[str]]  # by stem, where several words of labels have it
    spellings: Spellings
    readings: Indices  # by row
    trie: Trie
    entries: Entries

    def look_up(self, tokens: Tokens) -> Ints:
        """The row of each of `tokens.words`."""
        rows = self.rows[self.words.find_lines(tokens.table.lines)]
        if self.stemmer is None:
            return rows
        words = tokens.words
        stems = stem(words, self.language, self.stemmer)
        by_stem = np.fromiter(map(self.stem_rows.get, stems, repeat(0)), np.int32, len(words))
        unsure = [at for at, root in enumerate(stems) if root in self.namesakes and not rows[at]]
        bases = (
            likeliest_base(words[at], self.namesakes[stems[at]], self.language) for at in unsure
        )
        rows[unsure] = self.rows[self.words.find_lines(as_lines(bases))]
        return np.where(rows > 0, rows, by_stem)


def list_readings(spellings: Spellings) -> Indices:
    """The likeliest part of speech of each row, after each cue and in each case."""
    readings = np.zeros(len(spellings.noun), np.uint32)
    nouns, verbs, others = np.ascontiguousarray(spellings.odds.T, np.float64)
    for cue, shifts in enumerate(READING_SHIFTS):
        noun = nouns * (0.02 if cue == BEFORE_VERB else 1)
        for case in (LOWER, CAPITALISED, CAPITALS):
            verb = verbs * ({BEFORE_NOUN: 0.02, TO: 2}.get(cue, 1) * (1 if case == LOWER else 0.01))
            other = others * (0.1 if case == CAPITALS else 1)
            as_noun = (noun >= verb) & (noun >= other) & (spellings.noun >= 0)
            as_verb = (verb > noun) & (verb > other) & (spellings.verb >= 0)
            reading = as_noun * np.uint32(AS_NOUN) | as_verb * np.uint32(AS_VERB)
            readings |= reading << shifts[case]
    return readings
