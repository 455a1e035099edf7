"""What a new version of an ontology would do to the collections that use it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ontodex.compute import Bools, Longs
from ontodex.index.snapshot import Snapshot
from ontodex.ontology.changes import Changes, counterparts
from ontodex.pipeline.ontology import Ontology
from ontodex.vectors.analysis import Analysis


@dataclass(frozen=True)
class Affected:
    id: str
    title: str
    gained: list[str]  # the labels of the concepts with a new match
    lost: list[str]


@dataclass(frozen=True)
class Impact:
    collection: str
    document_count: int
    affected: int  # the documents whose matches change
    examples: list[Affected]
    reexpanded: int  # other documents, whose matches stay but have other ancestors
    stranded: int  # corrections whose concept it lacks, which would wait until that is back


@dataclass(frozen=True)
class Preview:
    name: str
    version: int | None  # the active version, which the files are compared with
    report: dict[str, Any]
    changes: Changes | None
    collections: list[Impact]


def impact_on(before: Snapshot, after: Snapshot, limit: int) -> Impact:
    """The two snapshots differ only in their ontology."""
    old, new = before.ontology, after.ontology
    heir = counterparts(old.concepts, new.concepts, aliases=False)
    # Concepts that the new version lacks get numbers after its own.
    number = np.where(heir >= 0, heir, len(new) + np.arange(len(old)))
    labels, moved = new.concepts.names + old.concepts.names, _has_other_ancestors(old, new, number)
    affected = reexpanded = 0
    examples: list[Affected] = []
    for rows in before.changed(0):
        was, now = before.analyse(rows), after.analyse(rows)
        keys = _match_keys(was, number, len(labels)), _match_keys(now, None, len(labels))
        sides = [np.setdiff1d(*pair, assume_unique=True) for pair in (keys[::-1], keys)]
        texts = [
            np.searchsorted(was.tokens.bounds, s // len(labels) >> 8, "right") - 1 for s in sides
        ]
        changed = np.union1d(*texts)
        affected += len(changed)
        touched = np.flatnonzero(was.concept_counts(verbs=True) @ moved.astype(np.float32))
        reexpanded += len(np.setdiff1d(touched, changed))
        for at in changed[: limit - len(examples)].tolist():
            gained, lost = (
                sorted({labels[concept] for concept in side[text == at] % len(labels)})
                for side, text in zip(sides, texts, strict=True)
            )
            examples.append(Affected(rows[at].id, rows[at].title, gained, lost))
    active = [
        {c.id for c in one.corrections.select(one.ontology) if c.active} for one in (before, after)
    ]
    stranded = len(active[0] - active[1])
    return Impact(before.name, before.document_count, affected, examples, reexpanded, stranded)


def _match_keys(analysis: Analysis, number: Longs | None, concepts: int) -> Longs:
    """Each match's span and concept, as one integer."""
    _, first, length, concept = analysis.matches
    span = first << 8 | length
    return np.asarray(span * concepts + (concept if number is None else number[concept]), np.int64)


def _has_other_ancestors(old: Ontology, new: Ontology, number: Longs) -> Bools:
    size, was = len(old) + len(new), old.reach.distances.tocoo()
    now = new.reach.distances.tocoo()
    pairs = number[was.row] * size + number[was.col], now.row.astype(np.int64) * size + now.col
    return np.isin(number, np.setxor1d(*pairs, assume_unique=True) // size)
