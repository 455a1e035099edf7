"""`ontodex backup` and `ontodex restore`."""

from pathlib import Path

import click

import ontodex
from ontodex.web.settings import DEFAULT_DATA

_FILE = click.argument("file", type=click.Path(path_type=Path))
_DATA = click.option(
    "--data",
    type=click.Path(path_type=Path),
    default=DEFAULT_DATA,
    show_default=True,
    envvar="ONTODEX_DATA",
    help="The data folder.",
)


@click.command()
@_FILE
@_DATA
def backup(file: Path, data: Path) -> None:
    """Copy a data folder to the new FILE. The service may be running."""
    ontodex.backup(data, file)
    click.echo(f"Wrote {file}", err=True)


@click.command()
@_FILE
@_DATA
@click.option("--replace", is_flag=True, help="Discard what the folder holds now.")
def restore(file: Path, data: Path, replace: bool) -> None:
    """Make a data folder from the backup FILE."""
    ontodex.restore(file, data, replace=replace)
    click.echo(f"Restored {data}", err=True)
