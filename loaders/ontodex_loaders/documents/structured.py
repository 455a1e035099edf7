"""Formats that hold many records: JSON, JSON Lines, tables and Parquet."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import chain
from typing import Any, BinaryIO

import orjson

from ontodex_loaders.archives import Allowance
from ontodex_loaders.decoding import decode
from ontodex_loaders.documents.columns import likely_names, text_columns
from ontodex_loaders.documents.document import Fields, NoText, Skipped
from ontodex_loaders.documents.records import Records, list_records
from ontodex_loaders.documents.values import MAX_NESTING
from ontodex_loaders.errors import LoadError, TooLarge
from ontodex_loaders.source import Source
from ontodex_loaders.tables import read_tables

_TWO_LINES = re.compile(r"\s*+\{[^\n]*\}\s*?\n\s*+\{")


def read_json(source: Source, fields: Fields) -> Iterator[Records]:
    """JSON or JSON Lines. Each is often saved under the other's name, so the content decides."""
    text = decode(source.data, source.name)
    if not text or text.isspace():
        raise NoText("it is empty.")
    records = _json_records(source.name, text, fields, _parse_fast)
    # orjson rounds an integer beyond 64 bits, such as a long id, to a float.
    objects = (item for item in records.items if type(item) is dict)
    values = chain.from_iterable(map(dict.values, objects))
    if any(abs(value) >= 2**63 for value in values if type(value) is float):
        records = _json_records(source.name, text, fields, _parse)
    yield records


def _json_records(name: str, text: str, fields: Fields, parse: Callable[..., Any]) -> Records:
    if not _TWO_LINES.match(text):
        value = parse(text, whole=True)
        if not isinstance(value, LoadError):
            return Records(name, list_records(value, fields))
        if not name.lower().endswith((".jsonl", ".ndjson")):
            raise value
    # Not splitlines(): it also splits at characters that JSON allows inside a string.
    lines = text.split("\n")
    numbers = [number for number, line in enumerate(lines, 1) if line and not line.isspace()]
    return Records(name, [parse(lines[number - 1]) for number in numbers], numbers)


def _parse_fast(text: str, whole: bool = False) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return _parse(text, whole)


def _parse(text: str, whole: bool = False) -> Any:
    """The value, or the error that stands for it. Takes the NaN that Python programs write."""
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, " * whole + f"column {error.colno}"
        return LoadError(f"not valid JSON at {place}: {error.msg.removesuffix(' at')}. Correct it.")
    except RecursionError:
        return TooLarge(f"the JSON is nested more than {MAX_NESTING} deep. Flatten it.")
    except ValueError:
        return TooLarge("a number has thousands of digits. Put it in quotes.")


def read_table(source: Source, fields: Fields) -> Iterator[Records | Skipped]:
    tables = read_tables(source, likely_names(fields))
    if not any(table.rows for table in tables):
        raise NoText("it has no rows below a header.")
    named = [bool(text_columns(table.columns, fields)) for table in tables]
    for table, has_text in zip(tables, named, strict=True):
        if any(named) and not has_text:  # Workbooks often have a sheet of notes or totals.
            yield Skipped(table.where, "unlike other sheets, it has no text column.")
            continue
        items = [LoadError(f"{row.fault}.") if row.fault else row.values for row in table.rows]
        yield Records(table.where, items, [row.line for row in table.rows], table.columns)


@contextmanager
def opened_parquet(stream: BinaryIO, name: str) -> Iterator[Any]:
    """A `pyarrow.parquet.ParquetFile`."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise LoadError("reading Parquet needs another package: pip install pyarrow") from error
    try:
        yield pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    except LoadError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise LoadError(
            f"{name}: not a readable Parquet file ({error}). Export it again."
        ) from error


def read_parquet(source: Source, fields: Fields) -> Iterator[Records]:
    allowance, size = Allowance(len(source.data)), 0
    rows: list[object] = []
    with opened_parquet(BytesIO(source.data), source.name) as file:
        groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
        # Repeated values take no room in the file, but a row in memory takes 100 bytes or more.
        allowance.require(sum(g.total_byte_size + 100 * g.num_rows for g in groups), source.name)
        for chunk in file.iter_batches(batch_size=256, use_threads=False):
            size += chunk.nbytes
            allowance.require(size, source.name)
            rows += chunk.to_pylist()
    yield Records(source.name, rows, columns=file.schema_arrow.names)
