"""An index's ontologies: uploading, versions, rollback and deletion."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from ontodex.compute import Progress
from ontodex.errors import Conflict, InvalidInput, NotFound
from ontodex.index import versions
from ontodex.index.previews import Preview, impact_on
from ontodex.index.requests import check_paging, checked_name
from ontodex.index.snapshot import Snapshot, State
from ontodex.index.store import Database
from ontodex.index.swaps import Overtaken, Swap, land_swap, prepare_swap
from ontodex.index.versions import Reading, Version, VersionId
from ontodex.ontology.changes import Changes, compare_concepts
from ontodex.pipeline.cache import content_digest
from ontodex.pipeline.ontology import Ontology, OntologyLike, load_ontology, ontology_from
from ontodex.pipeline.sources import SHIPPED, shipped_sources
from ontodex_loaders.source import Source


def no_progress(stage: str, share: float) -> None:
    """For callers who do not follow the work."""


@dataclass(frozen=True)
class OntologyEntry:
    name: str
    version: int | None  # None for a shipped ontology that has not been used yet
    concepts: int | None
    collections: list[str]  # those that use it


class Catalogue:
    """Here a string is always a name, never a path, except as the `source` of an upload."""

    def __init__(self, state: State) -> None:
        self._state = state

    def entries(self) -> list[OntologyEntry]:
        with self._state.store.reading() as database:
            entries = []
            for name in versions.ontology_names(database):
                active = versions.find_active(database, name)
                users = [one.name for one in self._users(database, name)]
                number, size = (
                    (active.version, active.report["concepts"]) if active else (None, None)
                )
                entries.append(OntologyEntry(name, number, size, users))
            return entries

    def active(self, name: str) -> Version:
        """The version in use, with its load report."""
        self.require([name])
        with self._state.store.reading() as database:
            return versions.active_version(database, name)

    def versions(self, name: str) -> list[Version]:
        """Newest first."""
        self.active(name)
        with self._state.store.reading() as database:
            return versions.list_versions(database, name)

    def load(self, name: str, **settings: Any) -> Ontology:
        """The active version, in the language that it was uploaded with unless one is given."""
        self.require([name])
        with self._state.store.reading() as database:
            active = versions.active_version(database, name)
            given = {key: value for key, value in settings.items() if value is not None}
            reading = {"ontologies": [active.id], "settings": {"language": active.language} | given}
            return self._state.load(database, Reading.parse(reading))

    def put(
        self,
        name: str,
        source: OntologyLike,
        *,
        language: str | None = None,
        isolated: bool = False,
        progress: Progress = no_progress,
    ) -> Version:
        """Store a new version, and move every collection that uses the ontology to it.

        If anything fails, the old version stays. Files equal to the active version change nothing.
        `isolated` reads `Source`s in a worker process, within limits of time and memory.
        """
        progress("loading the ontology", 0.0)
        ontology = self._read(name, source, language, isolated)
        content = content_digest(ontology.sources), ontology.settings.language
        while True:
            with suppress(Overtaken):
                with self._state.store.reading() as database:
                    known = versions.list_versions(database, name)
                    active = next((one for one in known if one.active), None)
                    if active and (active.digest, active.language) == content:
                        return active
                    target = VersionId(name=name, version=known[0].version + 1 if known else 1)
                    swaps = self._prepare(database, target, ontology.sources, progress)
                with self._state.store.writing() as database:
                    if versions.add_version(database, name, ontology) != target:
                        raise Overtaken
                    return self._land(database, target, swaps)

    def preview(
        self,
        name: str,
        source: OntologyLike,
        *,
        language: str | None = None,
        isolated: bool = False,
        limit: int = 50,
    ) -> Preview:
        """What `put` would change, with up to `limit` examples of each kind. Nothing is stored."""
        check_paging(0, limit)
        ontology = self._read(name, source, language, isolated)
        with self._state.store.reading() as database:
            active, changes = versions.find_active(database, name), None
            if active:
                old = self._stored(database, active, ontology.settings.language)
                changes = _compare(old, ontology, limit)
            moves = self._moves(database, VersionId(name=name, version=0), ontology.sources)
            impacts = [impact_on(*pair, limit) for pair in moves]
        version = active.version if active else None
        return Preview(name, version, ontology.report.as_dict(), changes, impacts)

    def compare(self, name: str, old: int, new: int, *, limit: int = 50) -> Changes:
        """The concepts that were added, removed, moved and relabelled between two versions."""
        check_paging(0, limit)
        self.active(name)
        with self._state.store.reading() as database:
            known = {one.version: one for one in versions.list_versions(database, name)}
            if missing := {old, new} - known.keys():
                raise NotFound(f"{name!r} has no version {min(missing)}. It has: {sorted(known)}.")
            pair = [self._stored(database, known[at], known[new].language) for at in (old, new)]
        return _compare(pair[0], pair[1], limit)

    def rollback(self, name: str, *, progress: Progress = no_progress) -> Version:
        """Restore the version that was active before this one, in every collection."""
        self.require([name])
        while True:
            with suppress(Overtaken):
                with self._state.store.reading() as database:
                    active = versions.active_version(database, name)
                    target = VersionId(name=name, version=active.previous or 0)
                    if not (sources := versions.sources_of(database, target)):
                        raise Conflict(f"The ontology {name!r} has no earlier version to restore.")
                    swaps = self._prepare(database, target, sources, progress)
                with self._state.store.writing() as database:
                    if versions.find_active(database, name) != active:
                        raise Overtaken
                    return self._land(database, target, swaps)

    def delete(self, name: str) -> None:
        """Clusterings keep the versions that they used. A shipped name returns to its own files."""
        checked_name("an ontology", name)
        with self._state.store.writing() as database:
            if users := [one.name for one in self._users(database, name)]:
                raise Conflict(
                    f"The ontology {name!r} is used by {', '.join(map(repr, users))}. "
                    "Swap or delete those collections first."
                )
            if name in SHIPPED:
                active = versions.find_active(database, name)
                if not active or active.digest == content_digest(shipped_sources(name)):
                    raise Conflict(f"The ontology {name!r} ships with Ontodex and stays.")
            versions.active_version(database, name)
            versions.activate(database, name, None)
            versions.prune_versions(database)

    def require(self, names: Iterable[str]) -> None:
        """Store a shipped ontology on first use, so that an upgrade changes no result."""
        for name in names:
            with self._state.store.reading() as database:
                if versions.find_active(database, checked_name("an ontology", name)):
                    continue
                if name not in SHIPPED:
                    versions.active_version(database, name)
            ontology = load_ontology(name)
            with self._state.store.writing() as database:
                if not versions.find_active(database, name):
                    added = versions.add_version(database, name, ontology)
                    versions.activate(database, name, added.version)

    def adopt(self, source: OntologyLike, language: str | None = None) -> list[str]:
        """Stored names for what `load_ontology` takes. Files and graphs are stored as needed."""
        parts: Sequence[Any]
        parts = source if isinstance(source, list | tuple) else [] if source is None else [source]
        known = {entry.name for entry in self.entries()}
        names = [part for part in parts if isinstance(part, str) and part in known]
        if rest := [part for part in parts if not (isinstance(part, str) and part in known)]:
            try:
                ontology = load_ontology(rest, language=language)
            except NotFound as error:
                raise NotFound(f"{error} This index has: {', '.join(sorted(known))}.") from None
            if ontology:
                stem = re.sub(
                    r"\W", "_", PurePosixPath(ontology.sources[0].name).name.split(".")[0]
                )
                name = f"{stem[:80] or 'ontology'}-{content_digest(ontology.sources)[:8]}"
                names.append(self.put(name, ontology).name)
        return names

    def _users(self, database: Database, name: str) -> list[Snapshot]:
        rows = database.execute("SELECT name FROM collections ORDER BY name").fetchall()
        snapshots = (self._state.snapshot(database, collection) for (collection,) in rows)
        return [snapshot for snapshot in snapshots if name in snapshot.reading.names]

    def _moves(
        self, database: Database, target: VersionId, sources: Sequence[Source]
    ) -> Iterator[tuple[Snapshot, Snapshot]]:
        """Each collection that uses the ontology, as it is and as it would be under `target`."""
        for before in self._users(database, target.name):
            moved = [
                target if one.name == target.name else one for one in before.reading.ontologies
            ]
            files = [
                file
                for one in moved
                for file in (sources if one == target else versions.sources_of(database, one))
            ]
            read = partial(ontology_from, tuple(dict.fromkeys(files)), before.reading.settings)
            try:
                renamed = before.corrections.renamed(before.ontology, read(()))
            except (InvalidInput, NotFound) as error:
                raise Conflict(
                    f"The collection {before.name!r} cannot use this version: {error}"
                ) from None
            after = replace(before, renamed=renamed)
            changes = {"ontologies": tuple(moved), "edits": after.corrections.label_edits()}
            reading = before.reading.model_copy(update=changes)
            yield before, after.seen_through(reading, read(reading.edits))

    def _prepare(
        self, database: Database, target: VersionId, sources: Sequence[Source], progress: Progress
    ) -> list[Swap]:
        swaps = [prepare_swap(*pair, progress) for pair in self._moves(database, target, sources)]
        progress("storing the result", 0.95)
        return swaps

    def _read(self, name: str, source: Any, language: str | None, isolated: bool) -> Ontology:
        with self._state.store.reading() as database:
            active = versions.find_active(database, checked_name("an ontology", name))
        load = self._state.parsers.ontology if isolated else load_ontology
        ontology = load(source, language=language or (active.language if active else None))
        if not ontology:
            raise InvalidInput("No ontology file was given.")
        return ontology

    def _stored(self, database: Database, version: Version, language: str) -> Ontology:
        reading = Reading.parse({"ontologies": [version.id], "settings": {"language": language}})
        return self._state.load(database, reading)

    def _land(self, database: Database, target: VersionId, swaps: list[Swap]) -> Version:
        users = self._users(database, target.name)
        if [one.name for one in users] != [swap.collection for swap in swaps]:
            raise Overtaken
        versions.activate(database, target.name, target.version)
        for swap in swaps:
            land_swap(self._state, database, swap)
        versions.prune_versions(database)
        return versions.active_version(database, target.name)


def _compare(old: Ontology, new: Ontology, limit: int) -> Changes:
    return compare_concepts(old.concepts, new.concepts, language=new.settings.language, limit=limit)
