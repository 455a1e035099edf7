"""Weights terms by how well they mark a topic in these very texts.

A term's coherence is the mean cosine between two texts that have it, in a low-rank space of
words. "Cocoa" has a high one, and "said" none. An ancestor counts for more if it also holds between
texts that reach it through different concepts, as "cereal" does over wheat and maize. "Entity" and
the ancestors of a wrong sense have none.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Doubles, Floats, Longs
from ontodex.vectors.reduction import reduce, unit_rows
from ontodex.vectors.sparse import document_frequencies, multiply, only_columns, sums_by_column
from ontodex.vectors.weighting import Block, Weighted, join

_DIMENSIONS = 56
_LEAST_COHERENCE = 0.01  # of a word
_FEW_PAIRS = 10
_NOISE = 0.001  # a concept with no more coherence is dropped
# A weight is a power of idf times a power of coherence.
_SKETCH_IDF_POWER = 1.5  # in the space that coherence is measured in
_WORD_IDF_POWER = 1.25
_WORD_COHERENCE_POWER = 0.2
_CONCEPT_COHERENCE_POWER = 0.6
_CONCEPT_SCALE = 2.6
_OWN_SHARE = 0.7  # of a concept's coherence, which counts even if one child gives it all
# A lexicon that knows only half of the topical vocabulary meets jargon, where it misreads "Apache"
# and drowns "LINQ". It counts for nothing at `_UNFIT`, and in full from `_FIT`. Many texts show by
# themselves which words go together, so they ask more of it.
_TEXTS, _UNFIT, _FIT = (1_000, 5_000), (0.5, 0.6), 0.7
_NEGLIGIBLE = 0.15  # with less trust, concepts double the work and change next to nothing


def topical_vectors(weighted: Weighted, *, learn_focus: bool, seed: int) -> csr_array:
    """Unit rows over the terms that at least two texts share. A text with none has zeros.

    With `learn_focus` the weights settle the concepts' share of each row, which may be none.
    """
    space, (concepts, words) = weighted.space, weighted.blocks
    first_word = len(space.concepts)
    texts = _by_column(words, document_frequencies(words.counts), len(space))
    places = _sketch(weighted, (texts > 1) * space.idf**_SKETCH_IDF_POWER, seed)
    coherence = _coherence(_squared_sums(words, places, len(space)), texts)
    weights = (texts > 1) * space.idf**_WORD_IDF_POWER
    weights = weights * (coherence + _LEAST_COHERENCE) ** _WORD_COHERENCE_POWER
    if not first_word:
        return _joined([words], weights)

    direct = only_columns(weighted.matched, weighted.expansion.used)
    sums, naming = sums_by_column(direct, places), document_frequencies(direct)
    known = naming @ _coherence(_squares(sums), naming) ** 2 / (texts @ coherence**2 + 1e-9)
    unfit = np.interp(len(places), _TEXTS, _UNFIT)
    trust = np.interp(known, (unfit, _FIT), (0, 1)) ** 2 if learn_focus else 1.0
    if trust < _NEGLIGIBLE:
        return _joined([words], weights)
    texts = _by_column(concepts, document_frequencies(concepts.counts), first_word)
    own = _coherence(_squared_sums(concepts, places, first_word), texts)
    if learn_focus:
        own = np.minimum(own, _across_children(weighted, sums, naming)) + _OWN_SHARE * own
    own += 1 / len(places)  # among few texts, coherence is too uncertain to rule a concept out
    scale = trust * _CONCEPT_SCALE * (texts > 1) * (own > _NOISE)
    weights[:first_word] = scale * space.idf[:first_word] * own**_CONCEPT_COHERENCE_POWER
    blocks = [block._replace(share=0.0) if learn_focus else block for block in weighted.blocks]
    return _joined(blocks, weights)


def _by_column(block: Block, by_term: Longs | Doubles, columns: int) -> Doubles:
    """By column of the space, with zeros for the other block's."""
    kept = block.column_of >= 0
    return np.bincount(block.column_of[kept], by_term[kept], columns).astype(np.float64)


def _squared_sums(block: Block, places: Floats, columns: int) -> Doubles:
    """For each column, the squared length of the sum of the places of the texts that have it."""
    return _by_column(block, _squares(sums_by_column(block.counts, places)), columns)


def _sketch(weighted: Weighted, weights: Floats, seed: int) -> Floats:
    """The texts by their words alone, as centred unit rows of low rank."""
    plain = _joined(weighted.blocks[1:], weights)
    places = unit_rows(reduce(plain, _DIMENSIONS, seed=seed, passes=2))
    return np.asarray(unit_rows(places - places.mean(axis=0)) * places.any(axis=1, keepdims=True))


def _coherence(squares: Doubles, texts: Longs | Doubles) -> Doubles:
    """The mean cosine within groups of unit rows, from their squared sums. Few are doubted."""
    pairs = np.maximum(texts - 1, 1) * (texts + 0.5)
    return np.asarray(np.maximum(squares - texts, 0) * (texts > 1) / pairs)


def _joined(blocks: Sequence[Block], weights: Floats | Doubles) -> csr_array:
    """Without the columns that weigh nothing."""
    kept = np.flatnonzero(weights)
    number = np.full(len(weights) + 1, -1, np.int32)
    number[kept] = np.arange(len(kept))
    return join([one._replace(column_of=number[one.column_of]) for one in blocks], weights[kept])


def _across_children(weighted: Weighted, sums: Floats, naming: Longs) -> Doubles:
    """For each concept, the mean cosine of two texts under it that name different concepts.

    `naming` counts the texts that name each matched concept, and `sums` adds up their places.
    """
    below = csr_array(weighted.expansion.steps.T)[weighted.space.concepts]
    below.data[:] = 1
    texts = naming.astype(np.float64)
    products = _squares(multiply(below, sums)) - below @ _squares(sums)
    pairs = (below @ texts) ** 2 - below @ texts**2
    return np.asarray(np.maximum(products, 0) * (pairs > 0) / (pairs + _FEW_PAIRS))


def _squares(rows: Floats) -> Doubles:
    return np.asarray(np.einsum("ij,ij->i", rows, rows), np.float64)
