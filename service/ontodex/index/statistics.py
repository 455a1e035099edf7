"""The snapshot of how common each concept is, which subject scores use.

It is renewed only on a re-index or when the collection has doubled, so that one post changes one
document. A renewal only marks which documents count. They are counted when a score is first needed,
and the counts are stored before any of those documents changes.
"""

from typing import TYPE_CHECKING
from uuid import uuid4

import numpy as np
import orjson

from ontodex.index.rows import first_batch
from ontodex.vectors.subjects import Statistics, gather_statistics

if TYPE_CHECKING:
    from ontodex.index.snapshot import Snapshot

SAMPLE = 4_000


def begin_generation(snapshot: "Snapshot") -> "Snapshot":
    """Renew the statistics, and tell all derived data to start again."""
    database, key = snapshot.database, snapshot.key
    database.execute(
        "REPLACE INTO statistics SELECT ?, coalesce(max(number), 0), NULL, NULL FROM documents",
        [key],
    )
    database.execute("DELETE FROM deletions WHERE collection = ?", [key])
    database.execute(
        "UPDATE collections SET generation = ?, counted = documents WHERE key = ?",
        [uuid4().hex, key],
    )
    return snapshot.refreshed()


def load_statistics(snapshot: "Snapshot") -> Statistics:
    last, texts, packed = snapshot.database.execute(
        "SELECT last, texts, frequencies FROM statistics WHERE collection = ?", [snapshot.key]
    ).fetchone()
    if packed is None:
        return _count(snapshot, last)
    numbers, frequencies = snapshot.ontology.numbers, np.zeros(len(snapshot.ontology), np.int64)
    for iri, frequency in orjson.loads(packed).items():
        if iri in numbers:
            frequencies[numbers[iri]] = frequency
    return Statistics(texts, frequencies)


def store_statistics(snapshot: "Snapshot") -> None:
    """Call before a document is deleted or gets another text."""
    waiting = "SELECT 1 FROM statistics WHERE collection = ? AND frequencies IS NULL"
    if snapshot.database.execute(waiting, [snapshot.key]).fetchone():
        (texts, frequencies), iris = snapshot.statistics, snapshot.ontology.concepts.iris
        by_iri = {iris[at]: int(frequencies[at]) for at in np.flatnonzero(frequencies).tolist()}
        query = "UPDATE statistics SET texts = ?, frequencies = ? WHERE collection = ?"
        snapshot.database.execute(query, [texts, orjson.dumps(by_iri), snapshot.key])


def _count(snapshot: "Snapshot", last: int) -> Statistics:
    """Over a seeded sample, so that the cost hardly grows with the collection."""
    query = "SELECT number FROM documents WHERE collection = ? AND +number <= ? ORDER BY id"
    numbers = [number for (number,) in snapshot.database.execute(query, [snapshot.key, last])]
    rows = first_batch(snapshot.drawn(np.array(numbers), SAMPLE))
    return gather_statistics(snapshot.ontology.analyser()([row.full_text for row in rows]))
