"""Turns counts of concepts and words into unit tf-idf vectors, with expansion between."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import (
    Doubles,
    Floats,
    Ints,
    Longs,
    in_parallel,
    kernel,
    lazy,
    split_by_size,
    tally,
)
from ontodex.ontology.closure import Reach
from ontodex.settings import VectorSettings
from ontodex.vectors.analysis import Analysis
from ontodex.vectors.sparse import Rows, document_frequencies, only_columns, product

LEADING = 0.5  # from this focus up, concepts lead and words follow
_BROAD = 1000  # concepts; a thesaurus of this size matches too many everyday words to lead alone
_CHUNK_ENTRIES = 1 << 18
# Keeps texts whose only term is in every text from having no vector at all.
_LEAST_IDF = 1e-4
# The default focus and decay. A lexicon's senses are often wrong, so it only enriches the words.
# Someone who chooses a small ontology wants to see things its way.
_LEXICON = 0.15, 0.9
_THESAURUS = 0.3, 0.8
_DOMAIN = 0.85, 0.9


@dataclass(frozen=True)
class Space:
    """The columns of a set of vectors, which are concepts and then stems, and their weights."""

    concepts: Ints
    stems: list[str]
    idf: Floats
    rare: Ints  # concepts whose own matches were too few to count
    focus: float
    decay: float

    def __len__(self) -> int:
        return len(self.idf)

    @lazy
    def stem_columns(self) -> dict[str, int]:
        return {name: len(self.concepts) + at for at, name in enumerate(self.stems)}

    def needs_concept(self, settings: VectorSettings) -> bool:
        """Whether a text that matches no concept has no vector."""
        return self.focus == 1 or (settings.focus is None and self.focus >= LEADING)


class Expansion(NamedTuple):
    used: Ints  # the concepts that were matched
    steps: csr_array  # a row for each: its weight in itself and in each ancestor


class Block(NamedTuple):
    """The concepts or the words of some texts."""

    counts: csr_array  # damped, if the settings say so
    column_of: Ints  # each term's column in the space, or -1
    share: float  # of a row's squared length; 0 leaves that to the weights


@dataclass(frozen=True)
class Weighted:
    """Each matrix has a row per text. A text with no term has a row of zeros."""

    space: Space
    vectors: csr_array  # by column of `space`, with unit rows
    matched: csr_array  # counts of direct matches, by concept
    word_counts: csr_array  # by stem of the analysis; empty where `space` has no stems
    expansion: Expansion
    blocks: tuple[Block, Block]  # concepts and words, as `vectors` joins them


def fit_vectors(
    analysis: Analysis, reach: Reach, settings: VectorSettings, *, lexical: bool
) -> Weighted:
    """Learn a space from the analysed texts, and place them in it."""
    matched = analysis.concept_counts(settings.title_weight)
    focus, decay = _focus_and_decay(matched, settings, lexical)
    words = _word_counts(analysis, settings, focus)
    uses = tally(analysis.matches.concept, np.zeros(matched.shape[1], np.int64))
    rare = np.flatnonzero((uses > 0) & (uses < settings.min_count)).astype(np.int32)
    expansion, expanded = _expand(matched, reach, settings.depth, decay, rare, focus)

    concept_df, stem_df = in_parallel(document_frequencies, [expanded, words])
    if settings.min_count > 1 and focus < 1:
        stem_df[analysis.stem_counts().sum(axis=0) < settings.min_count] = 0
    concepts, stems = np.flatnonzero(concept_df), np.flatnonzero(stem_df)
    # In order of appearance, a model's stems would spell out the first texts.
    every = analysis.stems.names if len(stems) else []
    stems = np.array(sorted(stems.tolist(), key=every.__getitem__), np.int64)
    idf = _idf(np.concatenate([concept_df[concepts], stem_df[stems]]), len(analysis), settings)
    names = [every[stem] for stem in stems.tolist()]
    space = Space(concepts.astype(np.int32), names, idf, rare, focus, decay)
    stem_column = np.full(words.shape[1], -1, np.int32)
    stem_column[stems] = np.arange(len(concepts), len(space))
    vectors, blocks = _weigh(space, expanded, words, stem_column, settings)
    return Weighted(space, vectors, matched, words, expansion, blocks)


def place_vectors(
    analysis: Analysis, reach: Reach, settings: VectorSettings, space: Space
) -> Weighted:
    """Place texts in a space that was learnt before. Terms that it lacks are dropped."""
    matched = analysis.concept_counts(settings.title_weight)
    words = _word_counts(analysis, settings, space.focus)
    expansion, expanded = _expand(
        matched, reach, settings.depth, space.decay, space.rare, space.focus
    )
    names = analysis.stems.names if words.shape[1] else []
    stem_column = np.fromiter(map(space.stem_columns.get, names, repeat(-1)), np.int32, len(names))
    vectors, blocks = _weigh(space, expanded, words, stem_column, settings)
    return Weighted(space, vectors, matched, words, expansion, blocks)


def join(
    blocks: Sequence[Block], weights: Floats | Doubles, *, first_needed: bool = False
) -> csr_array:
    """Unit rows of counts times `weights`, which has one for each column of the result.

    With `first_needed`, a row that has nothing in the first block is empty.
    """
    # Column -1 takes the weight of zero that is appended.
    padded = np.append(weights, 0).astype(np.float32)
    tables = [
        (Rows.of(counts), column_of, padded[column_of], float(share))
        for counts, column_of, share in blocks
    ]
    room = sum((block.counts.indptr for block in blocks), np.zeros(1, np.int64))
    sizes = np.empty(len(room) - 1, np.int32)
    columns, values = np.empty(room[-1], np.int32), np.empty(room[-1], np.float32)

    def fill(part: slice) -> slice:
        own = tuple((rows.part(part), ids, scales, share) for rows, ids, scales, share in tables)
        first = room[part.start]
        _join_blocks(own, first_needed, sizes[part], columns[first:], values[first:])
        return slice(first, first + sizes[part].sum())

    filled = 0
    for written in in_parallel(fill, split_by_size(np.diff(room), _CHUNK_ENTRIES)):
        closed = slice(filled, filled + written.stop - written.start)
        filled = closed.stop
        if closed != written:  # Some entries were dropped.
            columns[closed], values[closed] = columns[written], values[written]
    starts = np.append(0, sizes.cumsum()).astype(np.int32)
    return csr_array((values[:filled], columns[:filled], starts), (len(sizes), len(weights)))


def _focus_and_decay(
    matched: csr_array, settings: VectorSettings, lexical: bool
) -> tuple[float, float]:
    concepts = matched.shape[1]
    focus, decay = _LEXICON if lexical else _THESAURUS if concepts >= _BROAD else _DOMAIN
    if settings.focus is not None and concepts:
        focus = settings.focus
    elif not matched.nnz:
        focus = 0.0
    return focus, decay if settings.decay is None else settings.decay


def _word_counts(analysis: Analysis, settings: VectorSettings, focus: float) -> csr_array:
    if focus == 1:
        return csr_array(np.empty((len(analysis), 0), np.float32))
    return analysis.stem_counts(settings.title_weight)


def _expand(
    matched: csr_array, reach: Reach, depth: int | None, decay: float, rare: Ints, focus: float
) -> tuple[Expansion, csr_array]:
    """Add each match's count to its ancestors'."""
    if focus == 0:
        return Expansion(rare[:0], matched[:0, :0]), matched[:, :0]
    # Only the rows of the concepts that were matched, so that one short text costs little.
    used = np.flatnonzero(document_frequencies(matched)).astype(np.int32)
    distances, steps = reach.distances[used], reach.weights[used]
    steps.data *= np.float32(decay) ** distances.data
    if depth is not None:
        steps.data[distances.data > depth] = 0
    counted = (~np.isin(used, rare)).astype(np.float32)
    steps.data *= np.repeat(counted, np.diff(steps.indptr))
    steps = steps + csr_array(
        (counted, used, np.arange(len(used) + 1, dtype=np.int32)), steps.shape
    )
    return Expansion(used, steps), product(only_columns(matched, used), steps)


def _idf(frequencies: Longs, texts: int, settings: VectorSettings) -> Floats:
    if settings.idf == "plain":
        return np.maximum(np.log(texts / frequencies), _LEAST_IDF).astype(np.float32)
    return (1 + np.log((1 + texts) / (1 + frequencies))).astype(np.float32)


def _weigh(
    space: Space, expanded: csr_array, words: csr_array, stem_column: Ints, settings: VectorSettings
) -> tuple[csr_array, tuple[Block, Block]]:
    concept_column = np.full(expanded.shape[1], -1, np.int32)
    concept_column[space.concepts] = np.arange(len(space.concepts))
    if settings.tf == "log":
        expanded, words = (
            csr_array((np.log1p(counts.data), counts.indices, counts.indptr), counts.shape)
            for counts in (expanded, words)
        )
    blocks = (
        Block(expanded, concept_column, space.focus),
        Block(words, stem_column, 1 - space.focus),
    )
    return join(blocks, space.idf, first_needed=space.needs_concept(settings)), blocks


@kernel
def _join_blocks(
    blocks: tuple[tuple[Rows, Ints, Floats, float], ...],
    first_needed: bool,
    sizes: Ints,
    columns: Ints,
    values: Floats,
) -> None:
    """Give each block its share of the row's squared length. An empty block's share is spread."""
    filled = np.uint64(0)
    for row in range(len(sizes)):
        total, row_first = 0.0, filled
        for (block_starts, terms, counts), column_of, weight_of, share in blocks:
            first, squares = filled, 0.0
            for at in range(block_starts[row], block_starts[row + 1]):
                value = counts[at] * weight_of[terms[at]]
                columns[filled], values[filled] = column_of[terms[at]], value
                squares += np.float64(value) ** 2
                filled += np.uint64(value > 0)
            if filled == first and first_needed:
                break
            if filled > first:
                total += share if share else squares
                scale = np.float32(np.sqrt(share / squares) if share else 1.0)
                for at in range(first, filled):
                    values[at] *= scale
        if total > 0 and total != 1:
            scale = np.float32(1 / np.sqrt(total))
            for at in range(row_first, filled):
                values[at] *= scale
        sizes[row] = filled - row_first
