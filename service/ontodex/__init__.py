"""Ontology-driven indexing: tagged documents, readable clusters, a concept lattice and SPARQL."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ontodex.errors import (
        Busy,
        Cancelled,
        Conflict,
        InvalidInput,
        LimitExceeded,
        NotFound,
        OntodexError,
        StorageFailure,
        TimedOut,
    )
    from ontodex.index.backup import backup, restore
    from ontodex.index.index import Index, open
    from ontodex.pipeline.clusters import Cluster, Term
    from ontodex.pipeline.files import read_documents
    from ontodex.pipeline.lattices import Lattice
    from ontodex.pipeline.ontology import Match, Ontology, load_ontology
    from ontodex.pipeline.results import Clustering
    from ontodex.pipeline.runs import cluster, describe
    from ontodex.pipeline.shards import cluster_files, subjects_of_files
    from ontodex.pipeline.subjects import Subject, subjects
    from ontodex.pipeline.vectorizer import ConceptVectorizer

# Each name is imported when it is first used, so that the command line starts quickly.
_MODULES = {
    "errors": "Busy Cancelled Conflict InvalidInput LimitExceeded NotFound OntodexError "
    "StorageFailure TimedOut",
    "index.backup": "backup restore",
    "index.index": "Index open",
    "pipeline.clusters": "Cluster Term",
    "pipeline.files": "read_documents",
    "pipeline.lattices": "Lattice",
    "pipeline.ontology": "Match Ontology load_ontology",
    "pipeline.results": "Clustering",
    "pipeline.runs": "cluster describe",
    "pipeline.shards": "cluster_files subjects_of_files",
    "pipeline.subjects": "Subject subjects",
    "pipeline.vectorizer": "ConceptVectorizer",
}

__all__ = [
    "Busy",
    "Cancelled",
    "Cluster",
    "Clustering",
    "ConceptVectorizer",
    "Conflict",
    "Index",
    "InvalidInput",
    "Lattice",
    "LimitExceeded",
    "Match",
    "NotFound",
    "OntodexError",
    "Ontology",
    "StorageFailure",
    "Subject",
    "Term",
    "TimedOut",
    "backup",
    "cluster",
    "cluster_files",
    "describe",
    "load_ontology",
    "open",
    "read_documents",
    "restore",
    "subjects",
    "subjects_of_files",
]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names.split():
            return getattr(import_module(f"ontodex.{module}"), name)
    raise AttributeError(f"module 'ontodex' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
