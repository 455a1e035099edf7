"""The English word list behind the matcher's lemmatiser and its part-of-speech gate."""

import gzip
from typing import Any

import orjson

from ontodex_loaders.wordnet.database import Database

_COLUMNS = {"noun": ("noun",), "verb": ("verb",), "other": ("adj", "adv")}


def word_list(database: Database) -> dict[str, Any]:
    """Parallel columns over every single-word lemma, and the irregular forms.

    `noun`, `verb` and `other` hold the word's tagged count in that part of speech, or -1 if it is
    never one. `common` is 0 for a word that WordNet only ever capitalises, and `proper` is 1
    for one that is ever a name.
    """
    parts = database.entries
    words = sorted({word for entries in parts.values() for word in entries if " " not in word})
    columns: dict[str, Any] = {"words": words}
    for column, names in _COLUMNS.items():
        counts = (
            [parts[name][word].count for name in names if word in parts[name]] for word in words
        )
        columns[column] = [sum(found) if found else -1 for found in counts]
    every = [pair for entries in parts.values() for pair in entries.items()]
    for case in ("common", "proper"):
        cased = {word for word, entry in every if getattr(entry, case)}
        columns[case] = [int(word in cased) for word in words]
    for part, forms in database.irregular.items():
        columns[f"{part}_forms"] = {form: forms[form] for form in forms if " " not in form}
    return columns


def read_word_list(data: bytes) -> dict[str, Any]:
    """The columns of `word_list`, from the bytes of `words.json.gz`."""
    columns: dict[str, Any] = orjson.loads(gzip.decompress(data))
    return columns
