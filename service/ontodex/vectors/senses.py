"""Chooses one concept for each match, by its prior and the text's other concepts."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from ontodex.compute import Bools, Floats, Indices, Ints, inlined, kernel
from ontodex.ontology.concepts import Concepts
from ontodex.text.matcher import Candidates

_DECAY = 0.7
_FAINTEST = 0.05


class Surroundings(NamedTuple):
    """A sparse row per concept: itself, its ancestors and its relations, by how telling each is.

    Two concepts support each other by the dot product of their rows.
    """

    starts: Indices
    member: Indices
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
        rows.indptr.astype(np.uint32),
        rows.indices.astype(np.uint32),
        rows.data.astype(np.float32),
        2.0 if concepts.lexical else 10.0,
    )


class _Scratch(NamedTuple):
    belief: Floats  # by concept
    support: Floats  # by concept
    voters: Indices  # the concepts with belief
    backed: Indices  # the concepts with support
    menus: Indices  # those of the text
    last_text: Ints  # by menu: the last text that had it, counting from 1
    chosen: Indices  # by menu
    is_open: Bools  # by menu: support could overturn its priors


def choose_senses(
    found: Candidates, surroundings: Surroundings, *, by_context: bool
) -> tuple[Ints, Ints]:
    """The concept and the entry that each match takes. Ties go to the earlier candidate."""
    size, menus = len(surroundings.starts), len(found.offsets)
    concept, entry = np.empty((2, len(found.first)), np.int32)
    scratch = _Scratch(
        np.zeros(size, np.float32),
        np.zeros(size, np.float32),
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.empty(menus, np.uint32),
        np.zeros(menus, np.int32),
        np.empty(menus, np.uint32),
        np.empty(menus, np.bool_),
    )
    _choose(found, surroundings, by_context, scratch, concept, entry)
    return concept, entry


@kernel
def _choose(
    found: Candidates,
    surroundings: Surroundings,
    by_context: bool,
    scratch: _Scratch,
    concept: Ints,
    entry: Ints,
) -> None:
    bounds, offsets, prior = found.bounds, found.offsets, found.prior
    _, support, _, backed, menus, last_text, chosen, is_open = scratch
    for menu in range(1, len(offsets) - 1):
        best, second = offsets[menu], 0.0
        for option in range(best + np.uint32(1), offsets[menu + 1]):
            second = max(second, min(prior[best], prior[option]))
            best = option if prior[option] > prior[best] else best
        chosen[menu], is_open[menu] = best, second * (1 + surroundings.trust) > prior[best]
    for text in range(len(bounds) - 1):
        first, stop = np.uint64(bounds[text]), np.uint64(bounds[text + 1])
        if by_context:
            count = undecided = np.uint64(0)
            for match in range(first, stop):
                own = menus[count] = found.menu[match]
                count += np.uint64(last_text[own] <= text)
                last_text[own] = text + 1
            supported = _vote(found, surroundings, scratch, count)
            for at in range(count):
                own = menus[undecided] = menus[at]
                undecided += np.uint64(is_open[own])
            for at in range(undecided):
                chosen[menus[at]] = _best_supported(found, surroundings, support, menus[at])
            for at in range(supported):
                support[backed[at]] = 0
        for match in range(first, stop):
            taken = chosen[found.menu[match]]
            concept[match], entry[match] = found.concept[taken], found.entry[taken]


@inlined
def _vote(
    found: Candidates, surroundings: Surroundings, scratch: _Scratch, menus: np.uint64
) -> np.uint64:
    """A concept votes once, as strongly as its surest match believes in it.

    Returns how many concepts are backed.
    """
    (starts, member, weight, _), (belief, support, voters, backed) = surroundings, scratch[:4]
    votes = supported = np.uint64(0)
    for each in range(menus):
        menu = scratch.menus[each]
        for option in range(found.offsets[menu], found.offsets[menu + np.uint32(1)]):
            sense = voters[votes] = found.concept[option]
            votes += np.uint64((belief[sense] == 0) & (found.prior[option] > 0))
            belief[sense] = max(belief[sense], found.prior[option])
    for vote in range(votes):
        sense = voters[vote]
        strength, belief[sense] = belief[sense], 0
        for at in range(starts[sense], starts[sense + np.uint32(1)]):
            before, backed[supported] = support[member[at]], member[at]
            after = support[member[at]] = before + strength * weight[at]
            supported += np.uint64((before == 0) & (after > 0))
    return supported


@inlined
def _best_supported(
    found: Candidates, surroundings: Surroundings, support: Floats, menu: np.uint32
) -> int:
    (starts, member, weight, trust), best, chosen = surroundings, -1.0, found.offsets[menu]
    for option in range(chosen, found.offsets[menu + np.uint32(1)]):
        prior, sense, others = found.prior[option], found.concept[option], 0.0
        if prior * (1 + trust) > best:
            for at in range(starts[sense], starts[sense + np.uint32(1)]):
                others += weight[at] * (support[member[at]] - prior * weight[at])
            # Less is rounding error.
            score = prior * (1 + (others > 1e-5) * trust * others / (1 + others))
            best, chosen = max(best, score), option if score > best else chosen
    return int(chosen)
