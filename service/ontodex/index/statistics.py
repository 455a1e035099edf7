"""The stored snapshot of how common each concept is, which subject scores use.

It is renewed only on a re-index or when the collection has doubled, so that one post changes one
document.
"""

from dataclasses import replace
from typing import NamedTuple
from uuid import uuid4

import numpy as np
import orjson

from ontodex.index.snapshot import Snapshot, in_batches
from ontodex.vectors.subjects import gather_statistics

SAMPLE = 4_000


class Counted(NamedTuple):
    documents: int
    texts: int
    frequencies: bytes


def count_concepts(snapshot: Snapshot) -> Counted:
    """Counts over a seeded sample, so that the cost does not grow with the collection."""
    query = "SELECT number FROM documents WHERE collection = ? ORDER BY id"
    numbers = [number for (number,) in snapshot.database.execute(query, [snapshot.key])]
    sample = np.random.default_rng(0).permutation(numbers)[:SAMPLE].tolist()
    rows = next(in_batches(snapshot.rows_of("number", sample)), [])
    texts, frequencies = gather_statistics(replace(snapshot.analyse(rows), verdicts=None))
    seen, iris = np.flatnonzero(frequencies), snapshot.ontology.concepts.iris
    by_iri = {iris[at]: n for at, n in zip(seen.tolist(), frequencies[seen].tolist(), strict=True)}
    return Counted(len(numbers), texts, orjson.dumps(by_iri))


def begin_generation(snapshot: Snapshot, counted: Counted) -> Snapshot:
    """Store the statistics, and tell all derived data to start again."""
    database, key = snapshot.database, snapshot.key
    database.execute("REPLACE INTO statistics VALUES (?, ?, ?)", [key, *counted[1:]])
    database.execute("DELETE FROM deletions WHERE collection = ?", [key])
    database.execute(
        "UPDATE collections SET generation = ?, counted = ? WHERE key = ?",
        [uuid4().hex, counted.documents, key],
    )
    return snapshot.refreshed()
