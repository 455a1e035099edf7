"""The commands that need no data folder, as whole processes."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from servers import ONTODEX, Process
from sweep.inputs import Input, K
from sweep.sheet import Sheet


def command(*arguments: object) -> Callable[[], None]:
    def run() -> None:
        done = subprocess.run([*ONTODEX, *map(str, arguments)], capture_output=True)
        if done.returncode:
            raise RuntimeError(done.stderr.decode())

    return run


def sweep(sheet: Sheet, given: Input, scratch: Path) -> None:
    """With Parquet as the format, the commands are `cluster_files` and `subjects_of_files`."""
    file, parquet = given.file, ("--format", "parquet", "-o", scratch / "results")
    sheet.once("`ontodex ontology check`", command("ontology", "check", "places"))
    export = command("ontology", "export", "-o", scratch / "wordnet.ttl")
    sheet.extra("`ontodex ontology export`", export)
    # In this process, freeing the graph would slow a later row.
    graph = [sys.executable, "-c", "import ontodex; assert len(ontodex.load_ontology().graph)"]
    sheet.extra("`Ontology.graph`, as a process", lambda: subprocess.run(graph, check=True))
    with sheet.once("`ontodex demo`, until it serves", lambda: Process("demo")):
        pass
    sheet.extra("`ontodex cluster`", command("cluster", file, "-k", K))
    for kind in ("json", "csv", "html", "turtle"):
        run = command("cluster", file, "-k", K, "--format", kind)
        sheet.extra(f"`ontodex cluster`, {kind}", run)
    sheet.extra("`ontodex cluster`, `cluster_files`", command("cluster", file, "-k", K, *parquet))
    sheet.extra("`ontodex subjects`", command("subjects", file, "--format", "csv"))
    sheet.extra("`ontodex subjects`, json", command("subjects", file, "--format", "json"))
    sheet.extra("`ontodex subjects`, `subjects_of_files`", command("subjects", file, *parquet))
