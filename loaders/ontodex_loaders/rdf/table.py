"""A table of terms, broader terms and synonyms, as SKOS."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad

from ontodex_loaders.errors import LoadError
from ontodex_loaders.rdf.formats import SUPPORTED, NotAnOntology
from ontodex_loaders.rdf.terms import LOCAL, RDF, SKOS, named_node, tagged
from ontodex_loaders.source import Source
from ontodex_loaders.tables import Table, column_key, read_tables

# Each role's column names, without spaces or a plural s. For the term, the earliest wins.
_NAMES = {
    "term": "term preferredterm preflabel preferredlabel descriptor label concept name heading "
    "subject keyword topic",
    "id": "id uri iri identifier code notation termid conceptid concepturi",
    "broader": "broader broaderterm broaderconcept bt parent parentterm parentid broaderid "
    "parentcode hypernym subclassof isa",
    "narrower": "narrower narrowerterm narrowerconcept nt child children",
    "related": "related relatedterm rt seealso",
    "altLabel": "synonym altlabel alternativelabel alternatelabel alternativeterm alias aliases "
    "uf usedfor usefor variant nonpreferredterm",
    "use": "use useinstead",
    "definition": "definition description scopenote sn note",
}
_ROLES = {
    prefix + name + plural: role
    for role, names in _NAMES.items()
    for name in names.split()
    for prefix in ("", "skos")
    for plural in ("", "s")
}
_OFTEN_MISSPELT = ("broader", "narrower", "synonyms")
_LINKS = ("broader", "narrower", "related")
_COLUMN = re.compile(r"(.*?)(?:@([A-Za-z_-]+)|\s*\(.*\))?[\s_]*\d*")
_SEPARATOR = re.compile(r"[;|\n]")
_COMMA = re.compile(r",(?!\d)(?![^(),]*\))")


class _Value(NamedTuple):
    role: str
    text: str
    language: str


class _Entry(NamedTuple):
    where: str
    term: str
    id: str
    values: list[_Value]


def term_tables(source: Source) -> list[Table]:
    """The sheets that have a column of terms."""
    tables = read_tables(source, _ROLES)
    if found := [table for table in tables if _term_column(table)]:
        return found
    columns = ", ".join(column for table in tables for column in table.columns)
    raise NotAnOntology(
        f"{source.name} is not RDF, nor a table with a column named term: its header is "
        f"{columns[:120]!r}. {SUPPORTED}"
    )


def table_quads(tables: list[Table]) -> Iterator[Quad]:
    """Rows with the same id, or else the same term, describe one concept."""
    entries = [entry for table in tables for entry in _entries(table)]
    referring = [one for one in entries if any(value.role == "use" for value in one.values)]
    entries = [one for one in entries if all(value.role != "use" for value in one.values)]
    concepts = _Concepts(entries)
    for entry in referring:  # "fiddle USE violin" gives violin a synonym.
        for name in (n for v in entry.values if v.role == "use" for n in concepts.split(v.text)):
            target, is_new = concepts.find(name, entry.where)
            yield from _declare(target, name) if is_new else ()
            for label in (value for value in entry.values if value.role == "prefLabel"):
                yield Quad(target, NamedNode(SKOS + "altLabel"), tagged(label.text, label.language))
    for entry in entries:
        node = concepts.of(entry)
        yield from _declare(node, "")
        for role, text, language in entry.values:
            if role in _LINKS:
                for name in concepts.split(text):
                    target, is_new = concepts.find(name, entry.where)
                    yield from _declare(target, name) if is_new else ()
                    if target != node:  # Some exports give a top term as its own parent.
                        yield Quad(node, NamedNode(SKOS + role), target)
            else:
                for part in concepts.split(text) if role == "altLabel" else [text]:
                    yield Quad(node, NamedNode(SKOS + role), tagged(part, language))


def _declare(node: NamedNode, label: str) -> Iterator[Quad]:
    yield Quad(node, NamedNode(RDF + "type"), NamedNode(SKOS + "Concept"))
    if label and "://" not in label:
        yield Quad(node, NamedNode(SKOS + "prefLabel"), Literal(label))


def _heading(column: str) -> tuple[str, str]:
    """A column's key and language. `Synonym 2` and `Synonyms (optional)` are synonyms too."""
    parts = _COLUMN.fullmatch(column[:100])
    return (column_key(parts[1]), parts[2] or "") if parts else ("", "")


def _term_column(table: Table) -> str | None:
    keys = {column: _heading(column)[0] for column in table.columns}
    columns = [column for column, key in keys.items() if _ROLES.get(key) == "term"]
    return min(columns, key=lambda column: list(_ROLES).index(keys[column]), default=None)


def _entries(table: Table) -> Iterator[_Entry]:
    headings = {column: _heading(column) for column in table.columns}
    main = _term_column(table) or ""
    roles = {_ROLES.get(key) for key, _ in headings.values()}
    lacking = [name for name in _OFTEN_MISSPELT if _ROLES[name] not in roles]
    for column, (key, _) in headings.items():
        if key not in _ROLES and (meant := get_close_matches(key, lacking, 1, 0.8)):
            raise LoadError(
                f"{table.where}: the column {column!r} would be ignored. If it means "
                f"{meant[0]!r}, call it that. If not, give it a less similar name."
            )
    for row in table.rows:
        where = f"{table.where}, line {row.line}"
        if row.fault:
            raise LoadError(f"{where}: {row.fault}.")
        values, identifier = [], ""
        for column, cell in row.values.items():
            key, language = headings[column]
            role, text = _ROLES.get(key), unicodedata.normalize("NFC", str(cell))
            if role == "id":
                identifier = identifier or text
            elif role == "term":
                if column == main or language:
                    values.append(_Value("prefLabel", " ".join(text.split()), language))
            elif role:
                values.append(_Value(role, text, language))
        if term := next((value.text for value in values if value.role == "prefLabel"), ""):
            yield _Entry(where, term, identifier, values)
        elif values:
            raise LoadError(f"{where} has no term. Fill in the column {main!r}, or delete the row.")


class _Concepts:
    """Finds the concept that a cell names, by id or by term."""

    def __init__(self, entries: list[_Entry]) -> None:
        self.exact: dict[str, set[NamedNode]] = {}
        self.folded: dict[str, set[NamedNode]] = {}
        for entry in entries:
            self.exact.setdefault(entry.term, set()).add(self.of(entry))
            self.folded.setdefault(_folded(entry.term), set()).add(self.of(entry))
        self.exact |= {entry.id: {self.of(entry)} for entry in entries if entry.id}
        self.has_separator = any(
            _SEPARATOR.search(value.text)
            for entry in entries
            for value in entry.values
            if value.role in (*_LINKS, "altLabel")
        )

    def of(self, entry: _Entry) -> NamedNode:
        return _node(entry.id or entry.term)

    def split(self, cell: str) -> list[str]:
        """Commas separate only in a table with no other separator, since terms contain them."""
        known = cell in self.exact or _folded(cell) in self.folded
        parts = [cell] if known else (_SEPARATOR if self.has_separator else _COMMA).split(cell)
        return [" ".join(part.split()) for part in parts if re.search(r"\w", part)]

    def find(self, name: str, where: str) -> tuple[NamedNode, bool]:
        """The concept, and whether it has to be made because it has no row."""
        found = self.exact.get(name) or self.folded.get(_folded(name))
        if not found:
            self.folded[_folded(name)] = {_node(name)}
            return _node(name), True
        if len(found) > 1:
            raise LoadError(f"{where}: {name!r} names several rows. Give the id that you mean.")
        return next(iter(found)), False


def _folded(term: str) -> str:
    return unicodedata.normalize("NFKC", term).casefold().removesuffix(".")


def _node(name: str) -> NamedNode:
    if re.match(r"https?://|urn:", name):
        return named_node(name)
    return NamedNode(f"{LOCAL}#{quote(name.replace(' ', '_'), safe='')}")
