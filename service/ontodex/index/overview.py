"""What is told of a collection as a whole."""

from dataclasses import dataclass
from typing import Any

from ontodex.index.snapshot import Snapshot


@dataclass(frozen=True)
class CollectionInfo:
    name: str
    created: str
    document_count: int
    ontology: str | list[str] | None
    ontology_version: int | list[int] | None
    settings: dict[str, Any]
    current: int | None  # the id of the current clustering


def info_of(snapshot: Snapshot) -> CollectionInfo:
    reading = snapshot.reading
    facts = snapshot.name, snapshot.created, snapshot.document_count
    settings = reading.settings.model_dump(mode="json")
    return CollectionInfo(*facts, reading.ontology, reading.version, settings, snapshot.current)
