"""Reads a batch of texts: their words, and the concepts that they name.

One analyser serves annotation, subjects, search and clustering.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Bools, Bytes, Ints, Longs, in_parallel, lazy, split_by_size
from ontodex.settings import MatchSettings
from ontodex.text.english import MODALS
from ontodex.text.interning import Table, as_lines
from ontodex.text.languages import fold_words, read_words, stem, stop_words
from ontodex.text.lexicon import Lexicon
from ontodex.text.matcher import Words, find_candidates
from ontodex.text.tokens import Tokens
from ontodex.vectors.counting import count_terms
from ontodex.vectors.senses import Surroundings, choose_senses
from ontodex.vectors.verdicts import Verdicts, kept_bounds

_CHUNK_TOKENS = 1 << 18


class Matches(NamedTuple):
    """Text `i` has the matches `bounds[i]:bounds[i + 1]`, in order."""

    bounds: Longs
    first: Longs  # the match's first token
    length: Bytes  # in tokens
    concept: Ints


class Stems(NamedTuple):
    names: list[str]  # by first appearance
    of_word: Ints  # an index into `names` for each of `Tokens.words`; -1 where it is no term
    table: Table  # of `names`


@dataclass(frozen=True)
class Vocabulary:
    """What an ontology gives the analyser."""

    lexicon: Lexicon
    surroundings: Surroundings
    is_verb: Bools  # per concept


@dataclass(frozen=True)
class Analyser:
    language: str
    vocabulary: Vocabulary | None
    settings: MatchSettings
    own_stop_words: tuple[str, ...] | None = None

    @lazy
    def stop_words(self) -> frozenset[str]:
        """The words that are never terms."""
        if self.own_stop_words is not None:
            return fold_words(self.own_stop_words, self.language)
        return stop_words(self.language) | (MODALS if self.language == "en" else frozenset())

    def stems(self, tokens: Tokens, wanted: Bools | None = None) -> Stems:
        """Those of the words, or of the `wanted` ones, that are terms."""
        words, is_term = tokens.words, tokens.is_wordlike() & ~tokens.are(self.stop_words)
        kept = np.flatnonzero(is_term if wanted is None else is_term & wanted)
        listed = list(map(words.__getitem__, kept.tolist()))
        found = stem(listed, self.language, self.settings.stemmer)
        names, of_word = Table(), np.full(len(words), -1, np.int32)
        of_word[kept] = names.add_lines(as_lines(found))
        return Stems(names.words(), of_word, names)

    def __call__(
        self, texts: Sequence[str], *, spans: bool = False, verdicts: Verdicts | None = None
    ) -> "Analysis":
        return Analysis(self, read_words(texts, self.language, spans=spans), verdicts)


@dataclass(frozen=True)
class Analysis:
    """Each part is worked out when it is first asked for."""

    analyser: Analyser
    tokens: Tokens
    verdicts: Verdicts | None = None  # A rejected concept has no matches.

    def __len__(self) -> int:
        return len(self.tokens)

    @lazy
    def stems(self) -> Stems:
        """The plain terms: stems of words that are not stop words, numbers or single letters."""
        return self.analyser.stems(self.tokens)

    @lazy
    def rows(self) -> Ints:
        """Each of `tokens.words` as a row of the lexicon's spellings."""
        if vocabulary := self.analyser.vocabulary:
            return vocabulary.lexicon.look_up(self.tokens)
        return np.zeros(len(self.tokens.table), np.int32)

    @property
    def matches(self) -> Matches:
        return self._found[0]

    @property
    def entries(self) -> Ints:
        """Each match's label, as a row of the lexicon's entries."""
        return self._found[1]

    @lazy
    def _found(self) -> tuple[Matches, Ints]:
        analyser, tokens, vocabulary = self.analyser, self.tokens, self.analyser.vocabulary
        if vocabulary is None:
            nothing = np.empty(0, np.int64), np.empty(0, np.uint8), np.empty(0, np.int32)
            return Matches(np.zeros(len(self) + 1, np.int64), *nothing), nothing[-1]
        rows = self.rows
        # The lexicon already knows the language's stop words, and lets "IT" through.
        ignored = np.zeros(len(rows), np.bool_)
        if analyser.own_stop_words:
            extra = analyser.stop_words - stop_words(analyser.language)
            ignored = tokens.are(extra)
        words = Words.of(vocabulary.lexicon, rows, ignored)
        phrases, by_context = analyser.settings.phrases, analyser.settings.senses == "context"

        def match(texts: slice) -> tuple[Longs, Longs, Bytes, Ints, Ints]:
            found = find_candidates(tokens, texts, vocabulary.lexicon, words, phrases=phrases)
            concept, entry = choose_senses(found, vocabulary.surroundings, by_context=by_context)
            return np.diff(found.bounds), found.first, found.length, concept, entry

        parts = in_parallel(match, split_by_size(np.diff(tokens.bounds), _CHUNK_TOKENS))
        sizes, first, length, concept, entry = map(np.concatenate, zip(*parts, strict=True))
        bounds = np.concatenate([[0], sizes.cumsum()])
        if self.verdicts is None:
            return Matches(bounds, first, length, concept), entry
        kept = self.verdicts.of_pairs(bounds, concept) >= 0
        return Matches(kept_bounds(bounds, kept), first[kept], length[kept], concept[kept]), entry[
            kept
        ]

    def stem_counts(self, title_weight: float = 1.0) -> csr_array:
        """Texts x `stems.names`."""
        tokens, (names, of_word, _) = self.tokens, self.stems
        return count_terms(
            tokens.bounds, tokens.word, tokens.flags, of_word, len(names), title_weight
        )

    def concept_counts(self, title_weight: float = 1.0, *, verbs: bool = False) -> csr_array:
        """Texts x concepts, for direct matches and accepted subjects."""
        vocabulary, (bounds, first, _, concept) = self.analyser.vocabulary, self.matches
        is_verb = vocabulary.is_verb if vocabulary else np.zeros(0, np.bool_)
        term_of = np.arange(len(is_verb), dtype=np.int32)
        term_of[is_verb & (not verbs)] = -1
        flags = self.tokens.flags[first]
        counts = count_terms(bounds, concept, flags, term_of, len(term_of), title_weight)
        return self.verdicts.raise_accepted(counts) if self.verdicts else counts
