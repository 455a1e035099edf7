"""`python -m sweep [INPUT ...] [PART ...] [all]` prints a table with a column for each input.

On the two largest inputs, the calls that mostly repeat another's work are run only with `all`.
"""

import sys
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from sweep import commands, library, service
from sweep.inputs import INPUTS, write_input
from sweep.sheet import Sheet

LARGEST = "200000", "long"
PARTS = {"library": library.sweep, "commands": commands.sweep, "service": service.sweep}


def measure(name: str, parts: list[str], folder: Path, every_call: bool) -> Sheet:
    sheet, given = Sheet(name, name in LARGEST and not every_call), write_input(name, folder)
    with TemporaryDirectory() as scratch:
        for part in parts:
            PARTS[part](sheet, given, Path(scratch))
    return sheet


def main(chosen: list[str]) -> None:
    if set(chosen) - {*INPUTS, *PARTS, "all"}:
        sys.exit(f"Choose among: {' '.join([*INPUTS, *PARTS])} all")
    names, parts = ([one for one in own if one in chosen] or [*own] for own in (INPUTS, PARTS))
    with TemporaryDirectory() as folder:
        with redirect_stderr(StringIO()):  # Loads the kernels and ontologies.
            calls = measure("100", parts, Path(folder), True).cells
        sheets = [measure(name, parts, Path(folder), "all" in chosen) for name in names]
    print(f"| Milliseconds | {' | '.join(names)} |\n|---|{'--:|' * len(names)}")
    for call in calls:
        cells = (sheet.cells.get(call, "not run") for sheet in sheets)
        print(f"| {call} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(sys.argv[1:])
