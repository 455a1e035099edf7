"""The lines of each sheet of an xlsx, xls or ods file."""

from collections.abc import Iterator
from datetime import date, time
from io import BytesIO

from ontodex_loaders.archives import part_names
from ontodex_loaders.errors import LoadError
from ontodex_loaders.source import Source
from ontodex_loaders.tables.extent import check_size
from ontodex_loaders.tables.header import Cell, Line

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"


def is_workbook(source: Source) -> bool:
    """Whether the content is a spreadsheet, whatever the name says."""
    if source.data.startswith(_COMPOUND_FILE):
        # An xlsx file with a password has this wrapper too, and should get the matching error.
        return "Workbook\0".encode("utf-16-le") in source.data or source.name.endswith(".xlsx")
    parts = part_names(source)
    is_excel = bool(parts & {"xl/workbook.xml", "xl/workbook.bin"})
    return is_excel or ("mimetype" in parts and _ODS in source.data[:200])


def read_sheets(source: Source) -> Iterator[tuple[str, list[Line]]]:
    """Each visible sheet's name and non-empty lines. Formulas give their saved values."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    check_size(source)
    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(source.data))
        for sheet in workbook.sheets_metadata:
            if sheet.typ != SheetTypeEnum.WorkSheet or sheet.visible != SheetVisibleEnum.Visible:
                continue
            cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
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


def _cell(value: object) -> Cell:
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        return int(value)  # Spreadsheets store every number as a float.
    if isinstance(value, int | float):
        return value
    return value.isoformat() if isinstance(value, date | time) else str(value).strip()
