"""The commands that need no data folder, as whole processes."""

import subprocess
from pathlib import Path

from servers import ONTODEX
from sweep.inputs import Input, K
from sweep.sheet import Sheet


def command(*arguments: object) -> None:
    done = subprocess.run([*ONTODEX, *map(str, arguments)], capture_output=True)
    if done.returncode:
        raise RuntimeError(done.stderr.decode())


def sweep(sheet: Sheet, given: Input, scratch: Path) -> None:
    """With Parquet as the format, the commands are `cluster_files` and `subjects_of_files`."""
    parquet = "--format", "parquet", "-o", scratch / "results"
    lines = {
        "`ontodex ontology check places`": ("ontology", "check", "places"),
        "`ontodex cluster`": ("cluster", given.file, "-k", K),
        "`ontodex cluster`, `cluster_files`": ("cluster", given.file, "-k", K, *parquet),
        "`ontodex subjects`": ("subjects", given.file, "--format", "csv"),
        "`ontodex subjects`, `subjects_of_files`": ("subjects", given.file, *parquet),
    }
    for call, line in lines.items():
        sheet.once(call, lambda line=line: command(*line))
