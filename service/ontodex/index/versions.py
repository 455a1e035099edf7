"""Stored ontology versions, and the readings that collections and clusterings make of them."""

from dataclasses import dataclass
from typing import Any

import orjson

from ontodex.errors import NotFound
from ontodex.index.memo import Memo
from ontodex.index.requests import CollectionSettings
from ontodex.index.store import Database, now
from ontodex.ontology.edits import LabelEdit
from ontodex.pipeline.cache import content_digest
from ontodex.pipeline.ontology import Ontology, ontology_from
from ontodex.pipeline.sources import SHIPPED
from ontodex.settings import OntologySettings, Settings
from ontodex_loaders.source import Source

KEEP_VERSIONS = 20


class VersionId(Settings):
    name: str
    version: int


class Reading(Settings):
    """Everything that decides what a text matches."""

    ontologies: tuple[VersionId, ...]
    settings: OntologySettings
    edits: tuple[LabelEdit, ...] = ()

    @property
    def names(self) -> list[str]:
        return [one.name for one in self.ontologies]

    @property
    def ontology(self) -> str | list[str] | None:
        """As a caller would name it."""
        return self.names if len(self.names) > 1 else next(iter(self.names), None)

    @property
    def version(self) -> int | list[int] | None:
        versions = [one.version for one in self.ontologies]
        return versions if len(versions) > 1 else next(iter(versions), None)


@dataclass(frozen=True)
class Version:
    name: str
    version: int
    previous: int | None  # what a rollback restores
    active: bool
    created: str
    digest: str
    language: str
    report: dict[str, Any]

    @property
    def id(self) -> VersionId:
        return VersionId(name=self.name, version=self.version)


def list_versions(database: Database, name: str) -> list[Version]:
    """Newest first."""
    rows = database.execute(
        "SELECT version, previous, active, created, digest, language, report"
        " FROM ontology_versions WHERE name = ? ORDER BY version DESC",
        [name],
    )
    return [
        Version(
            name, version, previous, bool(active), created, digest, language, orjson.loads(text)
        )
        for version, previous, active, created, digest, language, text in rows
    ]


def find_active(database: Database, name: str) -> Version | None:
    return next((version for version in list_versions(database, name) if version.active), None)


def active_version(database: Database, name: str) -> Version:
    if (version := find_active(database, name)) is None:
        raise NotFound(
            f"No ontology {name!r}. Loaded: {', '.join(ontology_names(database))}. "
            f"Add one with PUT /api/ontologies/{name}."
        )
    return version


def ontology_names(database: Database) -> list[str]:
    rows = database.execute("SELECT name FROM ontology_versions WHERE active")
    return sorted({*SHIPPED, *(name for (name,) in rows)})


def add_version(database: Database, name: str, ontology: Ontology) -> VersionId:
    """Store `ontology` as the next version, which is not yet active."""
    versions, previous = list_versions(database, name), find_active(database, name)
    number = versions[0].version + 1 if versions else 1
    report = orjson.dumps(ontology.report.as_dict()).decode()
    facts = now(), content_digest(ontology.sources), ontology.settings.language, report
    database.execute(
        "INSERT INTO ontology_versions VALUES (?, ?, ?, 0, ?, ?, ?, ?)",
        [name, number, previous and previous.version, *facts],
    )
    database.executemany(
        "INSERT INTO ontology_files VALUES (?, ?, ?, ?)",
        [(name, number, source.name, source.data) for source in ontology.sources],
    )
    return VersionId(name=name, version=number)


def activate(database: Database, name: str, version: int | None) -> None:
    database.execute(
        "UPDATE ontology_versions SET active = version IS ? WHERE name = ?", [version, name]
    )


def prune_versions(database: Database) -> None:
    """Drop the versions that nothing uses, except the latest few of an ontology that exists."""
    database.execute(
        """
        DELETE FROM ontology_versions AS old
        WHERE NOT active
          AND (name, version) NOT IN (
            SELECT json_extract(value, '$.name'), json_extract(value, '$.version')
            FROM (SELECT reading FROM collections UNION SELECT reading FROM clusterings),
                 json_each(reading, '$.ontologies'))
          AND NOT EXISTS (
            SELECT 1 FROM ontology_versions AS live
            WHERE live.name = old.name AND live.active
              AND (old.version = live.previous OR old.version > live.version - ?))
        """,
        [KEEP_VERSIONS],
    )


def sources_of(database: Database, version: VersionId) -> tuple[Source, ...]:
    rows = database.execute(
        "SELECT file, data FROM ontology_files WHERE name = ? AND version = ? ORDER BY rowid",
        [version.name, version.version],
    )
    return tuple(Source(*row) for row in rows)


def revised(database: Database, before: Reading | None, wanted: CollectionSettings) -> Reading:
    """`before` with the changes that `wanted` gives, on each ontology's active version."""
    names = before.names if before else ["wordnet"]
    if "ontology" in wanted.model_fields_set:
        names = list(dict.fromkeys(wanted.ontology or ()))
    versions = [active_version(database, name) for name in names]
    if before is None:
        kept: dict[str, Any] = {"language": versions[0].language} if versions else {}
    elif before.names == names:
        kept = before.settings.model_dump()
    else:
        kept = before.settings.model_dump(include={"language", "stop_words"})
    settings = OntologySettings.parse(kept | wanted.changes())
    ids, edits = tuple(version.id for version in versions), before.edits if before else ()
    return Reading(ontologies=ids, settings=settings, edits=edits)


class Loader:
    """Turns readings into loaded ontologies, and keeps the latest few."""

    def __init__(self) -> None:
        self._loaded: Memo[Ontology] = Memo(16)

    def __call__(self, database: Database, reading: Reading) -> Ontology:
        # Keyed by content, since a deleted ontology's name and numbers can come back.
        query = "SELECT digest FROM ontology_versions WHERE name = ? AND version = ?"
        digests = tuple(
            database.execute(query, [one.name, one.version]).fetchone()
            for one in reading.ontologies
        )

        def load() -> Ontology:
            sources = [source for one in reading.ontologies for source in sources_of(database, one)]
            return ontology_from(tuple(dict.fromkeys(sources)), reading.settings, reading.edits)

        return self._loaded.get((digests, reading.settings, reading.edits), load)
