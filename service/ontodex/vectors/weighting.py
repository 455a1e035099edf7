"""Turns counts of concepts and words into unit tf-idf vectors, with expansion between."""

from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from ontodex.compute import Doubles, Floats, Ints, chunks, in_parallel, kernel, lazy
from ontodex.ontology.closure import Reach
from ontodex.settings import VectorSettings
from ontodex.vectors.analysis import Analysis

_CHUNK_ROWS = 2048
# Keeps texts whose only term is in every text from having no vector at all.
_LEAST_IDF = 1e-4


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


class Weighted(NamedTuple):
    """Each matrix has a row per text. A text with no term has a row of zeros."""

    space: Space
    vectors: csr_array  # by column of `space`, with unit rows
    matched: csr_array  # counts of direct matches, by concept
    word_counts: csr_array  # by stem of the analysis; empty where `space` has no stems


def fit_vectors(
    analysis: Analysis, reach: Reach, settings: VectorSettings, *, lexical: bool
) -> Weighted:
    """Learn a space from the analysed texts, and place them in it."""
    focus = settings.focus if settings.focus is not None else 0.15 if lexical else 0.85
    focus = focus if reach.distances.shape[0] else 0.0
    decay = settings.decay if settings.decay is not None else 0.6 if lexical else 0.8
    matched = analysis.concept_counts(settings.title_weight)
    words = _word_counts(analysis, settings, focus)
    uses = np.bincount(analysis.matches.concept, minlength=matched.shape[1])
    rare = np.flatnonzero((uses > 0) & (uses < settings.min_count)).astype(np.int32)
    expanded = _expand(matched, reach, settings.depth, decay, rare, focus)

    concept_df, stem_df = _document_frequencies(expanded), _document_frequencies(words)
    if settings.min_count > 1 and focus < 1:
        stem_df[analysis.stem_counts().sum(axis=0) < settings.min_count] = 0
    concepts, stems = np.flatnonzero(concept_df), np.flatnonzero(stem_df)
    idf = _idf(np.concatenate([concept_df[concepts], stem_df[stems]]), len(analysis), settings)
    names = [analysis.stems.names[stem] for stem in stems.tolist()]
    space = Space(concepts.astype(np.int32), names, idf, rare, focus, decay)
    stem_column = np.full(words.shape[1], -1, np.int32)
    stem_column[stems] = np.arange(len(concepts), len(space))
    return Weighted(space, _weigh(space, expanded, words, stem_column, settings), matched, words)


def place_vectors(
    analysis: Analysis, reach: Reach, settings: VectorSettings, space: Space
) -> Weighted:
    """Place texts in a space that was learnt before. Terms that it lacks are dropped."""
    matched = analysis.concept_counts(settings.title_weight)
    words = _word_counts(analysis, settings, space.focus)
    expanded = _expand(matched, reach, settings.depth, space.decay, space.rare, space.focus)
    names = analysis.stems.names if words.shape[1] else []
    stem_column = np.fromiter(map(space.stem_columns.get, names, repeat(-1)), np.int32, len(names))
    return Weighted(space, _weigh(space, expanded, words, stem_column, settings), matched, words)


def _word_counts(analysis: Analysis, settings: VectorSettings, focus: float) -> csr_array:
    if focus == 1:
        return csr_array(np.empty((len(analysis), 0), np.float32))
    return analysis.stem_counts(settings.title_weight)


def _expand(
    matched: csr_array, reach: Reach, depth: int | None, decay: float, rare: Ints, focus: float
) -> csr_array:
    """Add each match's count to its ancestors'."""
    if focus == 0:
        return matched[:, :0]
    # Only the rows of the concepts that were matched, so that one short text costs little.
    used = np.flatnonzero(np.bincount(matched.indices, minlength=matched.shape[1])).astype(np.int32)
    distances, steps = reach.distances[used], reach.weights[used]
    steps.data *= np.float32(decay) ** distances.data
    if depth is not None:
        steps.data[distances.data > depth] = 0
    counted = (~np.isin(used, rare)).astype(np.float32)
    steps.data *= np.repeat(counted, np.diff(steps.indptr))
    steps = steps + csr_array(
        (counted, used, np.arange(len(used) + 1, dtype=np.int32)), steps.shape
    )
    direct = matched[:, used]
    rows = chunks(matched.shape[0], _CHUNK_ROWS) or [slice(0, 0)]
    return csr_array(vstack(in_parallel(lambda part: direct[part] @ steps, rows), format="csr"))


def _document_frequencies(counts: csr_array) -> Doubles:
    return np.bincount(counts.indices, minlength=counts.shape[1]).astype(np.float64)


def _idf(frequencies: Doubles, texts: int, settings: VectorSettings) -> Floats:
    if settings.idf == "plain":
        return np.maximum(np.log(texts / frequencies), _LEAST_IDF).astype(np.float32)
    return (1 + np.log((1 + texts) / (1 + frequencies))).astype(np.float32)


def _weigh(
    space: Space, expanded: csr_array, words: csr_array, stem_column: Ints, settings: VectorSettings
) -> csr_array:
    concept_column = np.full(expanded.shape[1], -1, np.int32)
    concept_column[space.concepts] = np.arange(len(space.concepts))
    blocks = tuple(
        (
            counts.indptr.astype(np.int32, copy=False),
            counts.indices.astype(np.int32, copy=False),
            np.log1p(counts.data) if settings.tf == "log" else counts.data,
            column,
            float(share),
        )
        for counts, column, share in (
            (expanded, concept_column, space.focus),
            (words, stem_column, 1 - space.focus),
        )
    )
    size = expanded.nnz + words.nnz
    starts = np.zeros(expanded.shape[0] + 1, np.int32)
    columns, values = np.empty(size, np.int32), np.empty(size, np.float32)
    _join_blocks(blocks, space.idf, starts, columns, values)
    return csr_array(
        (values[: starts[-1]], columns[: starts[-1]], starts), (len(starts) - 1, len(space))
    )


@kernel
def _join_blocks(
    blocks: tuple[tuple[Ints, Ints, Floats, Ints, float], ...],
    idf: Floats,
    starts: Ints,
    columns: Ints,
    values: Floats,
) -> None:
    """Give each block its share of the row's squared length. An empty block's share is spread."""
    filled = 0
    for row in range(len(starts) - 1):
        total = 0.0
        for block_starts, terms, counts, column_of, share in blocks:
            first, squares = filled, 0.0
            for at in range(block_starts[row], block_starts[row + 1]):
                column = column_of[terms[at]]
                if column >= 0:
                    columns[filled], values[filled] = column, counts[at] * idf[column]
                    squares += np.float64(values[filled]) ** 2
                    filled += 1
            if filled > first:
                total += share
                scale = np.sqrt(share / squares)
                for at in range(first, filled):
                    values[at] *= scale
        if 0 < total < 1:
            for at in range(starts[row], filled):
                values[at] /= np.sqrt(total)
        starts[row + 1] = filled
