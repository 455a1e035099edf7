"""Results as the records that the RDF model is written from."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from ontodex.pipeline.annotation import SUBJECTS
from ontodex.pipeline.model import Model
from ontodex.pipeline.ontology import Ontology
from ontodex.rdf.records import (
    ClusteringRecord,
    ClusterRecord,
    DocumentRecord,
    LatticeNodeRecord,
    Term,
)
from ontodex.vectors.analysis import Analysis
from ontodex.vectors.subjects import Statistics, rank_subjects
from ontodex_loaders.documents.document import Document


def document_records(
    documents: Sequence[Document],
    ontology: Ontology,
    analysis: Analysis,
    statistics: Statistics,
    limit: int = SUBJECTS,
) -> list[DocumentRecord]:
    """`analysis` is of the documents' full texts."""
    iris, counts = ontology.concepts.iris, analysis.concept_counts(verbs=True)
    ranking = rank_subjects(analysis, ontology.concepts, statistics, limit)
    mentions = [iris[at] for at in counts.indices.tolist()]
    scores = ranking.score.astype(float).round(4).tolist()
    subjects = list(zip([iris[at] for at in ranking.concept.tolist()], scores, strict=True))
    spans = pairwise(counts.indptr.tolist()), pairwise(ranking.bounds.tolist())
    return [
        DocumentRecord(
            one.id, one.title, one.metadata, mentions[slice(*own)], subjects[slice(*best)]
        )
        for one, own, best in zip(documents, *spans, strict=True)
    ]


def clustering_record(
    model: Model, id: str, created: datetime, ontology: str | None, version: str | int | None
) -> ClusteringRecord:
    lattice, reading = model.lattice, model.ontology.settings
    clusters = [
        ClusterRecord(
            label=cluster.label,
            size=cluster.size,
            cohesion=cluster.cohesion,
            terms=[(Term(term.label, term.concept), term.weight) for term in cluster.concepts],
            similar=model.similar(cluster.id),
        )
        for cluster in model.summary.clusters
    ]
    terms = [
        Term(one.label, None if one.key is None else str(one.key)) for one in lattice.attributes
    ]
    labels, broader = model.ontology.ancestry(term.iri for term in terms if term.iri)
    return ClusteringRecord(
        id=id,
        created=created,
        settings=model.settings.model_dump(mode="json", exclude_none=True),
        quality=model.summary.quality,
        ontology=ontology,
        ontology_version=version,
        clusters=clusters,
        tree=model.tree,
        lattice=[
            LatticeNodeRecord(node.extent, [terms[at] for at in node.intent], node.above)
            for node in lattice
        ],
        labels=labels,
        broader=broader,
        language=reading.label_language or reading.language,
    )
