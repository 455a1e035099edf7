"""Clustering a collection aside, and storing the result in one transaction."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ontodex.clustering.centroids import RANKS, Memberships
from ontodex.compute import Ints, Progress
from ontodex.errors import Conflict, InvalidInput
from ontodex.index.clusterings import reading_of
from ontodex.index.lineage import inherit
from ontodex.index.memberships import labels_of, place_arrivals, store_memberships
from ontodex.index.rows import Row, in_batches
from ontodex.index.snapshot import Snapshot
from ontodex.index.store import now
from ontodex.index.versions import Reading, prune_versions, sources_of
from ontodex.pipeline.corpus import read_corpus
from ontodex.pipeline.model import Model
from ontodex.pipeline.ontology import Ontology
from ontodex.pipeline.packing import StoredModel, dump_model
from ontodex.pipeline.placement import Placer, Tally
from ontodex.pipeline.results import Clustering
from ontodex.pipeline.runs import cluster_corpus
from ontodex.pipeline.sampling import Sample
from ontodex.settings import ClusterSettings


@dataclass(frozen=True)
class Run:
    """A finished clustering that is not yet stored."""

    reading: Reading
    numbers: list[int]
    stored: StoredModel
    packed: tuple[bytes, bytes, bytes]
    memberships: Memberships
    query: str | None = None
    name: str | None = None

    @classmethod
    def of(cls, result: Clustering, reading: Reading, numbers: list[int]) -> Self:
        whole = result.dendrogram
        leaves = np.array(numbers, np.int64)[whole.texts if whole else []]
        stored = StoredModel(result.model, whole.tree if whole else None, leaves)
        return cls(reading, numbers, stored, dump_model(stored), result.memberships)

    @classmethod
    def placed(cls, model: Model, reading: Reading, numbers: list[int], found: Memberships) -> Self:
        stored = StoredModel(model)
        return cls(reading, numbers, stored, dump_model(stored), found)


def run_clustering(
    snapshot: Snapshot,
    rows: Iterable[Row],
    settings: ClusterSettings,
    progress: Progress,
    *,
    resume: bool,
) -> Run:
    """Cluster `rows` as `snapshot` reads them. `resume` lets it carry on from the current run."""
    sample, every = sample_of(rows, lambda: progress("reading the documents", 0.0))
    if not every:
        raise InvalidInput("There are no documents to cluster.")
    held, ontology = sorted(sample.items), snapshot.ontology
    numbers, texts = [row.number for row in held], [row.full_text for row in held]
    verdicts = snapshot.corrections.verdicts(ontology, [row.id for row in held])
    is_whole = sample.is_whole
    del sample, held
    corpus = read_corpus(texts, ontology, settings, verdicts=verdicts)
    start = _start(snapshot, numbers, settings) if resume else None
    if is_whole:
        return Run.of(cluster_corpus(corpus, progress, start), snapshot.reading, numbers)
    placer = Placer.of(cluster_corpus(corpus, lambda stage, at: progress(stage, at / 3), start))
    del corpus, texts
    return place_all(snapshot, placer, [(every, None)], len(numbers), progress)


def sample_of(
    rows: Iterable[Row], tick: Callable[[], None] = lambda: None
) -> tuple[Sample[Row], list[int]]:
    """With the numbers of all of the rows, rising."""
    sample, numbers = Sample[Row](lambda row: row.full_text), list[int]()
    for batch in in_batches(iter(rows)):
        tick()
        sample.add(batch)
        numbers += [row.number for row in batch]
    return sample, sorted(numbers)


def place_all(
    snapshot: Snapshot,
    placer: Placer,
    groups: Sequence[tuple[list[int], Ints | None]],
    sampled: int | None,
    progress: Progress,
) -> Run:
    """Each group is some documents' numbers, and perhaps the only clusters that they may join."""
    model, numbers = placer.model, np.array([n for own, _ in groups for n in own], np.int64)
    tally, shape = Tally(len(model.summary.clusters)), (len(numbers), RANKS)
    found = Memberships(np.empty(shape, np.int32), np.empty(shape, np.float32))
    for own, among in groups:
        for rows in in_batches(snapshot.rows_of("number", own)):
            progress("placing the documents", 0.33 + 0.6 * tally.documents / len(numbers))
            verdicts = snapshot.corrections.verdicts(model.ontology, [row.id for row in rows])
            placed = placer.place([row.full_text for row in rows], verdicts, among)
            part = slice(tally.documents, tally.documents + len(rows))
            found.clusters[part], found.cosines[part] = placed
            tally.add(placed)
    order = np.argsort(numbers)
    found = Memberships(found.clusters[order], found.cosines[order])
    return Run.placed(
        tally.counted(model, sampled), snapshot.reading, numbers[order].tolist(), found
    )


def run_model(snapshot: Snapshot, model: Model, progress: Progress) -> Run:
    """The collection's documents in the clusters of a model that was made elsewhere."""
    query = "SELECT number FROM documents WHERE collection = ?"
    numbers = sorted(number for (number,) in snapshot.database.execute(query, [snapshot.key]))
    run = place_all(snapshot, Placer(model), [(numbers, None)], None, progress)
    reading = snapshot.reading.model_copy(update={"settings": model.ontology.settings})
    return Run.placed(model, reading, run.numbers, run.memberships)


def _start(snapshot: Snapshot, numbers: list[int], settings: ClusterSettings) -> Ints | None:
    """Each document's cluster in the current run, if this run repeats it on much the same texts."""
    id = snapshot.current
    if id is None or settings.method != "bisecting" or not settings.refine:
        return None
    same_view = reading_of(snapshot, id).names == snapshot.reading.names
    if not same_view or snapshot.model(id).model.settings != settings:
        return None
    members, labels = labels_of(snapshot, id, arrivals=False)
    _, ours, theirs = np.intersect1d(numbers, members, assume_unique=True, return_indices=True)
    start = np.full(len(numbers), -1, np.int32)
    start[ours] = labels[theirs]
    return start if 2 * len(ours) >= len(numbers) else None


def why_unpublishable(snapshot: Snapshot, reading: Reading, query: str | None) -> str | None:
    if query is not None:
        return "it covers only the documents that a search found"
    if reading.ontologies and reading.ontologies != snapshot.reading.ontologies:
        return "it used another ontology, or another version, than the collection has now"
    return None


def store_run(snapshot: Snapshot, run: Run, *, publish: bool) -> int:
    """Returns the new clustering's id. It becomes current if it is asked to and may."""
    database, model, created = snapshot.database, run.stored.model, now()
    # By content alone, since files with the same bytes share one loaded ontology.
    used = {source.data for source in model.ontology.sources}
    for version in run.reading.ontologies:
        kept = {source.data for source in sources_of(database, version)}
        if not kept or not kept <= used:
            raise Conflict(
                f"The ontology {version.name!r} was deleted during the run. Run it again."
            )
    described = run.reading.model_dump_json(), model.settings.model_dump_json()
    (id,) = database.execute(
        "INSERT INTO clusterings (collection, created, name, query, documents, reading, settings)"
        " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
        [snapshot.key, created, run.name, run.query, len(run.numbers), *described],
    ).fetchone()
    database.execute("INSERT INTO models VALUES (?, ?, ?, ?)", [id, *run.packed])
    snapshot.state.models.get((id, created, 0), lambda: run.stored)
    store_memberships(snapshot, id, run.numbers, run.memberships, arrived=False)
    database.executemany(
        "INSERT INTO clusters (clustering, cluster, size)"
        " SELECT ?1, ?2, ?3 + count(*) FROM memberships WHERE clustering = ?1 AND cluster = ?2",
        # A model that was loaded with no documents keeps the sizes of its own run.
        [(id, one.id, 0 if run.numbers else one.size) for one in model.summary.clusters],
    )
    inherit(snapshot, id, snapshot.current)
    if publish and not why_unpublishable(snapshot, run.reading, run.query):
        make_current(snapshot, id)
    _prune(snapshot)
    return int(id)


def make_current(snapshot: Snapshot, clustering: int | None) -> None:
    query = "UPDATE collections SET current = ? WHERE key = ?"
    snapshot.database.execute(query, [clustering, snapshot.key])
    if clustering is not None:
        place_arrivals(snapshot, clustering, since=0)


def rerun(before: Snapshot, after: Snapshot, progress: Progress) -> Run | None:
    """The current clustering's settings, under the reading of `after`."""
    if before.current is None or not before.document_count:
        return None
    model = before.model(before.current).model
    reading, own_words = after.reading, model.ontology.settings.stop_words
    if own_words != before.reading.settings.stop_words:  # They were given for the run alone.
        settings = reading.settings.model_copy(update={"stop_words": own_words})
        reading = reading.model_copy(update={"settings": settings})
        after = after.seen_through(
            reading, Ontology(after.ontology.sources, settings, reading.edits)
        )
    return run_clustering(after, after.rows(), model.settings, progress, resume=True)


def _prune(snapshot: Snapshot) -> None:
    snapshot.database.execute(
        """
        DELETE FROM clusterings WHERE id IN (
            SELECT id FROM clusterings
            WHERE collection = ?1 AND NOT pinned AND NOT relabelled AND name IS NULL
              AND id IS NOT (SELECT current FROM collections WHERE key = ?1)
            ORDER BY id DESC LIMIT -1 OFFSET ?2)
        """,
        [snapshot.key, snapshot.state.settings.keep_clusterings],
    )
    prune_versions(snapshot.database)
