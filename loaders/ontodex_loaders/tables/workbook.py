"""The lines of each sheet of an xlsx, xls or ods file."""

import re
from collections.abc import Iterator
from datetime import date, time
from io import BytesIO

from ontodex_loaders.archives import package_parts, part_names
from ontodex_loaders.errors import LoadError, TooLarge
from ontodex_loaders.source import Source
from ontodex_loaders.tables.header import Cell, Line

MAX_CELLS = 50_000_000

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>"""
)


def is_workbook(source: Source) -> bool:
    """Whether the content is a spreadsheet, whatever the name says."""
    if source.data.startswith(_COMPOUND_FILE):
        return "Workbook\0".encode("utf-16-le") in source.data
    parts = part_names(source)
    is_excel = bool(parts & {"xl/workbook.xml", "xl/workbook.bin"})
    return is_excel or ("mimetype" in parts and _ODS in source.data[:200])


def read_sheets(source: Source) -> Iterator[tuple[str, list[Line]]]:
    """Each visible sheet's name and non-empty lines. Formulas give their saved values."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    for part in package_parts(source):
        _check_extent(part, source.name)
    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(source.data))
        for sheet in workbook.sheets_metadata:
            if sheet.typ != SheetTypeEnum.WorkSheet or sheet.visible != SheetVisibleEnum.Visible:
                continue
            cells = workbook.get_sheet_by_name(sheet.name)
            top = cells.start[0] if cells.start else 0
            lines = [
                Line(number, [_cell(value) for value in row])
                for number, row in enumerate(cells.to_python(), top + 1)
                if row.count("") < len(row)
            ]
            yield sheet.name, [line for line in lines if line.cells.count("") < len(line.cells)]
    except CalamineError as error:
        raise LoadError(
            f"{source.name} cannot be read as a spreadsheet ({error}). "
            "Save it again as xlsx, with no password."
        ) from error


def _check_extent(part: Source, name: str) -> None:
    """Calamine allocates a sheet's whole rectangle, so one far-off cell can end the process."""
    columns, height = {b"A"}, 0
    for cell in _FILLED_CELL.finditer(part.data):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    last = max(columns, key=lambda letters: (len(letters), letters))
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
    if width * height > MAX_CELLS:
        raise TooLarge(
            f"{name} has a sheet that reaches column {last.decode()} and row {height:,}, which is "
            f"more than {MAX_CELLS:,} cells. Delete stray cells, or save it as CSV."
        )


def _cell(value: object) -> Cell:
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        return int(value)  # Spreadsheets store every number as a float.
    if isinstance(value, int | float):
        return value
    return value.isoformat() if isinstance(value, date | time) else str(value).strip()
