"""A model as one file: a zip of JSON and plain arrays, which is checked before it is used."""

from contextlib import suppress
from io import BytesIO
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np

from ontodex.errors import Conflict, InvalidInput
from ontodex.pipeline.cache import content_digest
from ontodex.pipeline.model import Model
from ontodex.pipeline.ontology import Ontology
from ontodex.pipeline.packing import StoredModel, dump_model, load_model
from ontodex.settings import MAX_CLUSTERS, ClusterSettings, OntologySettings, Settings

_PARTS = "header.json", "summary.json", "space.json", "arrays.npz"
_FORMAT = 1
_DAMAGE = (
    BadZipFile,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    MemoryError,
    RuntimeError,
    TypeError,
    ValueError,
)


class _Header(Settings):
    format: int
    ontology: str  # the digest of its files, which are not included
    files: list[str]
    reading: OntologySettings
    settings: ClusterSettings


def pack_model(model: Model) -> bytes:
    sources, packed = model.ontology.sources, BytesIO()
    header = _Header(
        format=_FORMAT,
        ontology=content_digest(sources),
        files=[source.name for source in sources],
        reading=model.ontology.settings,
        settings=model.settings,
    )
    parts = [header.model_dump_json().encode(), *dump_model(StoredModel(model))]
    with ZipFile(packed, "w") as archive:
        for name, part in zip(_PARTS, parts, strict=True):
            archive.writestr(ZipInfo(name), part)
    return packed.getvalue()


def unpack_model(data: bytes, ontology: Ontology) -> Model:
    """`ontology` must have the model's files. It takes the model's settings."""
    with suppress(*_DAMAGE):
        with _opened(data) as archive:
            head, summary, space, arrays = map(archive.read, _PARTS)
        header = _Header.model_validate_json(head)
        if header.format != _FORMAT:
            raise Conflict(f"The model has format {header.format}. Upgrade Ontodex.")
        if header.ontology != content_digest(ontology.sources):
            raise Conflict(
                f"The model was made with {', '.join(header.files) or 'no ontology'}, and the "
                "collection has another ontology or version. Put it on the same files first."
            )
        if header.reading != ontology.settings:
            ontology = Ontology(ontology.sources, header.reading, ontology.edits)
        _opened(arrays).close()
        model = load_model(ontology, header.settings, summary, space, arrays).model
        if _is_sound(model) and len(model.lattice):
            return model
    raise InvalidInput(
        "That is not a model, or it is damaged. Give the model.zip that `ontodex cluster "
        "--format parquet` wrote."
    )


def _opened(data: bytes) -> ZipFile:
    archive = ZipFile(BytesIO(data))
    if any(one.compress_type for one in archive.infolist()):
        raise BadZipFile  # It could unpack to any size.
    if sum(one.file_size for one in archive.infolist()) > len(data):
        raise BadZipFile
    return archive


def _is_sound(model: Model) -> bool:
    """Kernels do not check their bounds, so a file's arrays must be checked here."""
    space, centroids, tree, clusters = (
        model.space,
        model.centroids,
        model.tree,
        model.summary.clusters,
    )
    k, merges = len(clusters), len(tree.heights)
    centroids.check_format(full_check=True)
    for iri in {term.concept for one in clusters for term in one.concepts if term.concept}:
        model.ontology.number(iri)
    return (
        centroids.shape[0] == k <= MAX_CLUSTERS
        and [one.id for one in clusters] == list(range(k))
        and all(0 <= one.size < 2**53 for one in clusters)
        and space.idf.shape == (len(space.concepts) + len(space.stems),)
        and all(isinstance(stem, str) for stem in space.stems)
        and 0 <= space.focus <= 1
        and 0 < space.decay <= 1
        and (space.focus > 0 or not len(space.concepts))
        and centroids.dtype == space.idf.dtype == np.float32
        and all(
            values.ndim == 1
            and values.dtype.kind == "f"
            and (np.isfinite(values) & (values >= 0)).all()
            for values in (centroids.data, space.idf, tree.heights)
        )
        and tree.children.dtype == np.int32
        and tree.children.shape == (merges, 2)
        and len(np.unique(tree.children)) == 2 * merges
        and bool(((tree.children >= 0) & (k + np.arange(merges) > tree.children.T).T).all())
    )
