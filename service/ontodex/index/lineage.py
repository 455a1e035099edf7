"""Carries clusters' keys, and the names that people gave them, from one run to the next."""

from dataclasses import dataclass, field

import numpy as np
from pydantic import TypeAdapter

from ontodex.clustering.continuity import Descent, trace
from ontodex.index.memberships import shared_labels
from ontodex.index.snapshot import Snapshot
from ontodex.index.versions import Reading


@dataclass(frozen=True)
class Split:
    key: int
    into: list[int]


@dataclass(frozen=True)
class Merge:
    keys: list[int]
    into: int


@dataclass(frozen=True)
class Gone:
    key: int
    label: str


@dataclass(frozen=True)
class Lineage:
    """How a run's clusters descend from those of `previous`, all by key.

    The main part of a split or a merge may keep its key, and is then also listed in `kept`.
    """

    previous: int | None = None  # the clustering that was current
    kept: list[int] = field(default_factory=list)
    restored: list[int] = field(default_factory=list)  # named in a still earlier clustering
    new: list[int] = field(default_factory=list)
    split: list[Split] = field(default_factory=list)
    merged: list[Merge] = field(default_factory=list)
    gone: list[Gone] = field(default_factory=list)  # every key that has ended


LINEAGE = TypeAdapter(Lineage)


def inherit(snapshot: Snapshot, id: int, previous: int | None) -> None:
    """Give keys and names to the stored clusters of clustering `id`, and record their lineage."""
    database = snapshot.database
    before, descent = _clusters(snapshot, previous), _descent(snapshot, previous, id)
    heritage = {new: before[old] for new, old in descent.same.items()}
    kept = sorted(key for key, _ in heritage.values())
    # A named cluster may come back, as when a bad version or a swap is undone.
    earlier = database.execute(
        "SELECT max(id) AS latest FROM clusterings JOIN clusters ON clustering = id"
        " WHERE collection = ? AND clusters.name IS NOT NULL"
        " AND key NOT IN (SELECT key FROM clusters WHERE clustering IS ?)"
        " GROUP BY key ORDER BY latest DESC",
        [snapshot.key, previous],
    )
    used = {key for key, _ in before.values()}
    for (other,) in dict.fromkeys(earlier.fetchall()):
        named = _clusters(snapshot, other)
        for new, old in _descent(snapshot, other, id).same.items():
            key, name = named[old]
            if name and key not in used and new not in heritage:
                heritage[new] = key, name
                used.add(key)
    restored = sorted({key for key, _ in heritage.values()} - set(kept))

    fresh = [cluster for cluster in _clusters(snapshot, id) if cluster not in heritage]
    query = "UPDATE collections SET keys = keys + ? WHERE key = ? RETURNING keys"
    (last,) = database.execute(query, [len(fresh), snapshot.key]).fetchone()
    heritage |= {cluster: (last - len(fresh) + 1 + at, None) for at, cluster in enumerate(fresh)}
    database.executemany(
        "UPDATE clusters SET key = ?, name = ? WHERE clustering = ? AND cluster = ?",
        [(*pair, id, cluster) for cluster, pair in heritage.items()],
    )

    parts: dict[int, list[int]] = {}
    for new, old in descent.split_from.items():
        parts.setdefault(before[old][0], []).append(heritage[new][0])
    ended = sorted(before.keys() - descent.same.values())
    labels = snapshot.model(previous).model.summary.clusters if previous and ended else []
    lineage = Lineage(
        previous=previous,
        kept=kept,
        restored=restored,
        new=[heritage[cluster][0] for cluster in fresh],
        split=[Split(key, sorted(into)) for key, into in sorted(parts.items())],
        merged=[
            Merge(sorted(before[old][0] for old in olds), heritage[new][0])
            for new, olds in sorted(descent.merged_from.items())
        ],
        gone=[Gone(before[old][0], before[old][1] or labels[old].label) for old in ended],
    )
    query = "UPDATE clusterings SET lineage = ? WHERE id = ?"
    database.execute(query, [LINEAGE.dump_json(lineage).decode(), id])


def _clusters(snapshot: Snapshot, clustering: int | None) -> dict[int, tuple[int, str | None]]:
    query = "SELECT cluster, key, name FROM clusters WHERE clustering = ? ORDER BY cluster"
    return {at: (key, name) for at, key, name in snapshot.database.execute(query, [clustering])}


def _descent(snapshot: Snapshot, old: int | None, new: int) -> Descent:
    _, before, after = shared_labels(snapshot, old, new)
    query = "SELECT reading FROM clusterings WHERE id IN (?, ?)"
    readings = snapshot.database.execute(query, [old, new])
    views = {tuple(Reading.model_validate_json(one).names) for (one,) in readings}
    return trace(before.astype(np.int64), after.astype(np.int64), strict=len(views) > 1)
