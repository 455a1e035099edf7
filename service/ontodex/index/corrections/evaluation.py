"""How well the automatic subjects agree with the accepted ones."""

from dataclasses import dataclass, replace

import numpy as np

from ontodex.index.rows import in_batches
from ontodex.index.snapshot import Snapshot
from ontodex.vectors.subjects import rank_subjects
from ontodex.vectors.verdicts import kept_bounds

_CORRECTED = "id IN (SELECT document FROM corrections WHERE collection = ?)"


@dataclass(frozen=True)
class SubjectScores:
    """Each is the mean over the documents that have an accepted subject, or None without any."""

    documents: int
    limit: int  # how many automatic subjects of each document were judged
    precision: float | None
    recall: float | None
    f1: float | None


def evaluate_subjects(snapshot: Snapshot, limit: int) -> SubjectScores:
    """The subjects are ranked as if no document had been corrected."""
    scores = [np.empty((0, 3))]
    for rows in in_batches(snapshot.rows(_CORRECTED, [snapshot.key])):
        analysis = snapshot.analyse(rows)
        if (verdicts := analysis.verdicts) is None:
            continue
        bounds, concept, _ = rank_subjects(
            replace(analysis, verdicts=None), snapshot.ontology.concepts, snapshot.statistics, limit
        )
        right = np.diff(kept_bounds(bounds, verdicts.of_pairs(bounds, concept) > 0))
        given, wanted = np.diff(bounds), np.diff(verdicts.accepted.indptr)
        parts = right / np.maximum(given, 1), right / np.maximum(wanted, 1)
        scores.append(
            np.column_stack([*parts, 2 * right / np.maximum(given + wanted, 1)])[wanted > 0]
        )
    table = np.concatenate(scores)
    precision, recall, f1 = table.mean(axis=0).round(4).tolist() if len(table) else [None] * 3
    return SubjectScores(len(table), limit, precision, recall, f1)
