"""`python -m sweep [INPUT ...] [PART ...]` prints milliseconds, with a column for each input."""

import sys
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from sweep import commands, library, service
from sweep.inputs import INPUTS, write_input
from sweep.sheet import Sheet

PARTS = {"library": library.sweep, "commands": commands.sweep, "service": service.sweep}


def measure(name: str, parts: list[str], folder: Path) -> Sheet:
    sheet, given = Sheet(name), write_input(name, folder)
    with TemporaryDirectory() as scratch:
        for part in parts:
            PARTS[part](sheet, given, Path(scratch))
    return sheet


def main(chosen: list[str]) -> None:
    if set(chosen) - {*INPUTS, *PARTS}:
        sys.exit(f"Choose among the inputs {', '.join(INPUTS)} and the parts {', '.join(PARTS)}.")
    names, parts = ([one for one in all if one in chosen] or [*all] for all in (INPUTS, PARTS))
    with TemporaryDirectory() as folder:
        with redirect_stderr(StringIO()):  # Loads the kernels and ontologies.
            measure("100", parts, Path(folder))
        sheets = [measure(name, parts, Path(folder)) for name in names]
    print(f"| Milliseconds | {' | '.join(names)} |\n|---|{'--:|' * len(names)}")
    for call in sheets[0].cells:
        print(f"| {call} | {' | '.join(sheet.cells[call] for sheet in sheets)} |")


if __name__ == "__main__":
    main(sys.argv[1:])
