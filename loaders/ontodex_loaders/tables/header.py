"""Which row of a table names its columns."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

Cell = str | int | float | bool

SEARCHED_ROWS = 50


class Line(NamedTuple):
    """A row before its columns have names. An empty cell is ""."""

    number: int
    cells: Sequence[Cell]
    fault: str = ""


def column_key(name: object) -> str:
    """A column's name without case, spaces or punctuation: `Full Text` equals `full_text`."""
    return re.sub(r"[\W_]+", "", str(name)).casefold() or str(name)


def count_known(line: Line, known: Set[str]) -> int:
    # "Title:" introduces a remark above the table; it does not name a column.
    names = (name for name in map(str, line.cells) if len(name) < 200 and not name.endswith(":"))
    return len(known & set(map(column_key, names)))


def find_header(lines: Sequence[Line], known: Set[str]) -> int:
    """The header's index among non-empty lines. `known` holds the keys of likely column names."""
    lines = lines[:SEARCHED_ROWS]
    widths = [sum(cell != "" for cell in line.cells) for line in lines]
    hits = [count_known(line, known) for line in lines]

    def starts_block(at: int) -> bool:
        # A data cell can be a likely name too ("article"), so one name alone does not suffice.
        if not at or hits[at] > 1:
            return True
        if any(re.fullmatch(r"[\d.,]+", str(cell)) for cell in lines[at].cells):
            return False
        above = max(widths[:at])
        after_gap = lines[at].number > lines[at - 1].number + 1 and not any(hits[:at])
        return widths[at] > above or (after_gap and widths[at] == above)

    usual = sorted(widths)[len(widths) // 2]
    wide = [at for at, width in enumerate(widths) if 2 * width >= usual]
    if named := [at for at in wide if hits[at] and starts_block(at)]:
        return max(named, key=lambda at: (hits[at], widths[at]))
    return next((at for at in wide if 2 * widths[at] > usual), 0)
