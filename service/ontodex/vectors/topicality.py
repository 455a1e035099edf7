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
P = dict(
    p0=1.5,
    p=1.25,
    a=0.35,
    g=0.5,
    pc=1.0,
    floor=1.0,
    cut=0.001,
    gs=0.0,
    sh=0.5,
    ps=2,
    dim=56,
    ac=0.5,
    n0=0,
    dc=0,
)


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
    plain = _joined(weighted.blocks, space.idf ** P["p0"] * (shared & is_word))
    places = reduce(plain, P["dim"], seed=seed, passes=P["ps"])
    places = unit_rows(places)
    placed = places.any(axis=1)
    places = unit_rows(places - places.mean(axis=0)) * placed[:, None]

    coherence = np.zeros(len(space))
    coherence[shared] = np.maximum(_squares(multiply(holders, places)) - texts, 0) / (
        (texts - 1) * (texts + P["sh"])
    )
    weights = space.idf ** P["p"] * (coherence + _LEAST_COHERENCE) ** P["a"]
    if len(space.concepts):
        own = coherence[~is_word]
        given = settings.focus is not None or space.focus > 0.2
        if not given:
            own = np.minimum(own, _across_children(weighted, places)) + P["gs"] * own
        own = own + P["floor"] / count
        weights[~is_word] = (
            P["g"] * space.idf[~is_word] ** P["pc"] * own ** P["ac"] * (own > P["cut"])
        )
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
    """For each concept column, the mean cosine of two texts under it that name different concepts."""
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
