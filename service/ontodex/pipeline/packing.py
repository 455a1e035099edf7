"""A clustering's model as stored: JSON and plain arrays, with concepts by IRI."""

from dataclasses import dataclass, field, fields
from io import BytesIO
from typing import Any

import numpy as np
import orjson
from pydantic import TypeAdapter
from scipy.sparse import csr_array

from ontodex.clustering.tree import Tree
from ontodex.compute import Longs
from ontodex.pipeline.clusters import Summary
from ontodex.pipeline.model import Model
from ontodex.pipeline.ontology import Ontology
from ontodex.settings import ClusterSettings
from ontodex.vectors.weighting import Space

_SUMMARY = TypeAdapter(Summary)
_CONCEPT_FIELDS = ("concepts", "rare")  # of `Space`; numbers would not outlive a change of compiler


@dataclass(frozen=True)
class StoredModel:
    model: Model
    dendrogram: Tree | None = None
    # The document number of each of the dendrogram's leaves.
    leaves: Longs = field(default_factory=lambda: np.empty(0, np.int64))


def dump_model(stored: StoredModel) -> tuple[bytes, bytes, bytes]:
    """The columns of the `models` table."""
    model, iris = stored.model, stored.model.ontology.concepts.iris
    centroids = model.centroids
    arrays: dict[str, Any] = {"leaves": stored.leaves, "centroids": centroids.data}
    arrays |= {"columns": centroids.indices, "starts": centroids.indptr}
    for name, tree in (("tree", model.tree), ("dendrogram", stored.dendrogram)):
        if tree is not None:
            arrays |= {f"{name}_children": tree.children, f"{name}_heights": tree.heights}
    space = {}
    for part in fields(Space):
        value = getattr(model.space, part.name)
        if part.name in _CONCEPT_FIELDS:
            space[part.name] = [iris[at] for at in value.tolist()]
        elif isinstance(value, np.ndarray):
            arrays[f"space_{part.name}"] = value
        else:
            space[part.name] = value
    packed = BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    as_json = orjson.dumps(space, option=orjson.OPT_SERIALIZE_NUMPY)
    return _SUMMARY.dump_json(model.summary), as_json, packed.getvalue()


def load_model(
    ontology: Ontology, settings: ClusterSettings, summary: bytes, space: bytes, packed: bytes
) -> StoredModel:
    arrays, parts = dict(np.load(BytesIO(packed))), orjson.loads(space)
    for name in _CONCEPT_FIELDS:
        parts[name] = np.array([ontology.number(iri) for iri in parts[name]], np.int32)
    parts |= {name[6:]: array for name, array in arrays.items() if name.startswith("space_")}
    loaded, k = Space(**parts), len(arrays["starts"]) - 1
    centroids = csr_array(
        (arrays["centroids"], arrays["columns"], arrays["starts"]), shape=(k, len(loaded))
    )

    def tree(name: str, leaves: int) -> Tree:
        return Tree(leaves, arrays[f"{name}_children"], arrays[f"{name}_heights"])

    described = _SUMMARY.validate_json(summary)
    model = Model(ontology, settings, loaded, centroids, tree("tree", k), described)
    leaves = arrays["leaves"]
    return StoredModel(model, tree("dendrogram", len(leaves)) if len(leaves) else None, leaves)
