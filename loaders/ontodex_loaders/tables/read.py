"""A delimited file or a workbook as tables with named columns."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from typing import NamedTuple

from ontodex_loaders.decoding import decode
from ontodex_loaders.errors import LoadError
from ontodex_loaders.source import Source
from ontodex_loaders.tables.delimited import read_lines
from ontodex_loaders.tables.header import Cell, Line, column_key, find_header
from ontodex_loaders.tables.workbook import is_workbook, read_sheets


class Row(NamedTuple):
    line: int  # where it starts in the file, or its row in the sheet; from 1
    values: dict[str, Cell]  # by column name, trimmed, without empty cells; CSV gives only str
    fault: str = ""  # why it cannot be read; the caller refuses the file or skips the row


@dataclass(frozen=True)
class Table:
    where: str  # for messages: the file, and the sheet if there are several
    columns: list[str]  # distinct: a repeated name gets " 2", and a missing one is "column 3"
    rows: list[Row]


def read_tables(source: Source, names: Iterable[str] = ()) -> list[Table]:
    """One table for a delimited file, or one for each visible sheet. Empty ones are left out.

    `names` are column names that the caller looks for, compared by `column_key`. They help to tell
    the header from title rows above it, and the delimiter from punctuation.
    """
    known = {column_key(name) for name in names}
    if is_workbook(source):
        sheets = [(name, lines) for name, lines in read_sheets(source) if lines]
        return [
            _table(source.name + (f", sheet {name!r}" if len(sheets) > 1 else ""), lines, known)
            for name, lines in sheets
        ]
    text = decode(source.data, source.name)
    if "\0" in text:
        raise LoadError(f"{source.name} holds NUL bytes. Save it as UTF-8 CSV or as xlsx.")
    lines = read_lines(text, known)
    return [_table(source.name, lines, known)] if lines else []


def _table(where: str, lines: list[Line], known: Set[str]) -> Table:
    if lines[0].fault:
        raise LoadError(f"{where}, line {lines[0].number}: {lines[0].fault}.")
    header, *body = lines[find_header(lines, known) :]
    columns = _column_names(header)
    # Joined exports and printed reports repeat their header.
    rows = [_row(line, columns) for line in body if line.cells != header.cells or len(columns) == 1]
    used = set[str]().union(*(row.values for row in rows))
    named = zip(columns, header.cells, strict=True)
    return Table(where, [column for column, cell in named if cell != "" or column in used], rows)


def _column_names(header: Line) -> list[str]:
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for place, cell in enumerate(header.cells, 1):
        name = stem = " ".join(str(cell).split()) or f"column {place}"
        while name in names:
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem} {repeats[stem]}"
        names[name] = None
    return list(names)


def _row(line: Line, columns: list[str]) -> Row:
    if any(line.cells[len(columns) :]):
        fault = (
            f"it has {len(line.cells)} fields and the header has {len(columns)}. "
            "Put quotes around a field that holds the delimiter"
        )
        return Row(line.number, {}, fault)
    cells = zip(columns, line.cells, strict=False)
    return Row(line.number, {name: cell for name, cell in cells if cell != ""}, line.fault)
