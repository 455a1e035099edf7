"""Chooses one concept for each match, by its prior and the text's other concepts."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from ontodex.compute import Floats, Ints, kernel
from ontodex.ontology.concepts import Concepts
from ontodex.text.matcher import Candidates

_DECAY = 0.7
_FAINTEST = 0.05


class Surroundings(NamedTuple):
    """A sparse row per concept: itself, its ancestors and its relations, by how telling each is.

    Two concepts support each other by the dot product of their rows.
    """

    starts: Ints
    member: Ints
    weight: Floats
    trust: float  # how far support can outweigh the prior


def surroundings_of(concepts: Concepts) -> Surroundings:
    size = len(concepts.iris)
    closure = concepts.closure
    # A general lexicon links nearly any two words a few steps up, and its priors are well founded.
    near = closure.data <= (2 if concepts.lexical else 8)
    ancestors = csr_array(
        (near * _DECAY**closure.data, closure.indices, closure.indptr), closure.shape
    )
    links = sum(concepts.relations.values(), concepts.related).astype(bool) * _DECAY
    below = np.bincount(closure.indices, minlength=size)
    telling = 1 - np.log1p(below) / np.log1p(size)
    rows = csr_array(ancestors.maximum(links).maximum(eye_array(size)) @ diags_array(telling))
    rows.data[rows.data < _FAINTEST] = 0
    rows.eliminate_zeros()
    return Surroundings(
        rows.indptr.astype(np.int32),
        rows.indices.astype(np.int32),
        rows.data.astype(np.float32),
        2.0 if concepts.lexical else 10.0,
    )


def choose_senses(found: Candidates, surroundings: Surroundings, *, by_context: bool) -> Ints:
    """The candidate that each match takes. Ties go to the earlier one."""
    chosen = np.empty(len(found.first), np.int32)
    belief, support = np.zeros((2, len(surroundings.starts) - 1), np.float32)
    _choose(found, surroundings, by_context, belief, support, chosen)
    return chosen


@kernel
def _choose(
    found: Candidates,
    surroundings: Surroundings,
    by_context: bool,
    belief: Floats,
    support: Floats,
    chosen: Ints,
) -> None:
    bounds, _, _, offsets, concept, _, prior = found
    starts, member, weight, trust = surroundings
    for text in range(len(bounds) - 1):
        first, stop = bounds[text], bounds[text + 1]
        # A concept votes once, as strongly as its surest match believes in it.
        for match in range(first, stop if by_context else first):
            total = 0.0
            for option in range(offsets[match], offsets[match + 1]):
                total += prior[option]
            for option in range(offsets[match], offsets[match + 1]):
                prior[option] /= total
                gain = prior[option] - belief[concept[option]]
                if gain > 0:
                    belief[concept[option]] = prior[option]
                    for at in range(starts[concept[option]], starts[concept[option] + 1]):
                        support[member[at]] += gain * weight[at]
        for match in range(first, stop):
            best, weigh = -1.0, by_context and offsets[match + 1] - offsets[match] > 1
            for option in range(offsets[match], offsets[match + 1]):
                score, sense = np.float64(prior[option]), concept[option]
                if weigh:
                    others = 0.0
                    for at in range(starts[sense], starts[sense + 1]):
                        others += weight[at] * (support[member[at]] - prior[option] * weight[at])
                    if others > 1e-5:  # less is rounding error
                        score *= 1 + trust * others / (1 + others)
                if score > best:
                    best, chosen[match] = score, option
        for option in range(offsets[first], offsets[stop if by_context else first]):
            if belief[concept[option]] > 0:
                belief[concept[option]] = 0
                for at in range(starts[concept[option]], starts[concept[option] + 1]):
                    support[member[at]] = 0
