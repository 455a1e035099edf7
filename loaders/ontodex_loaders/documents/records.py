"""Records, from a file or a Python caller, gathered into one batch of documents."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from ontodex_loaders.documents.columns import choose_columns, guess_note, text_columns
from ontodex_loaders.documents.document import DEFAULT_FIELDS, Batch, Document, Fields, Skipped
from ontodex_loaders.documents.values import is_missing, make_document
from ontodex_loaders.errors import LoadError

Record = Mapping[str, Any] | str | Document

_MAPPING = (dict, Mapping)  # The test for dict comes first because it is much faster.
_WRAPPERS = ("documents", "docs", "records", "items", "data", "results", "texts", "response")
_FOUND_BY_SERVICE = {
    *("matches", "title_matches", "concepts", "subjects", "corrections"),
    *("cluster", "lattice_node", "membership"),
}
_TOTAL = re.compile(r"((grand |sub-?)?totals?|summe?|gesamt):?", re.IGNORECASE)
_REMARK = "it has no text or title, and looks like a row of totals or units."
_SKIP_HINT = "To leave out bad input, use --skip-bad (skip_bad over HTTP and in Python)."


@dataclass(frozen=True)
class Records:
    """The records of one file or sheet, which share their columns."""

    where: str
    items: Sequence[object]  # A LoadError stands for a record that could not be parsed.
    lines: Sequence[int] | None = None
    columns: Sequence[str] | None = None  # Set for a table, whose rows leave out empty cells.
    whole_file: bool = False

    def place(self, at: int) -> str:
        if self.whole_file:
            return self.where
        place = f"line {self.lines[at]}" if self.lines else f"record {at + 1}"
        return f"{self.where}, {place}" if self.where else place


def from_records(
    records: Iterable[Record] | Record, *, fields: Fields = DEFAULT_FIELDS, skip_bad: bool = False
) -> Batch:
    """Documents from mappings, strings or documents, or from any parsed JSON.

    Identical records with no id become one document, so there may be fewer than were given.
    """
    builder = BatchBuilder(fields, skip_bad)
    builder.add(Records("", list_records(records, fields)))
    return builder.batch


def list_records(value: Any, fields: Fields) -> list[object]:
    """The records in a list, a lone record, or a wrapper such as {"documents": [...]}."""
    while isinstance(value, Mapping) and (key := _wrapper_key(value, fields)):
        value = value[key]
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        return list(value.to_dict("records"))  # Iterating a pandas frame gives its column names.
    many = isinstance(value, Iterable) and not isinstance(value, Mapping | str | bytes)
    return list(value) if many else [value]


def _wrapper_key(value: Mapping[str, Any], fields: Fields) -> str | None:
    if text_columns(list(value), Fields(text=fields.text or "text")):
        return None
    keys = [key for key in _WRAPPERS if isinstance(value.get(key), list)]
    if not keys and not text_columns(list(value), fields):
        keys = [key for key in _WRAPPERS if isinstance(value.get(key), dict)] or [
            key
            for key, items in value.items()
            if isinstance(items, list) and items and isinstance(items[0], Mapping)
        ]
    return keys[0] if len(keys) == 1 else None


class BatchBuilder:
    """Keeps ids distinct across files, and refuses or lists what is bad."""

    def __init__(self, fields: Fields, skip_bad: bool) -> None:
        self.batch = Batch([], [])
        self._fields = fields
        self._skip_bad = skip_bad
        self._origins: dict[str, tuple[Records, int]] = {}

    def add(self, records: Records) -> None:
        try:
            fields = self._choose(records)
        except LoadError as error:
            self.reject(records.where, error)
            return
        for at, item in enumerate(records.items):
            if records.columns and isinstance(item, dict) and _is_remark(item, fields):
                self.batch.skipped.append(Skipped(records.place(at), _REMARK))
                continue
            try:
                id, title, text, metadata = _parts(item, fields, sparse=bool(records.columns))
                document = make_document(id, title, text, metadata)
                if document.id not in self._origins:
                    self._origins[document.id] = records, at
                    self.batch.documents.append(document)
                elif not is_missing(id) and str(id).strip():
                    first, first_at = self._origins[document.id]
                    raise LoadError(
                        f"the id {document.id!r} is already used by {first.place(first_at)}. "
                        "Give each document its own id."
                    )
            except LoadError as error:
                self.reject(records.place(at), error)

    def reject(self, where: str, error: LoadError) -> None:
        message = str(error)
        if self._skip_bad:
            self.batch.skipped.append(Skipped(where or "all records", message))
            return
        if not message.startswith(where):
            message = f"{where}: {message}"
        raise type(error)(f"{message} {_SKIP_HINT}") from error

    def _choose(self, records: Records) -> Fields:
        mappings = [item for item in records.items if isinstance(item, _MAPPING)]
        if not mappings:
            return self._fields
        columns = records.columns or list(dict.fromkeys(chain.from_iterable(mappings)))
        chosen = choose_columns(columns, mappings, self._fields, table=bool(records.columns))
        note = None if self._fields.text else guess_note(chosen, mappings)
        if note and note not in self.batch.guesses:
            self.batch.guesses.append(note)
        return chosen


def _is_remark(row: dict[Any, Any], fields: Fields) -> bool:
    """Whether a table's row holds totals or units, and no document."""
    if row.get(fields.text) or row.get(fields.title):
        return False
    is_total = _TOTAL.fullmatch(str(next(iter(row.values()), "")))
    return bool(is_total or (fields.id and fields.id not in row))


def _parts(item: object, fields: Fields, *, sparse: bool) -> tuple[Any, Any, Any, dict[Any, Any]]:
    """A record's id, title, text and metadata, unchecked."""
    if isinstance(item, _MAPPING):
        if not sparse and fields.text not in item:
            raise LoadError(f"the field {fields.text!r} is missing. Add it, even if it is empty.")
        rest = dict(item)
        for name in (fields.id, fields.title, fields.text):
            rest.pop(name, None)
        # A document that was fetched from the service can be posted again as it is.
        if "title_matches" in rest and "metadata" in rest:
            rest = {name: value for name, value in rest.items() if name not in _FOUND_BY_SERVICE}
        if isinstance(inner := rest.get("metadata"), dict) and rest.keys().isdisjoint(inner):
            del rest["metadata"]
            rest.update(inner)
        return item.get(fields.id), item.get(fields.title), item.get(fields.text), rest
    if isinstance(item, str):
        return None, "", item, {}
    if isinstance(item, Document):
        return item.id, item.title, item.text, item.metadata
    if isinstance(item, LoadError):
        raise item
    found = "null" if item is None else f"a value of type {type(item).__name__}"
    raise LoadError(f'found {found}. Give a string, or an object such as {{"text": "..."}}.')
