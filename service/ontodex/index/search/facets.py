"""Counts of documents by concept and by cluster."""

from collections.abc import Sequence

import numpy as np

from ontodex.compute import Bools, Longs
from ontodex.index.clusterings import live_clusters
from ontodex.index.search.queries import Query
from ontodex.index.search.ranking import Selection, over_parts
from ontodex.index.search.results import ClusterCount, ConceptCount
from ontodex.index.search.terms import ConceptTerm
from ontodex.index.search.views import Part
from ontodex.index.snapshot import Snapshot
from ontodex.pipeline.ontology import Ontology

MOST_NARROWER = 100


def count_branches(
    ontology: Ontology, concepts: Longs, parts: Sequence[Part], chosen: Sequence[Bools]
) -> Longs:
    """How many of the chosen documents have each concept, or one below it."""
    below = ontology.descendants[concepts]
    columns = np.insert(below.indices, below.indptr[:-1], concepts).astype(np.int32)
    starts = (below.indptr + np.arange(len(concepts) + 1)).astype(np.int32)

    def within(place: int) -> Longs:
        return parts[place].segment.concepts.count_groups(starts, columns, chosen[place])

    return sum(over_parts(within, parts), np.zeros(len(concepts), np.int64))


def commonest(ontology: Ontology, concepts: Longs, counts: Longs, limit: int) -> list[ConceptCount]:
    order = np.argsort(-counts, kind="stable")[: min(limit, int(np.count_nonzero(counts)))]
    iris, names = ontology.concepts.iris, ontology.concepts.names
    pairs = zip(concepts[order].tolist(), counts[order].tolist(), strict=True)
    return [ConceptCount(iris[at], names[at], count) for at, count in pairs]


def narrower_counts(
    ontology: Ontology, query: Query, selections: Sequence[Selection]
) -> list[ConceptCount]:
    sought = [query.terms[at] for at in query.sought]
    named = [at for term in sought if isinstance(term, ConceptTerm) for at in term.named]
    if named:
        below = ontology.descendants
        rows = [slice(below.indptr[at], below.indptr[at + 1]) for at in named]
        children = np.unique(np.concatenate([below.indices[r][below.data[r] == 1] for r in rows]))
    else:
        children = np.flatnonzero(np.diff(ontology.reach.distances.indptr) == 0)
    with_hits = [one for one in selections if one.chosen.any()]
    parts, chosen = [one.part for one in with_hits], [one.chosen for one in with_hits]
    counts = count_branches(ontology, children, parts, chosen)
    return commonest(ontology, children, counts, MOST_NARROWER)


def cluster_counts(snapshot: Snapshot, selections: Sequence[Selection]) -> list[ClusterCount]:
    if snapshot.current is None:
        return []
    clusters = live_clusters(snapshot, snapshot.current)
    counts = np.zeros(len(clusters) + 1, np.int64)  # The first is for unplaced documents.
    for one in selections:
        counts += np.bincount(one.part.clusters(snapshot)[one.chosen] + 1, minlength=len(counts))
    listed = [ClusterCount(one.id, one.label, int(counts[one.id + 1])) for one in clusters]
    return sorted((one for one in listed if one.count), key=lambda one: -one.count)
