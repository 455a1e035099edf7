"""Results as folders of Parquet files, with one file for each shard of the input."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from ontodex.clustering.centroids import Memberships
from ontodex.errors import InvalidInput, StorageFailure
from ontodex.ontology.concepts import Concepts
from ontodex.pipeline.clusters import Cluster
from ontodex.pipeline.files import PathLike
from ontodex.vectors.subjects import Ranking
from ontodex_loaders.documents.document import Document


def new_folder(output: PathLike, name: str) -> Path:
    """The folder `name` in `output`. An earlier run's files are never replaced or mixed in."""
    if not find_spec("pyarrow"):
        raise InvalidInput("Writing Parquet needs another package: pip install pyarrow")
    folder = Path(output).absolute() / name
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InvalidInput(f"{folder} has files in it. Delete it, or give another folder.")
    return folder


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A hidden file, which Parquet readers pass over, that becomes `path` once it is whole."""
    partial = path.with_name(f".{uuid4().hex}")
    with _writing(path):
        yield partial
        partial.replace(path)


def write_assignments(
    folder: Path,
    shard: int,
    documents: Sequence[Document],
    found: Memberships,
    clusters: Sequence[Cluster],
) -> None:
    labels = found.clusters[:, 0]
    columns = {
        "id": [one.id for one in documents],
        "title": [one.title for one in documents],
        "cluster": np.ma.masked_less(labels, 0),
        "label": [clusters[at].label if at >= 0 else None for at in labels.tolist()],
        "strength": found.cosines[:, 0].astype(float).round(4),
    }
    _write(folder, shard, columns)


def write_subjects(
    folder: Path, shard: int, documents: Sequence[Document], ranking: Ranking, concepts: Concepts
) -> None:
    owners = np.repeat(np.arange(len(documents)), np.diff(ranking.bounds))
    columns = {
        "id": [documents[at].id for at in owners.tolist()],
        "rank": np.arange(1, len(owners) + 1) - ranking.bounds[owners],
        "concept": [concepts.iris[at] for at in ranking.concept.tolist()],
        "label": [concepts.names[at] for at in ranking.concept.tolist()],
        "score": ranking.score.astype(float).round(4),
    }
    _write(folder, shard, columns)


def _write(folder: Path, shard: int, columns: dict[str, Any]) -> None:
    """Lists are of strings."""
    import pyarrow.parquet

    arrays = {
        name: pyarrow.array(values, pyarrow.string() if isinstance(values, list) else None)
        for name, values in columns.items()
    }
    with replacing(folder / f"{shard:06}.parquet") as path:
        pyarrow.parquet.write_table(pyarrow.table(arrays), path)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageFailure(
            f"Cannot write {path}: {error}. Give a folder with room, which every worker can reach."
        ) from None
