"""Writing, reading and deleting a collection's documents."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import orjson

from ontodex.index.corrections.arrivals import accept_stated
from ontodex.index.corrections.table import Correction
from ontodex.index.jobs import forget_title
from ontodex.index.memberships import Assignment, assignments_of, place_arrivals
from ontodex.index.redaction import redact
from ontodex.index.requests import CollectionSettings
from ontodex.index.rows import Row, in_batches
from ontodex.index.snapshot import Snapshot, State
from ontodex.index.statistics import begin_generation, store_statistics
from ontodex.index.swaps import create_collection
from ontodex.index.versions import revised
from ontodex.pipeline.annotation import SUBJECTS, Annotation, explain
from ontodex.pipeline.ontology import UNSPACED_SCRIPT
from ontodex.pipeline.subjects import ScoredSubject, score_subjects
from ontodex_loaders.documents.document import Batch, Document, Skipped


@dataclass(frozen=True, slots=True)
class Posted:
    id: str
    subjects: list[ScoredSubject]
    cluster: int | None  # in the current clustering


@dataclass(frozen=True)
class AddedCounts:
    ontology: str | list[str] | None
    created: int
    replaced: int
    new_collection: bool
    skipped: list[Skipped]
    notes: list[str]


@dataclass(frozen=True)
class Added(AddedCounts):
    documents: list[Posted] | None  # None if a minimal reply was asked for

    def counts(self) -> AddedCounts:
        return AddedCounts(*(getattr(self, field.name) for field in fields(AddedCounts)))


@dataclass(frozen=True)
class Listed:
    id: str
    title: str
    metadata: dict[str, Any]


@dataclass(frozen=True)
class DocumentInfo(Annotation):
    id: str
    title: str
    text: str
    metadata: dict[str, Any]
    cluster: int | None
    lattice_node: int | None
    membership: Assignment | None
    corrections: list[Correction]


def post(state: State, collection: str, batch: Batch, *, minimal: bool) -> tuple[Added, int]:
    """Store a batch, in a new collection if need be. Also gives the collection's size then."""
    with state.store.writing() as database:
        if is_new := state.find(database, collection) is None:
            reading = revised(database, None, CollectionSettings())
            create_collection(state, database, collection, reading)
        snapshot, replaced = _write(state.revise(database, collection), batch.documents)
        ids = [one.id for one in batch.documents]
        posted, notes = (None, []) if minimal else _report(snapshot, ids)
    counts = len(ids) - replaced, replaced
    added = Added(snapshot.reading.ontology, *counts, is_new, batch.skipped, notes, posted)
    return added, snapshot.document_count


def _write(snapshot: Snapshot, documents: Sequence[Document]) -> tuple[Snapshot, int]:
    """Upsert by id. Returns the collection afterwards, and how many documents were replaced."""
    database, key, revision = snapshot.database, snapshot.key, snapshot.revision
    known = {row.id: row for row in snapshot.rows_of("id", [one.id for one in documents])}
    fresh, kept, dropped = [], [], []
    for one in documents:
        old, metadata = known.get(one.id), orjson.dumps(one.metadata)
        if old and (old.title, old.text) == (one.title, one.text):
            kept.append((revision, metadata, old.number))  # so it stays in its clusters
            continue
        fresh.append((key, one.id, revision, metadata, one.title, one.text))
        if old:
            dropped.append((old.number,))
    if dropped:
        store_statistics(snapshot)
    database.executemany("UPDATE documents SET revision = ?, metadata = ? WHERE number = ?", kept)
    database.executemany("DELETE FROM documents WHERE number = ?", dropped)
    database.executemany("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?)", fresh)
    accept_stated(snapshot, documents, {id: row.metadata for id, row in known.items()})
    count = snapshot.document_count + len(documents) - len(known)
    database.execute("UPDATE collections SET documents = ? WHERE key = ?", [count, key])
    if count and count >= 2 * snapshot.counted:
        snapshot = begin_generation(snapshot)
    if snapshot.current is not None:
        place_arrivals(snapshot, snapshot.current, since=revision - 1)
    return snapshot, len(known)


def _report(snapshot: Snapshot, ids: list[str]) -> tuple[list[Posted], list[str]]:
    """The subjects and cluster of each document, and notes on any that could not be read."""
    store_statistics(snapshot)  # They are needed now, and a restart need not count again.
    posted, unread = [], []
    for rows in in_batches(snapshot.rows_of("id", ids)):
        clusters, analysis = current_clusters(snapshot, rows), snapshot.analyse(rows)
        ranked = score_subjects(snapshot.ontology, analysis, snapshot.statistics, SUBJECTS)
        posted += [
            Posted(row.id, subjects, clusters.get(row.number))
            for row, subjects in zip(rows, ranked, strict=True)
        ]
        unread += [row.id for row, flag in zip(rows, analysis.tokens.unspaced, strict=True) if flag]
    named = ", ".join(map(repr, unread[:10])) + ", ..." * (len(unread) > 10)
    return posted, [f"Stored, but {UNSPACED_SCRIPT} Documents: {named}"] if unread else []


def current_clusters(snapshot: Snapshot, rows: Sequence[Row]) -> dict[int, int]:
    """The current clustering's cluster for each document number that has one."""
    numbers = orjson.dumps([row.number for row in rows]).decode()
    query = (
        "SELECT document, cluster FROM json_each(?) CROSS JOIN memberships"
        " ON document = value AND clustering = ? WHERE cluster >= 0"
    )
    return dict(snapshot.database.execute(query, [numbers, snapshot.current]))


def read_document(snapshot: Snapshot, id: str) -> DocumentInfo:
    row, current = snapshot.row(id), snapshot.current
    analysis = snapshot.analyse([row], spans=True)
    found = explain(snapshot.ontology, analysis, row.title, row.text, snapshot.statistics)
    membership = node = None
    if current is not None:
        [membership] = assignments_of(snapshot, current, "document = ?", [row.number])
        if membership.cluster is not None:
            node = snapshot.model(current).model.lattice.node_of(membership.cluster)
    return DocumentInfo(
        **vars(found),
        id=row.id,
        title=row.title,
        text=row.text,
        metadata=row.metadata,
        cluster=membership.cluster if membership else None,
        lattice_node=node,
        membership=membership,
        corrections=snapshot.corrections.of_documents(snapshot.ontology, [row.id]),
    )


def delete_document(snapshot: Snapshot, id: str) -> None:
    database, key = snapshot.database, snapshot.key
    row = snapshot.row(id)
    store_statistics(snapshot)
    placed = database.execute(
        "SELECT clustering, cluster FROM memberships"
        " WHERE document = ? AND NOT arrived AND cluster >= 0",
        [row.number],
    ).fetchall()
    database.execute("DELETE FROM documents WHERE number = ?", [row.number])
    redact(snapshot, row, placed)
    snapshot.corrections.delete("document = ?", [id])
    if row.title:
        forget_title(database, row.title)
    database.execute("INSERT INTO deletions VALUES (?, ?, ?)", [key, snapshot.revision, id])
    database.execute("UPDATE collections SET documents = documents - 1 WHERE key = ?", [key])
