"""The stored corrections, and what they mean under one ontology."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import orjson

from ontodex.index.requests import Page
from ontodex.index.store import Database, now
from ontodex.ontology.changes import namesakes
from ontodex.ontology.edits import LabelEdit, first_known
from ontodex.pipeline.ontology import Ontology
from ontodex.vectors.verdicts import Verdicts

Action = Literal["accept", "reject", "suppress", "synonym"]
Origin = Literal["person", "document"]


@dataclass(frozen=True)
class Correction:
    id: int
    action: Action
    document: str | None
    label: str | None  # what is suppressed, or the synonym
    stated_concept: str | None  # the IRI that it was made with
    origin: Origin  # a person made it, or a document arrived with the subject
    by: str | None
    created: str
    concept: str | None  # what it applies to now, which may be a replacement
    concept_label: str | None
    active: bool  # false while the ontology lacks its concept


class Table:
    """One collection's corrections. `coming` has replacements that are not stored yet."""

    def __init__(self, database: Database, collection: int, coming: Mapping[str, str]) -> None:
        self._database, self._key, self._coming = database, collection, coming

    def count(self, where: str = "1", parameters: Sequence[object] = ()) -> int:
        query = f"SELECT count(*) FROM corrections WHERE collection = ? AND {where}"
        return int(self._database.execute(query, [self._key, *parameters]).fetchone()[0])

    def select(
        self, ontology: Ontology, where: str = "1", parameters: Sequence[object] = ()
    ) -> list[Correction]:
        """`where` is an SQL condition, which may end with an order and a limit."""
        rows = self._database.execute(
            "SELECT id, action, document, label, concept, origin, by, created FROM corrections"
            f" WHERE collection = ? AND {where}",
            [self._key, *parameters],
        ).fetchall()
        chains = self.chains(row[4] for row in rows)
        found = []
        for row in rows:
            at = first_known(chains[row[4]], ontology.numbers) if row[4] else None
            iri = None if at is None else ontology.concepts.iris[at]
            now = iri, iri and ontology.label(iri), bool(iri or not row[4])
            found.append(Correction(*row, *now))  # type: ignore[call-arg]
        return found

    def page(
        self, ontology: Ontology, document: str | None, offset: int, limit: int
    ) -> Page[Correction]:
        """Those of one document, or all, oldest first."""
        where, chosen = ("1", []) if document is None else ("document = ?", [str(document)])
        paged = f"{where} ORDER BY id LIMIT ? OFFSET ?"
        found = self.select(ontology, paged, [*chosen, limit, offset])
        return Page(self.count(where, chosen), offset, limit, found)

    def of_documents(self, ontology: Ontology, ids: Sequence[str]) -> list[Correction]:
        """Where two disagree the later one holds: documents' own come first, then by age."""
        if not self._database.execute(
            "SELECT 1 FROM corrections WHERE collection = ? LIMIT 1", [self._key]
        ).fetchone():
            return []
        where = "document IN (SELECT value FROM json_each(?)) ORDER BY origin = 'person', id"
        return self.select(ontology, where, [orjson.dumps(ids).decode()])

    def verdicts(self, ontology: Ontology, ids: Sequence[str]) -> Verdicts | None:
        """For these documents, in this order. None if there are none."""
        if not (found := [one for one in self.of_documents(ontology, ids) if one.active]):
            return None
        place = {id: at for at, id in enumerate(ids)}
        accepted = {
            (place[one.document], ontology.number(one.concept)): one.action == "accept"
            for one in found
            if one.document is not None and one.concept
        }
        return Verdicts.of(accepted, len(ids), len(ontology))

    def label_edits(self, without: int | None = None) -> tuple[LabelEdit, ...]:
        rows = self._database.execute(
            "SELECT action, label, concept FROM corrections"
            " WHERE collection = ? AND document IS NULL AND id IS NOT ? ORDER BY id",
            [self._key, without],
        ).fetchall()
        chains = self.chains(concept for *_, concept in rows)
        return tuple(
            LabelEdit(action == "synonym", label, chains.get(concept, ()))
            for action, label, concept in rows
        )

    def insert(
        self,
        action: Action,
        document: str | None,
        label: str | None,
        concept: str | None,
        *,
        origin: Origin = "person",
        by: str | None = None,
    ) -> int:
        (id,) = self._database.execute(
            "INSERT INTO corrections VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            [self._key, action, document, label, concept, origin, by, now()],
        ).fetchone()
        return int(id)

    def delete(self, where: str, parameters: Sequence[object]) -> None:
        query = f"DELETE FROM corrections WHERE collection = ? AND {where}"
        self._database.execute(query, [self._key, *parameters])

    def chains(self, iris: Iterable[str | None]) -> Mapping[str, tuple[str, ...]]:
        """Each IRI, followed by every replacement that a version has stated for it."""
        chains: dict[str, tuple[str, ...]] = {iri: (iri,) for iri in iris if iri}
        if chains:
            query = (
                "SELECT concept, heir FROM heirs WHERE collection = ?"
                " AND concept IN (SELECT value FROM json_each(?)) ORDER BY rowid DESC"
            )
            listed = orjson.dumps(list(chains)).decode()
            for iri, heir in self._database.execute(query, [self._key, listed]):
                chains[iri] += (heir,)
        for iri in chains.keys() & self._coming.keys():
            chains[iri] += (self._coming[iri],)
        return chains

    def renamed(self, old: Ontology, new: Ontology) -> dict[str, str]:
        """For concepts that a new version has only under another IRI, that IRI."""
        lost = {
            iri: at
            for iri, chain in self.chains(self._concepts()).items()
            if (at := first_known(chain, old.numbers)) is not None
            and first_known(chain, new.numbers) is None
        }
        heirs = namesakes(old.concepts, new.concepts).tolist() if lost else []
        return {iri: new.concepts.iris[heirs[at]] for iri, at in lost.items() if heirs[at] >= 0}

    def _concepts(self) -> list[str]:
        query = "SELECT DISTINCT concept FROM corrections WHERE collection = ?"
        return [iri for (iri,) in self._database.execute(query, [self._key])]

    def note_heirs(self, ontology: Ontology, iris: Iterable[str] | None = None) -> None:
        """Remember this version's replacements, since a later one may no longer state them."""
        for iri, chain in self.chains(self._concepts() if iris is None else iris).items():
            at = first_known(chain, ontology.numbers)
            if at is not None and (heir := ontology.concepts.iris[at]) != iri:
                query = "INSERT OR IGNORE INTO heirs VALUES (?, ?, ?)"
                self._database.execute(query, [self._key, iri, heir])
