"""CSV in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# A negative number is harmless, and may be an id.
_FORMULA = re.compile(r"(?!-[\d.]+\Z)\s*[=+\-@]|[\t\r]")


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A cell that a spreadsheet would run as a formula gains a leading apostrophe."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(header)
    writer.writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return output.getvalue()
