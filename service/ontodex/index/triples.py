"""A snapshot of a collection, as the SPARQL endpoint reads it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from pyoxigraph import Quad

from ontodex.index.clusterings import entry_of, live_clusters
from ontodex.index.corrections.table import Correction
from ontodex.index.memo import Memo
from ontodex.index.rows import Row
from ontodex.index.snapshot import Snapshot
from ontodex.ontology.concepts import Concepts
from ontodex.pipeline.cache import code_version, digest
from ontodex.pipeline.triples import clustering_record, document_records
from ontodex.rdf.records import ClusteringRecord, CorrectionRecord, DocumentRecord


@dataclass(frozen=True)
class TripleView:
    """Implements `rdf.records.CollectionView`."""

    snapshot: Snapshot
    records: Memo[ClusteringRecord]

    @property
    def name(self) -> str:
        return self.snapshot.name

    @property
    def generation(self) -> str:
        return digest(self.snapshot.generation, code_version())

    @property
    def revision(self) -> int:
        return self.snapshot.revision

    @property
    def ontology_key(self) -> str:
        return digest(self.snapshot.ontology.graph_key, code_version())

    @property
    def concepts(self) -> Concepts | None:
        return self.snapshot.ontology.concepts if self.snapshot.ontology else None

    @property
    def language(self) -> str:
        settings = self.snapshot.reading.settings
        return settings.label_language or settings.language

    @property
    def clusterings(self) -> Mapping[str, str]:
        query = "SELECT id, stamp FROM clusterings WHERE collection = ?"
        rows = self.snapshot.database.execute(query, [self.snapshot.key])
        return {str(id): str(stamp) for id, stamp in rows}

    @property
    def current(self) -> str | None:
        return None if self.snapshot.current is None else str(self.snapshot.current)

    def ontology_quads(self) -> Iterable[Quad]:
        return self.snapshot.ontology.quads()

    def changes(self, since: int) -> Iterator[tuple[str, DocumentRecord | None]]:
        snapshot = self.snapshot
        for id in snapshot.deleted(since):
            yield id, None
        for rows in snapshot.changed(since):
            yield from ((one.id, one) for one in self.documents(rows))

    def documents(self, rows: list[Row]) -> list[DocumentRecord]:
        snapshot, corrections = self.snapshot, self.snapshot.corrections_by_document(rows)
        documents, analysis = [row.document for row in rows], snapshot.analyse(rows)
        return [
            replace(one, corrections=list(map(_record, corrections[one.id])))
            if one.id in corrections
            else one
            for one in document_records(documents, snapshot.ontology, analysis, snapshot.statistics)
        ]

    def label_corrections(self) -> list[CorrectionRecord]:
        found = self.snapshot.corrections.select(self.snapshot.ontology, "document IS NULL")
        return list(map(_record, found))

    def clustering(self, id: str) -> ClusteringRecord:
        entry = entry_of(self.snapshot, int(id))

        def fixed_part() -> ClusteringRecord:
            name, version = (
                ", ".join(map(str, value)) if isinstance(value, list) else value
                for value in (entry.ontology, entry.ontology_version)
            )
            model, created = self.snapshot.model(entry.id).model, entry.created
            named = None if name is None else str(name)
            return clustering_record(model, id, datetime.fromisoformat(created), named, version)

        record = self.records.get((id, entry.created, self.snapshot.generation), fixed_part)
        pairs = zip(record.clusters, live_clusters(self.snapshot, entry.id), strict=True)
        clusters = [replace(fixed, label=live.label, size=live.size) for fixed, live in pairs]
        return replace(record, name=entry.name, clusters=clusters)

    def memberships(self, id: str, since: int) -> Iterable[tuple[str, int]]:
        return self.snapshot.database.execute(
            "SELECT id, cluster FROM documents CROSS JOIN memberships ON document = number"
            " WHERE collection = ? AND revision > ? AND clustering = ?",
            [self.snapshot.key, since, int(id)],
        ).fetchall()


def _record(one: Correction) -> CorrectionRecord:
    concept = one.concept or one.stated_concept
    return CorrectionRecord(one.action, concept, one.label, one.origin, one.by, one.created)
