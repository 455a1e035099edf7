"""Subject IRIs that arrive with a document count as accepted."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ontodex.index.snapshot import Snapshot
from ontodex.rdf.names import is_iri
from ontodex_loaders.documents.document import Document

_FIELDS = frozenset(
    spell(prefix + name)
    for prefix in ("", "dc:", "dcterms:")
    for name in ("subject", "subjects")
    for spell in (str.lower, str.upper, str.capitalize)
)
_SCHEME = r"(?:https?://|urn:)"
# A cell may hold several, between brackets, bars, spaces, semicolons or commas.
_IRI = re.compile(rf"(?<![^\s<|;,\"'\[]){_SCHEME}(?:(?![;,]+(?:\s|$|{_SCHEME}))[^\s<>|\"\]])+")


def stated_subjects(metadata: Mapping[str, Any]) -> set[str]:
    return {iri for name in _FIELDS.intersection(metadata) for iri in _iris(metadata[name])}


def _iris(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from filter(is_iri, _IRI.findall(value))
    elif isinstance(value, dict) and value.get("accepted", True):  # not one that Ontodex found
        yield from _iris([value.get(key) for key in ("concept", "iri", "uri", "@id")])
    elif isinstance(value, list):
        for item in value:
            yield from _iris(item)


def accept_stated(
    snapshot: Snapshot, documents: Sequence[Document], old: Mapping[str, Any]
) -> None:
    """`old` holds the metadata that the replaced documents had, by id."""
    table, added = snapshot.corrections, set[str]()
    for one in documents:
        if one.id not in old and _FIELDS.isdisjoint(one.metadata):
            continue
        now, before = stated_subjects(one.metadata), stated_subjects(old.get(one.id, {}))
        for iri in before - now:
            table.delete("document = ? AND concept = ? AND origin = 'document'", [one.id, iri])
        for iri in sorted(now - before):
            table.insert("accept", one.id, None, iri, origin="document")
            added.add(iri)
    if added:
        table.note_heirs(snapshot.ontology, added)
