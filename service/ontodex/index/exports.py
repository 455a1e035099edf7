"""A collection, or its corrections, as a file. Each is written in parts, from one snapshot."""

from collections.abc import Callable, Iterator
from dataclasses import astuple, fields
from typing import Literal

import orjson

from ontodex.index.corrections.table import Correction
from ontodex.index.documents import current_clusters
from ontodex.index.memo import Memo
from ontodex.index.snapshot import Snapshot
from ontodex.index.triples import TripleView
from ontodex.pipeline.annotation import SUBJECTS
from ontodex.pipeline.spreadsheets import to_csv
from ontodex.pipeline.subjects import score_subjects
from ontodex.rdf import turtle
from ontodex.rdf.names import Names
from ontodex.rdf.vocabulary import TURTLE_HEADER

Format = Literal["jsonl", "documents", "turtle", "corrections"]


def _line(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)


def _documents(snapshot: Snapshot) -> Iterator[bytes]:
    """As they were posted, so that posting the file makes the same collection."""
    for rows in snapshot.changed(0):
        yield b"".join(_line(row.document) for row in rows)


def _annotated(snapshot: Snapshot) -> Iterator[bytes]:
    for rows in snapshot.changed(0):
        clusters, analysis = current_clusters(snapshot, rows), snapshot.analyse(rows)
        ranked = score_subjects(snapshot.ontology, analysis, snapshot.statistics, SUBJECTS)
        corrections = snapshot.corrections_by_document(rows)
        yield b"".join(
            _line(
                {
                    "id": row.id,
                    "title": row.title,
                    "text": row.text,
                    "metadata": row.metadata,
                    # Under one key, so that posting the file accepts no automatic subject.
                    "ontodex": {
                        "subjects": subjects,
                        "cluster": clusters.get(row.number),
                        "corrections": corrections.get(row.id, []),
                    },
                }
            )
            for row, subjects in zip(rows, ranked, strict=True)
        )


def _turtle(snapshot: Snapshot) -> Iterator[bytes]:
    """The default graph of its SPARQL endpoint, with texts, and without unused concepts."""
    view, ontology = TripleView(snapshot, Memo(1)), snapshot.ontology
    names, iris, used = Names(snapshot.state.settings.base_iri, snapshot.name), {}, set[str]()
    yield TURTLE_HEADER.encode()
    for rows in snapshot.changed(0):
        parts: list[str] = []
        for row, record in zip(rows, view.documents(rows), strict=True):
            iri = iris[row.id] = names.document(row.id, record.metadata)
            parts += turtle.document(iri, record), turtle.content(iri, row.text)
            used.update(record.mentions)
        yield "".join(parts).encode()
    parts = list(map(turtle.label_correction, view.label_corrections()))
    if view.current:
        run = view.clustering(view.current)
        parts += [*turtle.results(names, run), *turtle.overlay(names, run)]
        parts += turtle.members(names, run.id, view.memberships(run.id, 0), iris)
        used.update(iri for iri in run.labels if iri in ontology.numbers)
    parts += turtle.hierarchy(*ontology.ancestry(used), view.language)
    yield "".join(parts).encode()


def _corrections(snapshot: Snapshot) -> Iterator[bytes]:
    listed = snapshot.corrections.select(snapshot.ontology, "1 ORDER BY id")
    yield to_csv([field.name for field in fields(Correction)], map(astuple, listed)).encode()


# Each format's media type, suffix and writer.
EXPORTS: dict[Format, tuple[str, str, Callable[[Snapshot], Iterator[bytes]]]] = {
    "jsonl": ("application/x-ndjson", ".jsonl", _annotated),
    "documents": ("application/x-ndjson", ".jsonl", _documents),
    "turtle": ("text/turtle", ".ttl", _turtle),
    "corrections": ("text/csv", "-corrections.csv", _corrections),
}
