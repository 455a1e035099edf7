"""Making and undoing corrections."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

import orjson

from ontodex.compute import Progress
from ontodex.errors import Conflict, InvalidInput, NotFound
from ontodex.index.corrections.requests import CorrectionRequest
from ontodex.index.corrections.table import Correction
from ontodex.index.memberships import nearest_clusters, place_arrivals
from ontodex.index.snapshot import Snapshot, State
from ontodex.index.swaps import Overtaken, land_swap, prepare_swap
from ontodex.ontology.edits import LabelEdit, rows_with
from ontodex.pipeline.ontology import Ontology

_Value = TypeVar("_Value")


def correct(
    state: State, collection: str, wanted: Sequence[CorrectionRequest], progress: Progress
) -> list[Correction]:
    def edits(snapshot: Snapshot) -> tuple[LabelEdit, ...]:
        made = list(snapshot.reading.edits)
        for one in wanted:
            if one.label is not None:
                made += [edit] if (edit := _edit(snapshot, one)) not in made else []
        return tuple(made)

    def write(snapshot: Snapshot) -> list[Correction]:
        with _changing(snapshot, [one.document for one in wanted if one.document is not None]):
            ids = [_insert(snapshot, one) for one in wanted]
        where = "id IN (SELECT value FROM json_each(?)) ORDER BY id"
        return snapshot.corrections.select(snapshot.ontology, where, [orjson.dumps(ids).decode()])

    return _change(state, collection, edits, write, progress)


def undo(state: State, collection: str, id: int, progress: Progress) -> None:
    def found(snapshot: Snapshot) -> Correction:
        listed = snapshot.corrections.select(snapshot.ontology, "id = ?", [min(id, 2**62)])
        if not listed:
            raise NotFound(f"No correction {id} in the collection {collection!r}.")
        if listed[0].origin == "document":
            raise Conflict(
                "That subject came with its document. Reject it, or post the document without it."
            )
        return listed[0]

    def edits(snapshot: Snapshot) -> tuple[LabelEdit, ...]:
        is_label = found(snapshot).document is None
        return snapshot.corrections.label_edits(id) if is_label else snapshot.reading.edits

    def write(snapshot: Snapshot) -> None:
        document = found(snapshot).document
        with _changing(snapshot, [] if document is None else [document]):
            snapshot.corrections.delete("id = ?", [id])

    _change(state, collection, edits, write, progress)


def _change(
    state: State,
    collection: str,
    edits: Callable[[Snapshot], tuple[LabelEdit, ...]],
    write: Callable[[Snapshot], _Value],
    progress: Progress,
) -> _Value:
    """A change to labels re-indexes aside, and lands in the same transaction as `write`."""
    while True:
        with suppress(Overtaken):
            with state.reading(collection) as before:
                reading, swap = before.reading.model_copy(update={"edits": edits(before)}), None
                if reading != before.reading:
                    after = before.seen_through(reading, state.load(before.database, reading))
                    swap = prepare_swap(before, after, progress)
            progress("storing the result", 0.95)
            with state.writing(collection) as snapshot:
                if snapshot.reading != before.reading:
                    raise Overtaken
                value = write(snapshot)
                if swap:
                    land_swap(state, snapshot.database, swap)
                return value


@contextmanager
def _changing(snapshot: Snapshot, ids: list[str]) -> Iterator[None]:
    """Put the documents in the change log, and move those that now have another nearest cluster."""
    rows, current = [snapshot.row(id) for id in dict.fromkeys(ids)], snapshot.current
    if not rows or current is None:
        yield
    else:
        before = nearest_clusters(snapshot, current, rows).clusters[:, 0]
        yield
        after = nearest_clusters(snapshot, current, rows).clusters[:, 0]
        snapshot.database.executemany(
            "DELETE FROM memberships WHERE clustering = ? AND document = ? AND cluster != ?",
            [
                (current, row.number, int(new))
                for row, old, new in zip(rows, before, after, strict=True)
                if old != new
            ],
        )
    query = "UPDATE documents SET revision = ? WHERE number = ?"
    snapshot.database.executemany(query, [(snapshot.revision, row.number) for row in rows])
    if current is not None:
        place_arrivals(snapshot, current, since=snapshot.revision - 1)


def _insert(snapshot: Snapshot, one: CorrectionRequest) -> int:
    """It takes the place of a person's earlier word on the same thing."""
    table, ontology = snapshot.corrections, snapshot.ontology
    concept = _concept(ontology, one.concept) if one.concept else None
    label = one.label and " ".join(one.label.split())
    where = "document IS ? AND label IS ? AND origin = 'person'"
    for old in table.select(ontology, where, [one.document, label]):
        if old.active and old.concept == concept and (not label or old.action == one.action):
            table.delete("id = ?", [old.id])
    return table.insert(one.action, one.document, label, concept, by=one.by)


def _edit(snapshot: Snapshot, one: CorrectionRequest) -> LabelEdit:
    ontology, label = snapshot.ontology, " ".join((one.label or "").split())
    concept = _concept(ontology, one.concept) if one.concept else None
    edit = LabelEdit(one.action == "synonym", label, (concept,) if concept else ())
    if edit.adds or edit in snapshot.reading.edits:
        return edit
    if any(old.adds and old.label.casefold() == label.casefold() for old in snapshot.reading.edits):
        raise Conflict(f"{label!r} is a synonym that was added here. Undo that correction instead.")
    number = ontology.number(concept) if concept else None
    if not rows_with(ontology.concepts.labels, label, number).any():
        labels = ontology.concepts.labels
        named = (
            [number] if concept else [ontology.number(m.concept) for m in ontology.annotate(label)]
        )
        near = [text for text, at in zip(labels.text, labels.concept, strict=True) if at in named]
        advice = f"Give one of: {', '.join(near[:20])}." if near else "Look it up under /concepts."
        raise NotFound(f"There is no label {label!r} to suppress. {advice}")
    return edit


def _concept(ontology: Ontology, name: str) -> str:
    found = [ontology.concepts.iris[ontology.numbers[name]]] if name in ontology.numbers else None
    if len(found := found or ontology.find(name)) > 1:
        raise InvalidInput(
            f"{name!r} names several concepts. Give one of: {', '.join(found[:20])}."
        )
    return found[0]
