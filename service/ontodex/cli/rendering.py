"""Results in each of the command line's formats."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

import orjson

from ontodex.cli.console import table
from ontodex.pipeline.clusters import Cluster
from ontodex.pipeline.ontology import Ontology
from ontodex.pipeline.results import Clustering
from ontodex.pipeline.spreadsheets import to_csv
from ontodex.pipeline.triples import clustering_record, document_records
from ontodex.rdf.records import DocumentRecord
from ontodex.rdf.turtle import to_turtle
from ontodex.vectors.subjects import gather_statistics
from ontodex_loaders.documents.document import Document

_SHOWN_TERMS = 5


def cluster_table(clusters: Sequence[Cluster]) -> str:
    rows: list[Sequence[str | int]] = [
        (one.id, one.size, one.label, ", ".join(t.label for t in one.concepts[:_SHOWN_TERMS]))
        for one in clusters
    ]
    return table(("id", "size", "label", "described by"), rows)


def _json(value: object) -> str:
    options = orjson.OPT_NON_STR_KEYS | orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(value, option=options).decode()


def _assignments(
    documents: Sequence[Document], result: Clustering
) -> list[tuple[str, str, int | None, str | None, float]]:
    placed = zip(documents, result.labels.tolist(), result.strengths.tolist(), strict=True)
    return [
        (one.id, one.title, at, result.clusters[at].label, round(strength, 4))
        if at >= 0
        else (one.id, one.title, None, None, 0.0)
        for one, at, strength in placed
    ]


_ASSIGNMENT = "id", "title", "cluster", "label", "strength"


def _clusters_json(documents: Sequence[Document], result: Clustering) -> str:
    rows = [dict(zip(_ASSIGNMENT, row, strict=True)) for row in _assignments(documents, result)]
    parts = {"settings": result.settings.model_dump(), "lattice": result.lattice.as_dict()}
    return _json(vars(result.model.summary) | {"documents": rows} | parts)


def _clusters_turtle(documents: Sequence[Document], result: Clustering) -> str:
    ontology, corpus = result.model.ontology, result.corpus
    analysis = ontology.analyser()([corpus.texts[row] for row in corpus.rows.tolist()])
    records = document_records(documents, ontology, analysis, gather_statistics(analysis))
    names = ", ".join(source.name for source in ontology.sources) or None
    run = clustering_record(result.model, "1", datetime.now(UTC), names, None)
    members = zip([one.id for one in documents], result.labels.tolist(), strict=True)
    return to_turtle(
        records, run, members, labels=_labels(records, ontology), language=run.language
    )


def _labels(records: Sequence[DocumentRecord], ontology: Ontology) -> dict[str, str]:
    return {iri: ontology.label(iri) for iri in sorted({i for r in records for i in r.mentions})}


def _subjects_table(records: Sequence[DocumentRecord], ontology: Ontology) -> str:
    rows = [(r.id, "; ".join(ontology.label(iri) for iri, _ in r.subjects)) for r in records]
    return table(("id", "subjects"), rows)


def _subjects_json(records: Sequence[DocumentRecord], ontology: Ontology) -> str:
    def listed(record: DocumentRecord) -> list[dict[str, object]]:
        return [{"concept": c, "label": ontology.label(c), "score": s} for c, s in record.subjects]

    return _json([{"id": one.id, "title": one.title, "subjects": listed(one)} for one in records])


def _subjects_csv(records: Sequence[DocumentRecord], ontology: Ontology) -> str:
    rows: list[Sequence[object]] = []
    for one in records:
        ranked = [(at, c, ontology.label(c), s) for at, (c, s) in enumerate(one.subjects, 1)]
        rows += [(one.id, one.title, *subject) for subject in ranked]
        rows += [(one.id, one.title, "", "", "", "")] * (not ranked)
    return to_csv(("id", "title", "rank", "concept", "label", "score"), rows)


def _subjects_turtle(records: Sequence[DocumentRecord], ontology: Ontology) -> str:
    language = ontology.settings.label_language or ontology.settings.language
    return to_turtle(records, labels=_labels(records, ontology), language=language)


CLUSTERS: dict[str, Callable[[Sequence[Document], Clustering], str]] = {
    "table": lambda _, result: cluster_table(result.clusters),
    "json": _clusters_json,
    "csv": lambda documents, result: to_csv(_ASSIGNMENT, _assignments(documents, result)),
    "turtle": _clusters_turtle,
    "html": lambda documents, result: result.to_html(documents),
}
SUBJECTS: dict[str, Callable[[Sequence[DocumentRecord], Ontology], str]] = {
    "table": _subjects_table,
    "json": _subjects_json,
    "csv": _subjects_csv,
    "turtle": _subjects_turtle,
}
