"""A stored clustering in memory again, to be cut, split or compared."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ontodex.clustering.gamma import EXACT_LIMIT, Gamma, gamma
from ontodex.compute import Ints, Longs
from ontodex.errors import Conflict
from ontodex.index.clusterings import entry_of, reading_of
from ontodex.index.memberships import labels_of
from ontodex.index.rows import Row
from ontodex.index.runs import Run, place_all, sample_of
from ontodex.index.snapshot import Snapshot
from ontodex.pipeline.corpus import Corpus, read_corpus
from ontodex.pipeline.placement import Placer
from ontodex.pipeline.results import Clustering, Dendrogram

_GAMMA_DOCUMENTS = 25_000  # Its estimate looks at no more.


def gamma_between(snapshot: Snapshot, first: int, second: int, shared: Longs) -> Gamma:
    """Over the documents with these numbers, or a sample of them."""
    rows = sorted(sample_of(snapshot.drawn(shared, _GAMMA_DOCUMENTS))[0].items)
    sides = [_corpus(snapshot, id, rows).weighted.vectors for id in (first, second)]
    return gamma(*sides, exact_limit=EXACT_LIMIT if len(rows) == len(shared) else 0)


def _corpus(snapshot: Snapshot, id: int, rows: list[Row]) -> Corpus:
    model, texts = snapshot.model(id).model, [row.full_text for row in rows]
    verdicts = snapshot.corrections.verdicts(model.ontology, [row.id for row in rows])
    return read_corpus(texts, model.ontology, model.settings, model.space, verdicts=verdicts)


def _restore(snapshot: Snapshot, id: int, rows: list[Row]) -> Clustering:
    """The stored result over `rows`, which are members of it."""
    stored, (numbers, every) = snapshot.model(id), labels_of(snapshot, id)
    labels = every[numbers.searchsorted([row.number for row in rows])]
    corpus = _corpus(snapshot, id, rows)
    placed = {row.number: at for at, row in enumerate(rows) if labels[at] >= 0}
    whole = None
    if stored.dendrogram and placed.keys() == set(stored.leaves.tolist()):
        whole = Dendrogram(stored.dendrogram, np.array([placed[n] for n in stored.leaves]))
    return Clustering(stored.model, corpus, labels[corpus.order], whole)


def recut(snapshot: Snapshot, id: int, change: Callable[[Clustering], Clustering]) -> Run:
    """Where the members do not all fit, a sample is changed and the rest follow their clusters."""
    numbers, labels = labels_of(snapshot, id)
    if not len(numbers):
        raise Conflict(f"None of the documents of clustering {id} is left.")
    present, first = np.unique(labels, return_index=True)
    if missing := set(range(snapshot.model(id).model.tree.leaves)) - set(present.tolist()):
        raise Conflict(
            f"Cluster {min(missing)} has no document in the collection, so clustering {id} cannot "
            "be cut or split. Run a new one."
        )
    sample, _ = sample_of(snapshot.rows_of("number", numbers.tolist()))
    # A small cluster may have no member in the sample.
    rows = sorted({*sample.items, *snapshot.rows_of("number", numbers[first].tolist())})
    before, reading = _restore(snapshot, id, rows), reading_of(snapshot, id)
    after = change(before)
    if sample.is_whole:
        run = Run.of(after, reading, [row.number for row in rows])
    else:

        def heirs(cluster: int) -> Ints:
            return np.unique(after.row_labels[before.row_labels == cluster])

        groups = [(numbers[labels == at].tolist(), heirs(at)) for at in present.tolist()]
        run = place_all(snapshot, Placer.of(after), groups, len(rows), lambda stage, share: None)
    return replace(run, reading=reading, query=entry_of(snapshot, id).query)
