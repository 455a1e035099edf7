"""Ranks the concepts that each text is about."""

from typing import NamedTuple

import numpy as np

from ontodex.compute import Floats, Ints, Longs
from ontodex.ontology.concepts import Concepts
from ontodex.vectors.analysis import Analysis


class Statistics(NamedTuple):
    """What a set of texts says about how telling each concept is."""

    texts: int
    frequencies: Longs  # per concept, the texts that match it


class Ranking(NamedTuple):
    """Text `i` has the subjects `bounds[i]:bounds[i + 1]`, best first. Scores are in (0, 1]."""

    bounds: Longs
    concept: Ints
    score: Floats


def gather_statistics(analysis: Analysis) -> Statistics:
    counts = analysis.concept_counts(verbs=True)
    return Statistics(len(analysis), np.bincount(counts.indices, minlength=counts.shape[1]))


def rank_subjects(
    analysis: Analysis, concepts: Concepts, statistics: Statistics, limit: int
) -> Ranking:
    """A text's subjects depend on no other text, except through `statistics`."""
    counts = analysis.concept_counts(title_weight=3.0)
    idf = np.log((2 + statistics.texts) / (1 + statistics.frequencies[counts.indices]))
    weight = np.log1p(counts.data) * (1 + idf)
    text = np.repeat(np.arange(len(analysis)), np.diff(counts.indptr))
    order = np.lexsort((counts.indices, -weight, text))
    order = order[np.arange(len(order)) - counts.indptr[text] < limit]
    bounds = np.searchsorted(text[order], np.arange(len(analysis) + 1))
    score = weight[order] / (4 + weight[order])
    return Ranking(bounds, counts.indices[order].astype(np.int32), score.astype(np.float32))
