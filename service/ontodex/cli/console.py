"""Writing for a terminal. Results go to standard output, and everything else to standard error."""

import logging
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import click

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def printable(text: str) -> str:
    """A title or a label must not move the cursor or start a line."""
    return _CONTROLS.sub(" ", text)


def say(message: str) -> None:
    click.echo(printable(message), err=True)


def say_once() -> Callable[[str], None]:
    """A `say` that leaves out repeats, as each shard of a file brings the same notes."""
    return cache(say)


def show_progress(formatter: logging.Formatter | None = None) -> None:
    """Say on standard error what Ontodex logs, such as why a first run is slow."""
    from ontodex.compute import on_compiling

    handler, log = logging.StreamHandler(), logging.getLogger("ontodex")
    handler.setFormatter(formatter)
    logging.basicConfig(handlers=[handler], format="%(message)s", force=True)
    log.setLevel(logging.INFO)
    on_compiling(lambda: log.info("Compiling for this machine. This is done once."))


def show_stage(stage: str, share: float) -> None:
    """One line that each stage overwrites. It is left out of logs."""
    if sys.stderr.isatty():
        click.echo(f"\x1b[K{share:4.0%} {stage}\r" if share < 1 else "\x1b[K", nl=False, err=True)


def table(header: Sequence[str], rows: Iterable[Sequence[str | int]]) -> str:
    """Numbers are set to the right. On a terminal, the last column is cut to fit."""
    listed = [header, *rows]
    cells = [[printable(str(cell)) for cell in row] for row in listed]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    pads = [str.rjust if isinstance(cell, int) else str.ljust for cell in listed[-1]]
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    room = max(room, sum(widths[:-1]) + 2 * len(widths) + 20)
    lines = (
        "  ".join(pad(cell, n) for pad, cell, n in zip(pads, row, widths, strict=True)).rstrip()
        for row in cells
    )
    return "".join((line if len(line) <= room else line[: room - 1] + "…") + "\n" for line in lines)
