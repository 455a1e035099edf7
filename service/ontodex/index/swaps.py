"""Moving collections to another ontology, version or settings.

The work is done aside, from a snapshot, and lands in one transaction: a reader sees all of the old
view or all of the new one.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from ontodex.compute import Progress
from ontodex.index.requests import CollectionSettings
from ontodex.index.runs import Run, make_current, rerun, store_run
from ontodex.index.snapshot import Snapshot, State
from ontodex.index.statistics import begin_generation
from ontodex.index.store import Database, now
from ontodex.index.versions import Reading, prune_versions, revised


class Overtaken(Exception):
    """Another write changed what the work was based on, so it has to be done again."""


@dataclass(frozen=True)
class Swap:
    collection: str
    basis: tuple[int, Reading, int | None]
    reading: Reading
    renamed: Mapping[str, str]
    run: Run | None


def create_or_swap(
    state: State, name: str, wanted: CollectionSettings, progress: Progress
) -> Snapshot:
    """The snapshot that it returns has ended, so only its own fields can be read."""
    while True:
        with suppress(Overtaken):
            with state.store.reading() as database:
                before = state.find(database, name)
                earlier = before.reading if before else None
                reading = revised(database, earlier, wanted)
                if before and before.reading == reading:
                    return before
                edits = {"edits": before.corrections.label_edits() if before else ()}
                reading = reading.model_copy(update=edits)
                ontology = state.load(database, reading)
                ontology.analyser()  # Compiled now, so that no write waits for it.
                swap = before and prepare_swap(
                    before, before.seen_through(reading, ontology), progress
                )
            progress("storing the result", 0.95)
            with state.store.writing() as database:
                if revised(database, earlier, wanted).ontologies != reading.ontologies:
                    raise Overtaken
                if swap:
                    land_swap(state, database, swap)
                elif state.find(database, name):
                    raise Overtaken
                else:
                    create_collection(state, database, name, reading)
                return state.snapshot(database, name)


def prepare_swap(before: Snapshot, after: Snapshot, progress: Progress) -> Swap:
    progress(f"re-indexing {before.name}", 0.0)
    run = rerun(before, after, progress)
    return Swap(before.name, _basis(before), after.reading, after.renamed, run)


def land_swap(state: State, database: Database, swap: Swap) -> None:
    found = state.find(database, swap.collection)
    if found is None or _basis(found) != swap.basis:
        raise Overtaken
    query = "UPDATE collections SET reading = ? WHERE key = ?"
    database.execute(query, [swap.reading.model_dump_json(), found.key])
    snapshot = begin_generation(state.revise(database, swap.collection))
    replace(snapshot, renamed=swap.renamed).corrections.note_heirs(snapshot.ontology)
    make_current(snapshot, None)  # The snapshot still knows it, for the rerun's lineage.
    if swap.run is not None:
        store_run(snapshot, swap.run, publish=True)
    prune_versions(database)


def create_collection(state: State, database: Database, name: str, reading: Reading) -> Snapshot:
    database.execute(
        "INSERT INTO collections VALUES (NULL, ?, ?, ?, '', 0, 0, 0, NULL, 0)",
        [name, now(), reading.model_dump_json()],
    )
    return begin_generation(state.snapshot(database, name))


def _basis(snapshot: Snapshot) -> tuple[int, Reading, int | None]:
    return snapshot.key, snapshot.reading, snapshot.current
