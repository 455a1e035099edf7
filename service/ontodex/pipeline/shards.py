"""Clusters and subjects of files that are too large to hold, written as Parquet shard by shard."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ontodex.clustering.centroids import Memberships
from ontodex.compute import Progress
from ontodex.errors import InvalidInput
from ontodex.pipeline import parquet
from ontodex.pipeline.corpus import read_corpus
from ontodex.pipeline.distributed import run_tasks
from ontodex.pipeline.evaluation import Evaluation, class_of, evaluate
from ontodex.pipeline.files import FileShard, PathLike, shards_of
from ontodex.pipeline.modelfile import pack_model
from ontodex.pipeline.ontology import Ontology, OntologyLike, load_ontology, split_settings
from ontodex.pipeline.placement import Placer, Tally
from ontodex.pipeline.results import Fitted
from ontodex.pipeline.runs import cluster_corpus
from ontodex.pipeline.sampling import Sample, candidates
from ontodex.pipeline.subjects import check_limit
from ontodex.pipeline.texts import as_texts, script_notes
from ontodex.settings import ClusterSettings, FileSettings
from ontodex.vectors.subjects import Statistics, gather_statistics, rank_subjects

if TYPE_CHECKING:
    from distributed import Client

MODEL_FILE = "model.zip"

_Value = TypeVar("_Value")


@dataclass(frozen=True, repr=False, eq=False)
class FileClustering(Fitted):
    documents: int
    evaluation: Evaluation | None  # if a field was given


def cluster_files(
    paths: PathLike | Iterable[PathLike],
    output: PathLike | None = None,
    k: int | None = None,
    ontology: OntologyLike = "wordnet",
    *,
    client: "Client | None" = None,
    evaluate_field: str | None = None,
    progress: Progress = lambda stage, share: None,
    **settings: Any,
) -> FileClustering:
    """Cluster files of any size, in this process or on the workers of a Dask `client`.

    The new folder `output` gets `assignments/*.parquet` and, last, `model.zip`. The settings are
    those of `cluster` and `read_documents`.
    """
    shards, loaded, rest = _inputs(paths, ontology, settings)
    wanted = ClusterSettings.parse(rest | {"k": k})
    folder = None if output is None else parquet.new_folder(output, "assignments")

    sample = Sample[str](str)
    found = run_tasks(_offer, None, ((shard, sample.ceiling) for shard in shards), client)
    for texts, notes in _reported(found, shards, "reading the documents", progress, 0.0, 0.2):
        sample.add(texts)
        _warn(notes)
    if not sample.items:
        raise InvalidInput("There are no documents to cluster.")
    fitted = cluster_corpus(
        read_corpus(sample.items, loaded, wanted), lambda stage, at: progress(stage, 0.2 + at / 5)
    )
    placer, sampled = Placer.of(fitted), None if sample.is_whole else len(sample.items)
    del fitted, sample.items

    tally, pairs = Tally(len(placer.model.summary.clusters)), Counter[tuple[int, str | None]]()
    placed = run_tasks(_place, (placer, folder, evaluate_field), enumerate(shards), client)
    for memberships, own in _reported(placed, shards, "placing the documents", progress, 0.4, 1.0):
        tally.add(memberships)
        pairs += own
    model, evaluation = tally.counted(placer.model, sampled), None
    if folder:
        with parquet.replacing(folder.parent / MODEL_FILE) as path:
            path.write_bytes(pack_model(model))
    if evaluate_field:
        labels = np.fromiter((label for label, _ in pairs.elements()), np.int32)
        evaluation = evaluate(labels, (name for _, name in pairs.elements()))
    return FileClustering(model, tally.documents, evaluation)


def subjects_of_files(
    paths: PathLike | Iterable[PathLike],
    output: PathLike,
    ontology: OntologyLike = "wordnet",
    limit: int = 5,
    *,
    client: "Client | None" = None,
    progress: Progress = lambda stage, share: None,
    **settings: Any,
) -> int:
    """Write what `subjects` would give to `subjects/*.parquet` in the new folder `output`.

    Returns the number of documents. The settings are those of `subjects` and `read_documents`.
    """
    check_limit(limit)
    shards, loaded, rest = _inputs(paths, ontology, settings)
    loaded = load_ontology(loaded, **rest)  # which refuses any other setting
    folder, total = parquet.new_folder(output, "subjects"), Statistics(0, np.zeros(1, np.int64))
    counted = run_tasks(_count, loaded, shards, client)
    for own, notes in _reported(counted, shards, "counting concepts", progress, 0.0, 0.5):
        total = Statistics(total.texts + own.texts, total.frequencies + own.frequencies)
        _warn(notes)
    if not total.texts:
        raise InvalidInput("There are no documents.")
    ranked = run_tasks(_rank, (loaded, total, limit, folder), enumerate(shards), client)
    return sum(_reported(ranked, shards, "ranking subjects", progress, 0.5, 1.0))


def _inputs(
    paths: PathLike | Iterable[PathLike], ontology: OntologyLike, settings: dict[str, Any]
) -> tuple[list[FileShard], Ontology, dict[str, Any]]:
    reading, rest = split_settings(settings)
    files = {name: rest.pop(name) for name in FileSettings.model_fields if name in rest}
    return shards_of(paths, FileSettings.parse(files)), load_ontology(ontology, **reading), rest


def _reported(
    values: Iterator[_Value],
    shards: Sequence[FileShard],
    stage: str,
    progress: Progress,
    start: float,
    stop: float,
) -> Iterator[_Value]:
    for done, value in enumerate(values):
        progress(stage, start + (stop - start) * done / len(shards))
        yield value


def _warn(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)


def _offer(_: None, task: tuple[FileShard, int | None]) -> tuple[list[str], list[str]]:
    shard, ceiling = task
    batch = shard.read()
    return candidates(as_texts(batch.documents), ceiling), batch.notes()


def _place(
    shared: tuple[Placer, Path | None, str | None], task: tuple[int, FileShard]
) -> tuple[Memberships, Counter[tuple[int, str | None]]]:
    (placer, folder, field), (number, shard) = shared, task
    documents = shard.read().documents
    found = placer.place(as_texts(documents))
    if folder:
        parquet.write_assignments(folder, number, documents, found, placer.model.summary.clusters)
    classes = [class_of(one.metadata.get(field)) for one in documents] if field else []
    return found, Counter(zip(found.clusters[:, 0].tolist(), classes, strict=False))


def _count(ontology: Ontology, shard: FileShard) -> tuple[Statistics, list[str]]:
    batch = shard.read()
    analysis = ontology.analyser()(as_texts(batch.documents))
    return gather_statistics(analysis), batch.notes() + script_notes(analysis)


def _rank(shared: tuple[Ontology, Statistics, int, Path], task: tuple[int, FileShard]) -> int:
    (ontology, statistics, limit, folder), (number, shard) = shared, task
    documents = shard.read().documents
    analysis = ontology.analyser()(as_texts(documents))
    ranking = rank_subjects(analysis, ontology.concepts, statistics, limit)
    parquet.write_subjects(folder, number, documents, ranking, ontology.concepts)
    return len(documents)
