"""Metadata values as keys that sort, so that every filter is a few ranges of keys."""

import re
import struct
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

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


def filter_ranges(token: Token) -> list[KeyRange]:
    """The keys that pass a filter."""
    field, value = _folded(unquoted(token.field)), _folded(unquoted(token.value))
    quoted = unquoted(token.value) != token.value
    if token.relation:
        ends = (value, "") if token.relation[0] == ">" else ("", value)
        ranges = _between(field, *ends, strict="=" not in token.relation)
    elif not quoted and value == "*":
        return [(field + "\0", field + "\1")]
    elif not quoted and (found := _RANGE.fullmatch(value)):
        low, high = (end.strip("*") for end in found.groups() if end is not None)
        ranges = _between(field, low, high, strict=False)
    elif not quoted and value.startswith("["):
        ranges = []
    else:
        same = {value, _spelt(float(value))} if "." in value and _is_number(value) else {value}
        days = _dates_between(field, value, value, strict=False) if _is_date(value) else []
        return [only(field + _TEXT + _short(text)) for text in same] + days
    if not ranges:
        raise fault(
            token.start,
            "a comparison or range takes numbers or ISO dates, as in year:>=2020, price:5..9.5 "
            "or date:[2020-01 TO 2020-06-15].",
        )
    return ranges


def _keys(field: str, value: str | float) -> Iterator[str]:
    field, text = _folded(field), _folded(value) if isinstance(value, str) else _spelt(value)
    if _NUMBER.fullmatch(text):  # A CSV file's numbers arrive as text.
        yield field + _NUMERIC + _sortable(text)
    elif _DATE.fullmatch(text):
        yield field + _DATED + text.replace(" ", "t")
        if _is_date(text):
            return
    yield field + _TEXT + _short(text)


def _between(field: str, low: str, high: str, *, strict: bool) -> list[KeyRange]:
    """An empty end is open. A year is both a number and a date."""
    ends, ranges = [end for end in (low, high) if end], []
    if all(map(_is_number, ends)):
        keys = (_sortable(end) if end else "" for end in (low, high))
        ranges += _span(field + _NUMERIC, *keys, strict=strict)
    if all(map(_is_date, ends)):
        ranges += _dates_between(field, low, high, strict=strict)
    return ranges


def _dates_between(field: str, low: str, high: str, *, strict: bool) -> list[KeyRange]:
    return _span(field + _DATED, low.replace(" ", "t"), high.replace(" ", "t"), strict=strict)


def _span(prefix: str, low: str, high: str, *, strict: bool) -> list[KeyRange]:
    """An end stands for every key that starts with it, as a month does for its days."""
    first = low + LAST if strict and low else low
    return [(prefix + first, prefix + (high if strict and high else high + LAST))]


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
