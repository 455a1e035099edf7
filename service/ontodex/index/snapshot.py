"""One collection at one moment. Every read and write of it goes through a snapshot."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np
import orjson

from ontodex.compute import Longs, lazy
from ontodex.errors import NotFound
from ontodex.index.corrections.table import Correction, Table
from ontodex.index.memo import Memo
from ontodex.index.parsers import Parsers
from ontodex.index.requests import IndexSettings
from ontodex.index.rows import Row, in_batches
from ontodex.index.statistics import load_statistics
from ontodex.index.store import Database, Store
from ontodex.index.tallies import RunningSums
from ontodex.index.versions import Loader, Reading
from ontodex.pipeline.ontology import Ontology
from ontodex.pipeline.packing import StoredModel, load_model
from ontodex.settings import ClusterSettings
from ontodex.vectors.analysis import Analysis
from ontodex.vectors.subjects import Statistics


class State:
    """The store, and what has been loaded from it."""

    def __init__(self, store: Store, settings: IndexSettings) -> None:
        self.store, self.settings = store, settings
        self.load, self.parsers = Loader(), Parsers(settings)
        self.models: Memo[StoredModel] = Memo(32)
        self.sums: Memo[RunningSums] = Memo(64)
        self.statistics: Memo[Statistics] = Memo(32)

    @contextmanager
    def reading(self, collection: str) -> Iterator["Snapshot"]:
        with self.store.reading() as database:
            yield self.snapshot(database, collection)

    @contextmanager
    def writing(self, collection: str) -> Iterator["Snapshot"]:
        """The snapshot's `revision` is that of this write."""
        with self.store.writing() as database:
            yield self.revise(database, collection)

    def revise(self, database: Database, collection: str) -> "Snapshot":
        database.execute(
            "UPDATE collections SET revision = revision + 1 WHERE name = ?", [collection]
        )
        return self.snapshot(database, collection)

    def snapshot(self, database: Database, collection: str) -> "Snapshot":
        if (found := self.find(database, collection)) is None:
            raise NotFound(
                f"No collection {collection!r}. Post documents to it, or create it with "
                f"PUT /api/collections/{collection}."
            )
        return found

    def find(self, database: Database, collection: str) -> "Snapshot | None":
        row = database.execute(
            "SELECT reading, key, name, created, generation, revision, documents, counted, current"
            " FROM collections WHERE name = ?",
            [collection],
        ).fetchone()
        return (
            Snapshot(self, database, Reading.model_validate_json(row[0]), *row[1:]) if row else None
        )


@dataclass(frozen=True)
class Snapshot:
    state: State
    database: Database
    reading: Reading
    key: int
    name: str
    created: str
    generation: str
    revision: int
    document_count: int
    counted: int
    current: int | None
    renamed: Mapping[str, str] = field(default_factory=dict)  # see `Table.renamed`

    @lazy
    def ontology(self) -> Ontology:
        return self.state.load(self.database, self.reading)

    @lazy
    def statistics(self) -> Statistics:
        return self.state.statistics.get(self.generation, lambda: load_statistics(self))

    def refreshed(self) -> "Snapshot":
        """The collection after what this transaction has written."""
        return self.state.snapshot(self.database, self.name)

    def seen_through(self, reading: Reading, ontology: Ontology) -> "Snapshot":
        """The same documents under an ontology that need not be in the store yet."""
        other = replace(self, reading=reading)
        vars(other)["ontology"] = ontology
        return other

    def rows(self, where: str = "1", parameters: Sequence[object] = ()) -> Iterator[Row]:
        """`where` is an SQL condition, which may end with an order and a limit."""
        query = "SELECT number, id, title, text, metadata FROM documents WHERE collection = ? AND "
        return map(Row._make, self.database.execute(query + where, [self.key, *parameters]))

    def rows_of(
        self, column: str, values: Sequence[object], *, texts: bool = True
    ) -> Iterator[Row]:
        """The rows with these ids or numbers, in that order. Without `texts`, those are empty."""
        text = "text" if texts else "''"
        query = (
            f"SELECT number, d.id, title, {text}, metadata FROM json_each(?)"
            f" CROSS JOIN documents AS d ON d.{column} = value AND collection = ?"
        )
        listed = orjson.dumps(values).decode()
        return map(Row._make, self.database.execute(query, [listed, self.key]))

    def drawn(self, numbers: Longs, most: int) -> Iterator[Row]:
        """A seeded sample of the rows with these numbers, in random order."""
        return self.rows_of("number", np.random.default_rng(0).permutation(numbers)[:most].tolist())

    def row(self, id: str) -> Row:
        if (row := next(self.rows("id = ?", [id]), None)) is None:
            raise NotFound(f"No document {id!r} in the collection {self.name!r}.")
        return row

    def changed(self, since: int) -> Iterator[list[Row]]:
        """The documents written after that revision, in batches."""
        return in_batches(self.rows("revision > ?", [since]))

    def deleted(self, since: int) -> list[str]:
        """The ids that were deleted after that revision of this generation, and are still gone."""
        rows = self.database.execute(
            "SELECT DISTINCT id FROM deletions AS gone WHERE collection = ?1 AND revision > ?2"
            " AND NOT EXISTS (SELECT 1 FROM documents WHERE collection = ?1 AND id = gone.id)",
            [self.key, since],
        )
        return [id for (id,) in rows]

    def analyse(self, rows: Sequence[Row], *, spans: bool = False) -> Analysis:
        """With the documents' corrections."""
        verdicts = self.corrections.verdicts(self.ontology, [row.id for row in rows])
        texts = [row.full_text for row in rows]
        return self.ontology.analyser()(texts, spans=spans, verdicts=verdicts)

    @property
    def corrections(self) -> Table:
        return Table(self.database, self.key, self.renamed)

    def corrections_by_document(self, rows: Sequence[Row]) -> dict[str | None, list[Correction]]:
        grouped: dict[str | None, list[Correction]] = {}
        for one in self.corrections.of_documents(self.ontology, [row.id for row in rows]):
            grouped.setdefault(one.document, []).append(one)
        return grouped

    def model(self, clustering: int) -> StoredModel:
        reading, settings, created, redacted = self.database.execute(
            "SELECT reading, settings, created, redacted FROM clusterings WHERE id = ?",
            [clustering],
        ).fetchone()

        def load() -> StoredModel:
            query = "SELECT summary, space, arrays FROM models WHERE clustering = ?"
            ontology = self.state.load(self.database, Reading.model_validate_json(reading))
            parts = self.database.execute(query, [clustering]).fetchone()
            return load_model(ontology, ClusterSettings.model_validate_json(settings), *parts)

        # The id of a transaction that was rolled back is used again.
        return self.state.models.get((clustering, created, redacted), load)
