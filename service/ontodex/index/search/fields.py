"""Metadata values as keys that sort, so that every filter is a few ranges of keys."""

import re
import struct
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import orjson
from scipy.sparse import csr_array

from ontodex.index.search.postings import LAST, KeyRange, only
from ontodex.index.search.syntax import Token, fault, unquoted
from ontodex.pipeline.cache import digest

_LONGEST_KEY = 100
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[-+]?[0-9]+)?")
_DATE = re.compile(r"[0-9]{4}(-[0-9]{2}(-[0-9]{2}([t ][0-9]{2}:[-+:.0-9z]+)?)?)?")
_RANGE = re.compile(r"\[\s*(\S+)\s+to\s+(\S+)\s*\]|([-0-9][^\s]*?|\*|)\.\.([-0-9]\S*|\*|)")
_TEXT, _NUMERIC, _DATED = "\0t", "\0n", "\0d"


def field_keys(packed: Sequence[bytes]) -> tuple[list[str], csr_array]:
    """The distinct keys of these JSON objects, and objects x keys."""
    numbers: dict[str, int] = {}
    known: dict[tuple[str, type, Any], list[int]] = {}
    columns: list[int] = []

    def enter(field: str, value: Any) -> None:
        kind = type(value)
        if kind is list:
            for item in value:
                enter(field, item)
        elif kind is dict:
            for name, item in value.items():
                enter(f"{field}.{name}" if field else name, item)
        elif value is not None:
            if (own := known.get((field, kind, value))) is None:
                own = [numbers.setdefault(key, len(numbers)) for key in _keys(field, value)]
                known[field, kind, value] = own
            columns.extend(own)

    distinct = {metadata: at for at, metadata in enumerate(dict.fromkeys(packed))}
    starts = [0]
    for metadata in distinct:
        enter("", orjson.loads(metadata))
        starts.append(len(columns))
    parts = np.ones(len(columns), np.float32), np.array(columns, np.int32), np.array(starts)
    rows = np.fromiter(map(distinct.__getitem__, packed), np.int64, len(packed))
    return list(numbers), csr_array(parts, shape=(len(distinct), len(numbers)))[rows]


class Filter(NamedTuple):
    """Ranges of keys."""

    passing: list[KeyRange]
    present: list[KeyRange]  # every value of the field
    comparable: list[KeyRange]  # those of the kind that it compares; empty if it compares none


def read_filter(token: Token) -> Filter:
    field, value = _folded(unquoted(token.field)), _folded(unquoted(token.value))
    present, bare = [(field + "\0", field + "\1")], unquoted(token.value) == token.value
    if token.relation:
        ends = (value, "") if token.relation[0] == ">" else ("", value)
        spans = _between(field, *ends, strict="=" not in token.relation)
    elif bare and (found := _RANGE.fullmatch(value)):
        low, high = (end.strip("*") for end in found.groups() if end is not None)
        spans = _between(field, low, high, strict=False)
    elif bare and value.startswith("["):
        spans = {}
    elif bare and value == "*":
        return Filter(present, present, [])
    else:
        same = [only(key) for key in _text_keys(field, value)]
        day = _between(field, value, value, strict=False).get(field + _DATED) if value else None
        return Filter([*same, day] if day else same, present, [])
    if not spans:
        raise fault(
            token.start,
            "a comparison or range takes numbers or ISO dates, as in year:>=2020, price:5..9.5 "
            "or date:[2020-01 TO 2020-06-15].",
        )
    return Filter(list(spans.values()), present, [(kind, kind + LAST) for kind in spans])


def _keys(field: str, value: str | float) -> list[str]:
    field, text = _folded(field), _folded(value) if isinstance(value, str) else _spelt(value)
    if _is_number(text):  # A CSV file's numbers arrive as text.
        return [field + _NUMERIC + _sortable(text), *_text_keys(field, text)]
    if _is_date(text):
        return [field + _DATED + text.replace(" ", "t")]
    return _text_keys(field, text)


def _text_keys(field: str, text: str) -> list[str]:
    """Equality goes by text, since a float cannot tell long ids apart. "3.0" is also "3"."""
    same = {text, _spelt(float(text))} if "." in text and _is_number(text) else {text}
    return [field + _TEXT + _short(spelling) for spelling in sorted(same)]


def _between(field: str, low: str, high: str, *, strict: bool) -> dict[str, KeyRange]:
    """By the prefix of their kind. An empty end is open. A year is both a number and a date."""
    kinds = {}
    if all(_is_number(end) for end in (low, high) if end):
        kinds[field + _NUMERIC] = [end and _sortable(end) for end in (low, high)]
    if all(_is_date(end) for end in (low, high) if end):
        kinds[field + _DATED] = [end.replace(" ", "t") for end in (low, high)]
    # An end stands for every key that starts with it, as a month does for its days.
    after_low, after_high = LAST * (strict and bool(low)), LAST * (not strict or not high)
    return {
        kind: (kind + first + after_low, kind + last + after_high)
        for kind, (first, last) in kinds.items()
    }


def _is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def _is_date(text: str) -> bool:
    if not _DATE.fullmatch(text):
        return False
    try:
        datetime.fromisoformat((text + "-01-01")[:10])
    except ValueError:
        return False
    return True


def _sortable(number: str) -> str:
    """Hexadecimal digits that sort as the numbers do."""
    (bits,) = struct.unpack(">Q", struct.pack(">d", float(number) + 0.0))  # -0.0 becomes 0.0
    return f"{bits ^ (2**64 - 1 if bits >> 63 else 2**63):016x}"


def _spelt(value: float) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).lower()


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\0", " ").split())


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_KEY else "\0" + digest(text)
