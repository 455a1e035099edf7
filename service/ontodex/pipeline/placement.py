"""Giving every document, a batch at a time, to the clusters that were found in a sample."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ontodex.clustering.centroids import Memberships
from ontodex.compute import Bits, Ints
from ontodex.pipeline.model import Model
from ontodex.pipeline.results import Clustering
from ontodex.pipeline.texts import content_keys
from ontodex.vectors.verdicts import Verdicts


@dataclass(frozen=True)
class Placer:
    """A text of the sample stays in the cluster that the run gave it."""

    model: Model
    keys: Bits = field(default_factory=lambda: np.empty(0, np.uint64))  # of the sample, rising
    labels: Ints = field(default_factory=lambda: np.empty(0, np.int32))

    @classmethod
    def of(cls, fitted: Clustering) -> Self:
        model = replace(fitted.model)  # without what it has worked out, which workers do not need
        return cls(model, content_keys(fitted.corpus.texts), fitted.row_labels)

    def place(
        self, texts: list[str], verdicts: Verdicts | None = None, among: Ints | None = None
    ) -> Memberships:
        """`among` has the only clusters that the texts may join."""
        model, keys = self.model, content_keys(texts)
        analysis = model.ontology.analyser(model.settings)(texts, verdicts=verdicts)
        first, stop = self.keys.searchsorted(keys), self.keys.searchsorted(keys, "right")
        known = np.full(len(texts), -1, np.int32)
        known[first < stop] = self.labels[first[first < stop]]
        if among is not None:
            nearest = np.zeros(len(texts), np.int32)
            if len(among) > 1:
                narrowed = replace(model, centroids=model.centroids[among])
                nearest = narrowed.place(analysis).clusters[:, 0].clip(min=0)
            known = np.where(np.isin(known, among), known, among[nearest])
        return model.place(analysis, known)


class Tally:
    """Each cluster's members and their cosines, added up over batches."""

    def __init__(self, k: int) -> None:
        self.documents, self._sizes, self._cosines = 0, np.zeros(k, np.int64), np.zeros(k)

    def add(self, found: Memberships) -> None:
        labels, k = found.clusters[:, 0], len(self._sizes)
        self.documents += len(labels)
        self._sizes += np.bincount(labels[labels >= 0], minlength=k)
        self._cosines += np.bincount(labels[labels >= 0], found.cosines[labels >= 0, 0], k)

    def counted(self, model: Model, sampled: int | None = None) -> Model:
        """`model` with these sizes and cohesions. It was fitted on `sampled` texts, if not all."""
        summary, sizes, placed = model.summary, self._sizes.tolist(), int(self._sizes.sum())
        cohesions = (self._cosines / self._sizes.clip(min=1)).round(4).tolist()
        clusters = [
            replace(one, size=size, cohesion=cohesion)
            for one, size, cohesion in zip(summary.clusters, sizes, cohesions, strict=True)
        ]
        quality = {"cohesion": round(float(self._cosines.sum()) / placed, 4)} if placed else {}
        notes = summary.notes
        if sampled is not None:
            note = (
                f"The clusters were found and described in a sample of {sampled:,} of the "
                f"{self.documents:,} documents. Then {placed:,} were placed in them."
            )
            notes = [note, *(f"In the sample: {other}" for other in notes)]
        summary = replace(summary, clusters=clusters, quality=quality, notes=notes)
        return replace(model, summary=summary)
