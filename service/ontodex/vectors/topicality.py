"""Weights terms by how well they mark a topic in these very texts.

A term's coherence is the mean cosine between two texts that have it, in a low-rank space of
words. "Cocoa" has a high one, and "said" none. An ancestor counts for more if it also holds between
texts that reach it through different concepts, as "cereal" does over wheat and maize. "Entity" and
the ancestors of a wrong sense have none.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Doubles, Floats
from ontodex.vectors.reduction import reduce, unit_rows
from ontodex.vectors.sparse import multiply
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
    holders = _holders(words, len(space))
    texts = np.diff(holders.indptr)
    places = _sketch(weighted, (texts > 1) * space.idf**_SKETCH_IDF_POWER, seed)
    coherence = _coherence(multiply(holders, places), texts)
    weights = (texts > 1) * space.idf**_WORD_IDF_POWER
    weights = weights * (coherence + _LEAST_COHERENCE) ** _WORD_COHERENCE_POWER
    if not first_word:
        return _joined([words], weights)

    direct = csr_array(weighted.matched[:, weighted.expansion.used].T)
    direct.data[:] = 1
    sums, naming = multiply(direct, places), np.diff(direct.indptr)
    known = naming @ _coherence(sums, naming) ** 2 / (texts @ coherence**2 + 1e-9)
    unfit = np.interp(len(places), _TEXTS, _UNFIT)
    trust = np.interp(known, (unfit, _FIT), (0, 1)) ** 2 if learn_focus else 1.0
    if trust < _NEGLIGIBLE:
        return _joined([words], weights)
    holders = _holders(concepts, first_word)
    texts = np.diff(holders.indptr)
    own = _coherence(multiply(holders, places), texts)
    if learn_focus:
        own = np.minimum(own, _across_children(weighted, sums, naming)) + _OWN_SHARE * own
    own += 1 / len(places)  # among few texts, coherence is too uncertain to rule a concept out
    scale = trust * _CONCEPT_SCALE * (texts > 1) * (own > _NOISE)
    weights[:first_word] = scale * space.idf[:first_word] * own**_CONCEPT_COHERENCE_POWER
    blocks = [block._replace(share=0.0) if learn_focus else block for block in weighted.blocks]
    return _joined(blocks, weights)


def _holders(block: Block, columns: int) -> csr_array:
    """Columns of the space x texts, with a one where the text has the term."""
    counts = block.counts
    # The terms that have no column go to a last one, which is cut off.
    own = np.where(block.column_of < 0, columns, block.column_of).astype(np.int32)[counts.indices]
    held = csr_array(
        (np.ones_like(counts.data), own, counts.indptr), (counts.shape[0], columns + 1)
    )
    by_column = held.tocsc()
    parts = by_column.data, by_column.indices, by_column.indptr[:-1]
    return csr_array(parts, (columns, counts.shape[0]))


def _sketch(weighted: Weighted, weights: Floats, seed: int) -> Floats:
    """The texts by their words alone, as centred unit rows of low rank."""
    plain = _joined(weighted.blocks[1:], weights)
    places = unit_rows(reduce(plain, _DIMENSIONS, seed=seed, passes=2))
    return np.asarray(unit_rows(places - places.mean(axis=0)) * places.any(axis=1, keepdims=True))


def _coherence(sums: Floats, texts: np.ndarray) -> Doubles:
    """The mean cosine within groups of unit rows, from their sums. Small groups are doubted."""
    pairs = np.maximum(texts - 1, 1) * (texts + 0.5)
    return np.asarray(np.maximum(_squares(sums) - texts, 0) * (texts > 1) / pairs)


def _joined(blocks: Sequence[Block], weights: Floats | Doubles) -> csr_array:
    """Without the columns that weigh nothing."""
    kept = np.flatnonzero(weights)
    number = np.full(len(weights) + 1, -1, np.int32)
    number[kept] = np.arange(len(kept))
    return join([one._replace(column_of=number[one.column_of]) for one in blocks], weights[kept])


def _across_children(weighted: Weighted, sums: Floats, naming: np.ndarray) -> Doubles:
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
