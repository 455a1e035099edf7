"""`python -m speed [ROW ...]` prints the tables. Each side runs in a process of its own.

The two take turns, run by run, so that both meet the same changes in the machine's speed.
"""

import json
import subprocess
import sys
import time
from contextlib import ExitStack
from typing import Any

from speed import library, service, waiting
from speed.clock import Clock

ROWS = library.ROWS | service.ROWS
_READY, _RESULT = "ready for a run", "result: "
_PAUSE = 0.5  # seconds, for the other side's threads to come to rest


def measure(row: str) -> list[dict[str, Any]]:
    """Ours, and the peer's."""
    results: dict[int, dict[str, Any]] = {}
    processes: dict[int, Any] = {}
    with ExitStack() as stack:
        while waiting_sides := [side for side in (1, 3) if side not in results]:
            for side in waiting_sides:
                if side in processes:
                    time.sleep(_PAUSE)
                    print(file=processes[side].stdin, flush=True)
                else:
                    line = [sys.executable, "-m", "speed", "--side", row, str(side)]
                    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
                    processes[side] = stack.enter_context(
                        subprocess.Popen(line, text=True, **pipes)
                    )
                said = (one for one in processes[side].stdout if one.startswith((_READY, _RESULT)))
                if (last := next(said, None)) is None:
                    sys.exit(f"A side of {row} failed.")
                if last.startswith(_RESULT):
                    results[side] = json.loads(last.removeprefix(_RESULT))
    return [results[1], results[3]]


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
            ours, theirs = measure(name)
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
    clock = Clock(await_turn=lambda: input(_READY + "\n"))
    ROWS[sys.argv[2]][int(sys.argv[3])](clock)
    print(_RESULT + json.dumps(clock.result()))
else:
    main(sys.argv[1:])
