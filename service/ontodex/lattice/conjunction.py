"""The shortest conjunction of attributes that tells one object from the others.

Each attribute rules out the objects that lack it, so this is set cover, which is NP-hard: a greedy
answer comes first, and a bounded search then improves it or proves it best.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from ontodex.compute import Doubles, Floats, Ints
from ontodex.errors import InvalidInput
from ontodex.lattice.context import Context

SEARCH_LIMIT = 2**17  # attributes tried


@dataclass(frozen=True)
class Conjunction:
    attributes: Ints  # most preferred first; empty if no attribute rules anything out
    others: Ints  # the other objects that have them all, and indeed all of the object's attributes
    exact: bool  # whether it is proven shortest, and the most preferred of that length


def shortest_conjunction(
    context: Context, obj: int, *, preference: Sequence[float] | Floats | Doubles | None = None
) -> Conjunction:
    """The fewest of the object's attributes that rule out as many objects as all of them do.

    `preference` has a weight per attribute of the context; among the shortest conjunctions the
    greatest sum wins. The answer is exact if the search ends within `SEARCH_LIMIT` steps. It always
    does for an object with up to 16 attributes, or with up to 500 of which two suffice. Otherwise
    the answer is the best one found, at most 1 + ln(objects) times as long as the shortest.
    """
    width = len(context.attributes)
    weights = np.zeros(width) if preference is None else np.asarray(preference, np.float64)
    if weights.shape != (width,) or not np.isfinite(weights).all():
        raise InvalidInput(f"preference needs one finite weight for each of {width} attributes.")
    own = np.flatnonzero(context.incidence[obj])
    own = own[np.argsort(-weights[own], kind="stable")]
    lacks = ~context.incidence[:, own]
    alike = np.flatnonzero(~lacks.any(axis=1))
    others = alike[alike != obj]
    # The objects that are hardest to rule out take the lowest bits, where the search branches.
    lacks = lacks[np.argsort(lacks.sum(axis=1), kind="stable")]
    attribute_of: dict[int, int] = {}
    for attribute, column in zip(own, np.packbits(lacks.T, axis=1, bitorder="little"), strict=True):
        attribute_of.setdefault(int.from_bytes(column.tobytes(), "little"), int(attribute))
    cover, exact = _smallest_cover({bits: float(weights[at]) for bits, at in attribute_of.items()})
    chosen = [attribute for bits, attribute in attribute_of.items() if bits in cover]
    return Conjunction(np.array(chosen, np.int32), others.astype(np.int32), exact)


def _smallest_cover(weights: dict[int, float]) -> tuple[list[int], bool]:
    """The fewest bit sets with the union of all, and whether the search ran to its end."""
    everything = reduce(or_, weights, 0)

    def cost(cover: list[int]) -> tuple[int, float]:
        return len(cover), -sum(weights[bits] for bits in cover)

    greedy = _greedy_cover(list(weights))
    # Breadth first, so that the first covers found are the shortest. A partial cover may still
    # use `options[start:]`; siblings share the list and exclude each other in turn.
    level: list[tuple[list[int], int, list[int], int]] = [([], everything, list(weights), 0)]
    found: list[list[int]] = []
    steps = 0
    while everything and not found:
        deeper = []
        for chosen, left, options, start in level:
            steps += len(options) - start
            if steps > SEARCH_LIMIT:
                return min([*found, greedy], key=cost), False
            lowest = left & -left  # One of the sets must hold it.
            holders = [bits for bits in options[start:] if bits & lowest]
            options = holders + [bits for bits in options[start:] if not bits & lowest]
            for turn, bits in enumerate(holders, 1):
                if left & ~bits:
                    deeper.append(([*chosen, bits], left & ~bits, options, turn))
                else:
                    found.append([*chosen, bits])
        level = deeper
    return min([*found, greedy], key=cost), True


def _greedy_cover(sets: list[int]) -> list[int]:
    """Take the set that adds most until none adds any, then drop those that became needless."""
    cover = []
    left = everything = reduce(or_, sets, 0)
    while left:
        cover.append(max(sets, key=lambda bits: (bits & left).bit_count()))
        left &= ~cover[-1]
    for needless in list(cover):
        rest = [bits for bits in cover if bits != needless]
        if reduce(or_, rest, 0) == everything:
            cover = rest
    return cover
