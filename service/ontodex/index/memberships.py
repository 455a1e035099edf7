"""Which cluster each document is in, whether it was there for the run or arrived later."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontodex.clustering.centroids import Memberships
from ontodex.compute import Ints, Longs, chunks
from ontodex.index.rows import Row, in_batches
from ontodex.index.snapshot import Snapshot

_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True, slots=True)
class RunnerUp:
    cluster: int
    strength: float


@dataclass(frozen=True, slots=True)
class Assignment:
    id: str
    title: str
    cluster: int | None  # None where nothing places it
    strength: float  # its cosine to the cluster's centroid
    runners_up: list[RunnerUp]
    arrived: bool  # it was placed after the run


def store_memberships(
    snapshot: Snapshot, clustering: int, numbers: list[int], found: Memberships, *, arrived: bool
) -> None:
    """Documents that have gone since they were read are passed over."""
    for part in chunks(len(numbers), _ROWS_AT_ONCE):
        clusters, cosines = found.clusters[part], found.cosines[part].astype(float).round(4)
        snapshot.database.executemany(
            f"INSERT INTO memberships SELECT {clustering:d}, number, {arrived:d},"
            " ?2, ?3, ?4, ?5, ?6, ?7 FROM documents WHERE number = ?1",
            zip(numbers[part], *clusters.T.tolist(), *cosines.T.tolist(), strict=True),
        )


def labels_of(
    snapshot: Snapshot, clustering: int | None, *, arrivals: bool = True
) -> tuple[Longs, Ints]:
    """The members' numbers, rising, and each one's cluster."""
    rows = snapshot.database.execute(
        "SELECT document, cluster FROM memberships WHERE clustering = ? AND arrived <= ?"
        " ORDER BY document",
        [clustering, arrivals],
    )
    pairs = np.fromiter(rows, [("number", np.int64), ("cluster", np.int32)])
    return pairs["number"].copy(), pairs["cluster"].copy()


def shared_labels(
    snapshot: Snapshot, one: int | None, other: int, *, arrivals: bool = True
) -> tuple[Longs, Ints, Ints]:
    """The numbers of the documents that two clusterings share, and their clusters in each."""
    first, ours = labels_of(snapshot, one, arrivals=arrivals)
    second, theirs = labels_of(snapshot, other, arrivals=arrivals)
    numbers, here, there = np.intersect1d(first, second, assume_unique=True, return_indices=True)
    return numbers, ours[here], theirs[there]


def nearest_clusters(snapshot: Snapshot, clustering: int, rows: Sequence[Row]) -> Memberships:
    model = snapshot.model(clustering).model
    verdicts = snapshot.corrections.verdicts(model.ontology, [row.id for row in rows])
    analyser = model.ontology.analyser(model.settings)
    return model.place(analyser([row.full_text for row in rows], verdicts=verdicts))


def place_arrivals(snapshot: Snapshot, clustering: int, *, since: int) -> None:
    """Give each new document written after revision `since` to its nearest centroid."""
    where = (
        "revision > ? AND NOT EXISTS"
        " (SELECT 1 FROM memberships WHERE clustering = ? AND document = number)"
    )
    waiting = snapshot.database.execute(
        f"SELECT number FROM documents WHERE collection = ? AND {where}",
        [snapshot.key, since, clustering],
    ).fetchall()
    # The change log must show them, although their text is as it was.
    snapshot.database.executemany(
        "UPDATE documents SET revision = ?1 WHERE number = ?2 AND revision < ?1",
        [(snapshot.revision, number) for (number,) in waiting],
    )
    for rows in in_batches(snapshot.rows_of("number", [number for (number,) in waiting])):
        found = nearest_clusters(snapshot, clustering, rows)
        store_memberships(snapshot, clustering, [row.number for row in rows], found, arrived=True)


def assignments_of(
    snapshot: Snapshot, clustering: int, where: str, parameters: Sequence[object]
) -> list[Assignment]:
    """`where` is an SQL condition, which may end with an order and a limit."""
    rows = snapshot.database.execute(
        "SELECT id, title, cluster, strength, arrived, second, second_strength, third,"
        " third_strength FROM memberships CROSS JOIN documents ON number = document"
        f" WHERE clustering = ? AND {where}",
        [clustering, *parameters],
    )
    return [
        Assignment(
            id,
            title,
            cluster if cluster >= 0 else None,
            strength,
            [RunnerUp(*pair) for pair in (others[:2], others[2:]) if pair[0] >= 0],
            bool(arrived),
        )
        for id, title, cluster, strength, arrived, *others in rows
    ]
