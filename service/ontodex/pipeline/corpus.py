"""Texts as one clustering sees them."""

from dataclasses import dataclass

import numpy as np

from ontodex.compute import Longs, lazy
from ontodex.pipeline.ontology import Ontology
from ontodex.pipeline.texts import content_order
from ontodex.settings import ClusterSettings
from ontodex.vectors.analysis import Analysis
from ontodex.vectors.weighting import Space, Weighted, fit_vectors, place_vectors


@dataclass(frozen=True)
class Corpus:
    """Rows are in content order, so nothing depends on the order that the texts came in."""

    ontology: Ontology
    settings: ClusterSettings
    texts: list[str]  # by row
    order: Longs  # each row's place in the input
    analysis: Analysis
    weighted: Weighted

    def __len__(self) -> int:
        return len(self.texts)

    @lazy
    def usable(self) -> Longs:
        """The rows that have a term."""
        return np.flatnonzero(np.diff(self.weighted.vectors.indptr))

    @lazy
    def rows(self) -> Longs:
        """Each input text's row."""
        return np.argsort(self.order)


def read_corpus(
    texts: list[str], ontology: Ontology, settings: ClusterSettings, space: Space | None = None
) -> Corpus:
    """Learn a space from `texts`, or place them in the one given."""
    order = content_order(texts)
    ordered = [texts[at] for at in order.tolist()]
    analysis = ontology.analyser(settings)(ordered)
    if space is None:
        weighted = fit_vectors(
            analysis, ontology.reach, settings, lexical=ontology.concepts.lexical
        )
    else:
        weighted = place_vectors(analysis, ontology.reach, settings, space)
    return Corpus(ontology, settings, ordered, order, analysis, weighted)
