"""Which columns of a table, or fields of a record, are the text, the title and the id."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ontodex_loaders.documents.document import Fields
from ontodex_loaders.errors import LoadError
from ontodex_loaders.tables import column_key

# As `column_key` writes them. Titles and ids are in order of preference.
TEXT_NAMES = (
    *("text", "body", "content", "contents", "fulltext", "bodytext", "pagecontent", "abstract"),
    *("summary", "description", "article", "document", "story", "message", "comment", "review"),
    *("abstractnote", "texte", "texto", "teksti", "inhalt", "beschreibung", "zusammenfassung"),
    *("résumé", "resumen", "descripción", "kuvaus", "tiivistelmä", "beskrivning"),
)
TITLE_NAMES = ("title", "headline", "heading", "titel", "titre", "título", "titulo", "otsikko")
ID_NAMES = ("id", "docid", "documentid", "identifier", "uid", "uuid")
# However long they are, these say who made a document or where it is, not what it is about.
_NEVER_TEXT = re.compile(
    r"author|auteur|autor|creator|editor|contributor|publisher|affiliation|address"
)

_LEAST_FILLED = 0.2  # of the rows; a column that is emptier counts as if the rest were short
_PROSE_WORDS = 5  # A column of another name can be the text if its values average this many words.
_SAMPLED = 200


def likely_names(fields: Fields) -> list[str]:
    chosen = [name for name in (fields.text, fields.title, fields.id) if name]
    return [*chosen, *TEXT_NAMES, *TITLE_NAMES, *ID_NAMES]


def text_columns(columns: Sequence[Any], fields: Fields) -> list[Any]:
    """The columns whose names say that they hold the text."""
    if column := _first(columns, [fields.text or "text"]):
        return [column]
    return [] if fields.text else [name for name in columns if column_key(name) in TEXT_NAMES]


def choose_columns(
    columns: Sequence[Any], records: Sequence[Mapping[Any, Any]], fields: Fields, *, table: bool
) -> Fields:
    """The fields with every name as the input spells it. The text is always set."""
    text = _named(columns, fields.text, "text")
    title = _named(columns, fields.title, "title")
    id = _named(columns, fields.id, "id")
    free = [column for column in columns if column not in (text, title, id)]
    title = title or _first(free, TITLE_NAMES)
    id = id or _first(free, ID_NAMES)
    if text:
        return Fields(text, title, id)
    candidates = _candidates([column for column in free if column not in (title, id)], records)
    if len(candidates) == 1:
        if table and len(str(candidates[0]).split()) >= _PROSE_WORDS:
            raise LoadError(
                f"the first row, with {_listed(candidates)}, looks like a document. "
                f"Add a header row or, if that is the header, name the column {_how('text')}."
            )
        return Fields(candidates[0], title, id)
    if candidates:
        raise LoadError(
            f"several fields could be the text: {_listed(candidates)}. Choose one {_how('text')}."
        )
    if table and title:  # A list of titles: they are all the text there is.
        return Fields(title, None, id)
    raise LoadError(
        f"no field is called 'text' or looks like it. Found: {_listed(columns)}. "
        f"Name the one that holds the text {_how('text')}. A table needs a header row."
    )


def guess_note(chosen: Fields, records: Sequence[Mapping[Any, Any]]) -> str | None:
    """Names a text field that was found, unless it is called `text` or no other holds words."""
    has_rival = any(
        isinstance(value, str) and any(map(str.isalpha, value))
        for record in records[:_SAMPLED]
        for column, value in record.items()
        if column not in (chosen.text, chosen.title, chosen.id)
    )
    if not has_rival or _first([chosen.text], ["text"]):
        return None
    return f"Took {_listed([chosen.text])} as the text. Choose another field {_how('text')}."


def _candidates(columns: list[Any], records: Sequence[Mapping[Any, Any]]) -> list[Any]:
    if text := _first(columns, ["text"]):
        return [text]
    words = dict.fromkeys(columns, 0.0)
    sample = records[:: len(records) // _SAMPLED + 1]
    filled: Counter[Any] = Counter()
    for record in sample:
        for column, value in record.items():
            if column in words and isinstance(value, str):
                words[column] += len(value.split())
                filled[column] += bool(value)
    for column in columns:
        is_about = not _NEVER_TEXT.search(column_key(column))
        words[column] *= is_about / max(filled[column], _LEAST_FILLED * len(sample), 1)
    named = text_columns(columns, Fields())
    # A short "description" must not silently win over a long column with a name of its own.
    bar = max([_PROSE_WORDS - 0.01, *(words[column] for column in named)])
    return named + [column for column in columns if words[column] > bar]


def _first(columns: Sequence[Any], names: Sequence[str]) -> Any:
    by_key = {column_key(column): column for column in reversed(columns)}
    found = (name if name in columns else by_key.get(column_key(name)) for name in names)
    return next(filter(None, found), None)


def _named(columns: Sequence[Any], name: str | None, part: str) -> Any:
    if not name:
        return None
    if column := _first(columns, [name]):
        return column
    raise LoadError(f"no field is called {name!r}. Choose from {_listed(columns)} {_how(part)}.")


def _how(part: str) -> str:
    return f"with --{part}-field ({part}_field over HTTP and in Python)"


def _listed(columns: Sequence[Any]) -> str:
    shown = ", ".join(repr(str(column)[:60]) for column in columns[:30])
    return shown + ", ..." * (len(columns) > 30) or "none"
