"""A view: the segments that answer for one snapshot, and which of their documents it still has.

A document's number and revision together fix its postings. So SQLite can always say which entries
of a segment still hold, and no manifest or tombstone has to be stored.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from ontodex.compute import Bools, Ints, Longs, lazy
from ontodex.index.search.segments import Segment, hash_ids
from ontodex.index.snapshot import Snapshot

FULL = 1 << 20  # a segment of this size is merged no further, which bounds the cost of a merge
_FAN_IN = 4


class Versions(NamedTuple):
    numbers: Longs  # ascending
    revisions: Longs


@dataclass(frozen=True)
class Part:
    segment: Segment
    live: Bools
    path: Path | None
    # By clustering. A document that changes cluster gets a new revision, so these stay true.
    known_clusters: dict[int | None, Ints] = field(default_factory=dict)

    @lazy
    def count(self) -> int:
        return int(np.count_nonzero(self.live))

    @lazy
    def lengths(self) -> Longs:
        return np.diff(self.segment.bounds)

    @lazy
    def words(self) -> int:
        return int(self.lengths[self.live].sum())

    @property
    def size(self) -> int:
        return self.words + self.count

    @property
    def is_wasteful(self) -> bool:
        return 2 * self.size <= len(self.segment.stream) + len(self.live)

    def keeping(self, live: Bools) -> "Part":
        return replace(self, live=live, known_clusters=dict(self.known_clusters))

    def clusters(self, snapshot: Snapshot) -> Ints:
        """Each live document's cluster in the current clustering, or -1."""
        if (clusters := self.known_clusters.get(snapshot.current)) is None:
            clusters = np.full(len(self.live), -1, np.int32)
            if snapshot.current is not None:
                source = (
                    "json_each(?) CROSS JOIN memberships ON document = value AND clustering = ?"
                )
                given = _listed(self.segment.numbers), snapshot.current
                places, found = _pairs(snapshot, "key", "cluster", source, given)
                clusters[places] = found
            self.known_clusters.clear()
            self.known_clusters[snapshot.current] = clusters
        return clusters


class Identity(NamedTuple):
    """Digests of all that decides the postings, besides the documents."""

    words: str
    concepts: str


@dataclass(frozen=True)
class View:
    identity: Identity
    revision: int
    parts: tuple[Part, ...]

    @property
    def numbers(self) -> Longs:
        """Those of its documents, ascending."""
        live = [part.segment.numbers[part.live] for part in self.parts]
        return np.sort(np.concatenate([np.empty(0, np.int64), *live]))


def _versions_since(snapshot: Snapshot, revision: int) -> Versions:
    source = "documents WHERE collection = ? AND revision > ?"
    return _versions(snapshot, source, [snapshot.key, revision])


def reconcile(snapshot: Snapshot, parts: Sequence[Part]) -> tuple[list[Part], Versions]:
    """Check segments of any age against every document. Also gives those that none of them has."""
    versions = _versions_since(snapshot, -1)
    missing, checked = np.ones(len(versions.numbers), np.bool_), []
    for part in sorted(parts, key=lambda part: -part.size):
        live, places = _still_true(part.segment.numbers, part.segment.revisions, versions)
        live[live] = missing[places]  # A crash during a merge leaves a document in two files.
        missing[places] = False
        checked.append(Part(part.segment, live, part.path))
    return checked, Versions(versions.numbers[missing], versions.revisions[missing])


def advance(snapshot: Snapshot, view: View) -> tuple[list[Part], Versions]:
    """As `reconcile`, for an earlier view, at the cost of what has changed since."""
    parts, changed = list(view.parts), _versions_since(snapshot, view.revision)

    def adds_up() -> bool:
        return sum(part.count for part in parts) + len(changed.numbers) == snapshot.document_count

    if not adds_up():
        query = "SELECT id FROM documents WHERE collection = ? AND revision > ?"
        written = snapshot.database.execute(query, [snapshot.key, view.revision])
        touched = hash_ids([id for (id,) in written] + snapshot.deleted(view.revision))
        parts = [_without_stale(snapshot, part, touched) for part in parts]
    # A new generation empties the log of deletions.
    return (parts, changed) if adds_up() else reconcile(snapshot, parts)


def plan_merge(parts: list[Part], waiting: Versions) -> tuple[list[Part], Versions]:
    """The parts to keep, and the documents to index: those waiting, and the other parts'.

    A small part is merged once the smaller ones add up to a few times its size, so each document
    is indexed a logarithmic number of times.
    """
    ordered = sorted(parts, key=lambda part: part.size)
    smaller = merged = 0
    for at, part in enumerate(ordered):
        if part.size < FULL and smaller >= (_FAN_IN - 1) * part.size:
            merged = at + 1
        smaller += part.size
    gone = ordered[:merged] + [part for part in ordered[merged:] if part.is_wasteful]
    numbers = np.concatenate([waiting.numbers, *(p.segment.numbers[p.live] for p in gone)])
    revisions = np.concatenate([waiting.revisions, *(p.segment.revisions[p.live] for p in gone)])
    return [part for part in ordered[merged:] if not part.is_wasteful], _sorted(numbers, revisions)


def _without_stale(snapshot: Snapshot, part: Part, touched: NDArray[np.uint32]) -> Part:
    segment = part.segment
    suspects = np.flatnonzero(np.isin(segment.id_hashes, touched) & part.live)
    if not len(suspects):
        return part
    numbers, live = segment.numbers[suspects], part.live.copy()
    source = "json_each(?) CROSS JOIN documents ON number = value"
    versions = _versions(snapshot, source, [_listed(numbers)])
    live[suspects] = _still_true(numbers, segment.revisions[suspects], versions)[0]
    return part.keeping(live)


def _still_true(numbers: Longs, revisions: Longs, versions: Versions) -> tuple[Bools, Longs]:
    """Which pairs are among `versions`, and where those are."""
    places = np.searchsorted(versions.numbers, numbers)
    same = places < len(versions.numbers)
    known = places[same]
    same[same] = (versions.numbers[known] == numbers[same]) & (
        versions.revisions[known] == revisions[same]
    )
    return same, places[same]


def _versions(snapshot: Snapshot, source: str, parameters: Sequence[object]) -> Versions:
    return _sorted(*_pairs(snapshot, "number", "revision", source, parameters))


def _sorted(numbers: Longs, revisions: Longs) -> Versions:
    order = np.argsort(numbers, kind="stable")
    return Versions(numbers[order], revisions[order])


def _pairs(
    snapshot: Snapshot, first: str, second: str, source: str, parameters: Sequence[object]
) -> tuple[Longs, Longs]:
    """Two columns of integers, as text: that is several times faster than a tuple for each row."""
    query = f"SELECT group_concat({first}), group_concat({second}) FROM {source}"
    texts = snapshot.database.execute(query, parameters).fetchone()
    one, other = (np.fromstring(text or "", np.int64, sep=",") for text in texts)
    return one, other


def _listed(numbers: Longs) -> str:
    return orjson.dumps(numbers.tolist()).decode()
