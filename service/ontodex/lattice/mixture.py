"""Tells whether a cluster holds unrelated topics, as Hotho and Stumme's cluster 8 does."""

import numpy as np

from ontodex.compute import Bools, Doubles

_LEAST_TEXTS = 3
_LEAST_SHARE = 0.2
_MOST_ALIKE = 0.3


def _least_likeness(held: Bools, scores: Doubles) -> float:
    """The lowest cosine between the term profiles of two sizeable groups of members."""
    members = held.astype(np.float64)
    together = members.T @ members
    sizes = together.diagonal()
    large = (sizes >= max(_LEAST_TEXTS, _LEAST_SHARE * len(held))) & (scores >= 0.3 * scores.max())
    if large.sum() < 2:
        return 1.0
    profiles = together[large] * np.sqrt(scores / np.maximum(sizes, 1))
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True)
    return float((profiles @ profiles.T).min())


def is_mixed(held: Bools, scores: Doubles) -> bool:
    """Whether two leading terms mark sizeable groups of members that share little else.

    `held` is members x the cluster's most salient terms, which have `scores`.
    """
    return _least_likeness(held, scores) < _MOST_ALIKE
