"""A search from start to finish."""

from collections.abc import Iterator, Sequence

import numpy as np

from ontodex.index.browsing import ConceptName
from ontodex.index.documents import current_clusters
from ontodex.index.rows import in_batches
from ontodex.index.search import ranking
from ontodex.index.search.facets import cluster_counts, count_branches, narrower_counts
from ontodex.index.search.queries import Query, read_query
from ontodex.index.search.results import Hit, Results, Term
from ontodex.index.search.snippets import snippets_of
from ontodex.index.search.terms import ConceptTerm
from ontodex.index.search.views import View
from ontodex.index.snapshot import Snapshot


def search(
    snapshot: Snapshot, view: View, text: str, *, offset: int, limit: int, facets: bool
) -> Results:
    query = read_query(snapshot, text)
    selections = ranking.select(view, query)
    numbers, scores = ranking.best(selections, query, offset + limit if limit else 0)
    page = dict(zip(numbers[offset:].tolist(), scores[offset:].tolist(), strict=True))
    return Results(
        total=sum(int(np.count_nonzero(one.chosen)) for one in selections),
        offset=offset,
        limit=limit,
        hits=list(_hits(snapshot, query, page)),
        terms=list(_terms(snapshot, query, selections)),
        narrower=narrower_counts(snapshot.ontology, query, selections) if facets else [],
        clusters=cluster_counts(snapshot, selections) if facets else [],
    )


def found_numbers(snapshot: Snapshot, view: View, text: str) -> list[int]:
    selections = ranking.select(view, read_query(snapshot, text))
    return [n for one in selections for n in one.part.segment.numbers[one.chosen].tolist()]


def concept_counts(snapshot: Snapshot, view: View, iris: Sequence[str]) -> dict[str, int]:
    ontology, live = snapshot.ontology, [part.live for part in view.parts]
    concepts = np.array([ontology.number(iri) for iri in iris], np.int64)
    counts = count_branches(ontology, concepts, view.parts, live)
    return dict(zip(iris, counts.tolist(), strict=True))


def _hits(snapshot: Snapshot, query: Query, scores: dict[int, float]) -> Iterator[Hit]:
    sought = [query.terms[at] for at in query.sought]
    for rows in in_batches(snapshot.rows_of("number", list(scores))):
        clusters = current_clusters(snapshot, rows)
        for row, snippet in zip(rows, snippets_of(snapshot, rows, sought), strict=True):
            score = round(scores[row.number], 6)
            yield Hit(row.id, row.title, score, *snippet, clusters.get(row.number))


def _terms(
    snapshot: Snapshot, query: Query, selections: Sequence[ranking.Selection]
) -> Iterator[Term]:
    iris, names = snapshot.ontology.concepts.iris, snapshot.ontology.concepts.names
    for at, term in enumerate(query.terms):
        named = term.named if isinstance(term, ConceptTerm) else []
        concepts = [ConceptName(iris[one], names[one]) for one in named]
        count = ranking.document_frequency(selections, at)
        note = query.slips[at] or term.note([one.part for one in selections], count)
        yield Term(term.text, term.kind, concepts, query.negated[at], count, note)
