"""How large a workbook becomes in memory, worked out before it is opened.

Calamine allocates each sheet's whole rectangle and copies a text into every cell that shows it.
It ends the process if memory runs out, which one stray cell in a small file can cause.
"""

import re

from ontodex_loaders.archives import Allowance, package_parts
from ontodex_loaders.errors import TooLarge
from ontodex_loaders.source import Source

MAX_CELLS = 20_000_000

_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>"""
)
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b")
_SHARED_USE = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,10})""")
_ODS_ELEMENT = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])")
_ODS_REPEATS = re.compile(rb"""[^<>]*?-repeated=["'](\d{1,18})""")


def check_size(source: Source) -> None:
    """Raise TooLarge for an xlsx or ods file that is past the limits."""
    allowance = Allowance(len(source.data))
    parts = {part.name: part.data for part in package_parts(source, allowance)}
    if "content.xml" in parts:
        copies = _ods_copies(parts["content.xml"], source.name)
    else:
        copies = _xlsx_copies(parts, source.name)
    allowance.require(copies, source.name)


def _xlsx_copies(parts: dict[str, bytes], name: str) -> int:
    """The bytes that repeated texts add. Checks each sheet's rectangle on the way."""
    shared = parts.get("xl/sharedStrings.xml", b"")
    sizes = dict(enumerate(map(len, _SHARED_TEXT.split(shared)[1:])))
    copies = -len(shared)
    for xml in parts.values():
        columns, height = {b"A"}, 0
        for cell in _FILLED_CELL.finditer(xml):
            columns.add(cell[1])
            height = max(height, int(cell[2]))
        last = max(columns, key=lambda letters: (len(letters), letters))
        width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
        _check_rectangle(width, height, name)
        copies += sum(sizes.get(int(use[1]), 0) for use in _SHARED_USE.finditer(xml))
    return copies


def _ods_copies(xml: bytes, name: str) -> int:
    """The same for OpenDocument, where a row or cell says how many times it repeats."""
    copies = row = column = width = row_repeats = 0
    pieces = _ODS_ELEMENT.split(xml)
    for kind, content in zip(pieces[1::2], pieces[2::2], strict=True):
        repeats = int(stated[1]) if (stated := _ODS_REPEATS.match(content)) else 1
        if kind == b"table":
            row = width = 0
        elif kind == b"table-row":
            row, column, row_repeats = row + repeats, 0, repeats
        else:
            column += repeats
            if b"office:value" in content or b"table:formula" in content:
                width = max(width, column)
                _check_rectangle(width, row, name)
                copies += len(content) * (repeats * row_repeats - 1)
    return copies


def _check_rectangle(width: int, height: int, name: str) -> None:
    if width * height > MAX_CELLS:
        raise TooLarge(
            f"{name} has a sheet that reaches column {width:,} and row {height:,}, which is more "
            f"than {MAX_CELLS:,} cells. Delete stray cells, or save it as CSV."
        )
