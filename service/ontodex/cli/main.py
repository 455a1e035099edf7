"""The `ontodex` command. A subcommand's module is imported only when it is run."""

import atexit
import gc
import sys
from importlib import import_module
from typing import Any, cast

import click

from ontodex.cli.console import printable
from ontodex.errors import OntodexError

# Each command's module, and its line in the help.
COMMANDS = {
    "demo": ("serving", "Cluster 90 sample stories under two ontologies, and serve them."),
    "serve": ("serving", "Run the HTTP service and the explorer."),
    "cluster": ("analysis", "Cluster files, with no server."),
    "subjects": ("analysis", "Rank the subjects of files, with no server."),
    "post": ("posting", "Send files to a running service."),
    "ontology": ("ontologies", "Check an ontology, or export WordNet as RDF."),
    "backup": ("backups", "Copy a data folder to one file, even while it is served."),
    "restore": ("backups", "Make a data folder from a backup."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"ontodex.cli.{COMMANDS[cmd_name][0]}")
        return cast(click.Command, getattr(module, cmd_name))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OntodexError as error:
            raise click.ClickException(printable(str(error))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ontodex")
@click.pass_context
def main(context: click.Context) -> None:
    """Tag, cluster and query documents through an ontology."""
    # Imports and batches make many objects and few cycles, so searching for those can wait.
    serves = COMMANDS[str(context.invoked_subcommand)][0] == "serving"
    gc.set_threshold(100_000 if serves else 1_000_000)
    atexit.register(gc.freeze)
    # Results are UTF-8 wherever they are sent, whatever the locale.
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(encoding="utf-8", errors="backslashreplace")
