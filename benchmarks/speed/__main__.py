"""`python -m speed [ROW ...]` prints the tables. Each side runs in a process of its own."""

import json
import subprocess
import sys
from typing import Any

from speed import library, service, waiting
from speed.clock import Clock

ROWS = library.ROWS | service.ROWS


def measure(row: str, side: int) -> dict[str, Any]:
    line = [sys.executable, "-m", "speed", "--side", row, str(side)]
    output = subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout
    return dict(json.loads(output.splitlines()[-1]))


def shown(result: dict[str, Any]) -> str:
    return ", ".join([f"{result['seconds']:.3g} s", f"{result['mb']:,} MB", *result["notes"]])


def main(chosen: list[str]) -> None:
    if set(chosen) - {*ROWS, "waiting"}:
        sys.exit(f"Choose among: {' '.join(ROWS)} waiting")
    print(
        "| Work | Ontodex | Peer | Its figures | Times as fast | Aim |\n|---|---|---|---|---|---|"
    )
    for name, (work, _, peer, _, aim) in ROWS.items():
        if name in (chosen or ROWS):
            ours, theirs = measure(name, 1), measure(name, 3)
            ratio = theirs["seconds"] / ours["seconds"]
            verdict = f"{aim:.3g}" + ", missed" * (ratio < aim)
            cells = work, shown(ours), peer, shown(theirs), f"{ratio:.3g}", verdict
            print(f"| {' | '.join(cells)} |", flush=True)
    if "waiting" in (chosen or ["waiting"]):
        print("\n| Wait | Seconds | Aim |\n|---|---|---|")
        for what, seconds, most in waiting.figures():
            verdict = f"{most:.3g}" + ", missed" * (seconds > most) if most else ""
            print(f"| {what} | {seconds:.3g} | {verdict} |", flush=True)


if sys.argv[1:2] == ["--side"]:
    clock = Clock()
    ROWS[sys.argv[2]][int(sys.argv[3])](clock)
    print(json.dumps(clock.result()))
else:
    main(sys.argv[1:])
