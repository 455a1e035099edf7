"""Texts as one clustering sees them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from ontodex.clustering.blas import serial_blas
from ontodex.compute import Floats, Longs, lazy
from ontodex.errors import InvalidInput
from ontodex.pipeline.ontology import Ontology
from ontodex.pipeline.texts import content_order
from ontodex.settings import ClusterSettings
from ontodex.vectors.analysis import Analysis
from ontodex.vectors.reduction import unit_rows
from ontodex.vectors.topicality import topical_vectors
from ontodex.vectors.verdicts import Verdicts
from ontodex.vectors.weighting import LEADING, Space, Weighted, fit_vectors, place_vectors


@dataclass(frozen=True)
class Corpus:
    """Rows are in content order, so nothing depends on the order that the texts came in."""

    ontology: Ontology
    settings: ClusterSettings
    texts: list[str]  # by row
    order: Longs  # each row's place in the input
    analysis: Analysis
    weighted: Weighted
    embeddings: Floats | None = None  # the caller's own, centred, with unit rows

    def __len__(self) -> int:
        return len(self.texts)

    @lazy
    def usable(self) -> Longs:
        """The rows that have a term."""
        return np.flatnonzero(np.diff(self.weighted.vectors.indptr))

    @lazy
    def features(self) -> csr_array:
        """The vectors to cluster on. Descriptions and new texts use `weighted.vectors`."""
        settings = self.settings
        if not settings.topical or self.weighted.space.focus >= LEADING:
            return self.weighted.vectors
        learn_focus = settings.focus is None and self.ontology.concepts.lexical
        with serial_blas():
            return topical_vectors(self.weighted, learn_focus=learn_focus, seed=settings.seed)

    @lazy
    def rows(self) -> Longs:
        """Each input text's row."""
        return np.argsort(self.order)


def read_corpus(
    texts: list[str],
    ontology: Ontology,
    settings: ClusterSettings,
    space: Space | None = None,
    *,
    vectors: ArrayLike | None = None,
    verdicts: Verdicts | None = None,
) -> Corpus:
    """Learn a space from `texts`, or place them in the one given."""
    order = content_order(texts)
    embeddings = None if vectors is None else _embeddings(vectors, order)
    ordered = [texts[at] for at in order.tolist()]
    analysis = ontology.analyser(settings)(ordered, verdicts=verdicts and verdicts.reordered(order))
    if space is None:
        weighted = fit_vectors(
            analysis, ontology.reach, settings, lexical=ontology.concepts.lexical
        )
    else:
        weighted = place_vectors(analysis, ontology.reach, settings, space)
    return Corpus(ontology, settings, ordered, order, analysis, weighted, embeddings)


def _embeddings(vectors: ArrayLike, order: Longs) -> Floats:
    try:
        rows = np.asarray(vectors, np.float64)
    except (TypeError, ValueError):
        raise InvalidInput(
            "`vectors` must be a dense array of numbers, with a row of one length for each text."
        ) from None
    if rows.ndim != 2 or len(rows) != len(order) or not rows.shape[1]:
        raise InvalidInput(
            f"`vectors` has the shape {rows.shape}, but needs a row for each of the "
            f"{len(order):,} texts."
        )
    bad = np.flatnonzero(~np.isfinite(rows).all(axis=1))
    if len(bad):
        raise InvalidInput(
            f"Row {bad[0]} of `vectors` holds NaN or infinity. Embed that text again."
        )
    rows = rows[order] / (np.abs(rows).max() or 1)
    # Many models put all texts in a narrow cone, where cosines differ too little to count.
    return unit_rows((rows - rows.mean(axis=0)).astype(np.float32))
