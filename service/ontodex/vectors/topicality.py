"""Weights terms by how well they mark a topic in these very texts.

A term's coherence is the mean cosine between two texts that have it, in a low-rank space of
words. "Cocoa" has a high one, and "said" none. An ancestor must also hold between texts that
reach it through different concepts. That keeps "cereal" over wheat and maize, and drops "entity",
a wrong sense's ancestors, and whatever merely repeats its child.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Doubles, Floats
from ontodex.settings import VectorSettings
from ontodex.vectors.reduction import multiply, reduce, unit_rows
from ontodex.vectors.weighting import LEADING, Block, Weighted, join

_DIMENSIONS = 56
_LEAST_COHERENCE = 0.01  # of a word
_FEW_PAIRS = 10
# A weight is a power of idf times a power of coherence.
_SKETCH_IDF_POWER = 1.5  # in the space that coherence is measured in
_WORD_IDF_POWER = 1.25
_WORD_COHERENCE_POWER = 0.35
_CONCEPT_SCALE = 0.5  # against a word, since one match brings several ancestors
_NOISE = 0.001  # a concept with no more coherence is dropped


def topical_vectors(weighted: Weighted, settings: VectorSettings, *, seed: int) -> csr_array:
    """Unit rows over the terms that at least two texts share. A text with none has zeros."""
    space, count = weighted.space, weighted.vectors.shape[0]
    if space.focus >= LEADING:
        return weighted.vectors
    concepts, words = weighted.blocks
    vectors = weighted.vectors
    holders = csr_array(
        (np.ones_like(vectors.data), vectors.indices, vectors.indptr), vectors.shape
    )
    holders = csr_array(holders.T)
    shared = np.diff(holders.indptr) > 1
    holders = holders[shared]
    texts = np.diff(holders.indptr).astype(np.float64)
    is_word = np.arange(len(space)) >= len(space.concepts)
    plain = _joined(weighted.blocks, space.idf**_SKETCH_IDF_POWER * (shared & is_word))
    places = reduce(plain, _DIMENSIONS, seed=seed, passes=2)
    places = unit_rows(places)
    placed = places.any(axis=1, keepdims=True)
    places = unit_rows(places - places.mean(axis=0)) * placed

    coherence = np.zeros(len(space))
    coherence[shared] = np.maximum(_squares(multiply(holders, places)) - texts, 0) / (
        (texts - 1) * (texts + 0.5)
    )
    weights = space.idf**_WORD_IDF_POWER * (coherence + _LEAST_COHERENCE) ** _WORD_COHERENCE_POWER
    if len(space.concepts):
        own = coherence[~is_word]
        given = settings.focus is not None or space.focus > 0.2
        if not given:
            own = np.minimum(own, _across_children(weighted, places))
        own = own + 1 / count
        weights[~is_word] = _CONCEPT_SCALE * space.idf[~is_word] * np.sqrt(own) * (own > _NOISE)
        if given:
            return _joined(weighted.blocks, weights * shared)
    blocks = [block._replace(share=0.0) for block in (concepts, words)]
    return _joined(blocks, weights * shared)


def _joined(blocks: Sequence[Block], weights: Floats | Doubles) -> csr_array:
    """Without the columns that weigh nothing."""
    kept = np.flatnonzero(weights)
    number = np.full(len(weights) + 1, -1, np.int32)
    number[kept] = np.arange(len(kept))
    return join([one._replace(column_of=number[one.column_of]) for one in blocks], weights[kept])


def _across_children(weighted: Weighted, places: Floats) -> Doubles:
    """For each concept, the mean cosine of two texts under it that name different concepts."""
    used, steps = weighted.expansion
    holders = csr_array(weighted.matched.T)[used]
    holders.data[:] = 1
    below = csr_array(steps.T)[weighted.space.concepts]
    below.data[:] = 1
    sums, texts = multiply(holders, places), np.diff(holders.indptr).astype(np.float64)
    products = _squares(multiply(below, sums)) - below @ _squares(sums)
    pairs = (below @ texts) ** 2 - below @ texts**2
    return np.asarray(np.maximum(products, 0) * (pairs > 0) / (pairs + _FEW_PAIRS))


def _squares(rows: Floats) -> Doubles:
    return np.asarray(np.einsum("ij,ij->i", rows, rows), np.float64)
