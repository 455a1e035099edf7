"""`ontodex ontology check` and `ontodex ontology export`."""

from pathlib import Path
from typing import Any

import click
import orjson

from ontodex.cli.console import show_progress, table
from ontodex.cli.options import flags, given
from ontodex.settings import OntologySettings

_EXAMPLES = 5
_WORDNET = Path("/usr/share/wordnet")  # where Debian puts it


@click.group()
def ontology() -> None:
    """Check an ontology, or export WordNet as RDF."""


@ontology.command()
@click.argument("files", nargs=-1, required=True)
@click.option("--format", type=click.Choice(["table", "json"]), default="table", show_default=True)
@flags(OntologySettings, without={"stop_words", "keep", "exclude", "follow"})
def check(files: tuple[str, ...], format: str, **values: Any) -> None:
    """Load FILES, or a shipped ontology, as one ontology and print what was found."""
    from ontodex.pipeline.ontology import load_ontology

    show_progress()
    report = load_ontology(files, **given(values, OntologySettings)).report.as_dict()
    if format == "json":
        click.echo(orjson.dumps(report, option=orjson.OPT_INDENT_2))
        return
    warnings = report.pop("warnings")
    rows = [(name.replace("_", " "), _shown(value)) for name, value in report.items()]
    click.echo(table(("what", "found"), rows + [("warning", one) for one in warnings]), nl=False)


def _shown(value: Any) -> str:
    if not isinstance(value, dict):
        return f"{value:,}" if isinstance(value, int) else str(value)
    if "examples" not in value:
        return ", ".join(f"{name} ({count:,})" for name, count in value.items()) or "none"
    examples = "; ".join(value["examples"][:_EXAMPLES]) + "; …" * (value["count"] > _EXAMPLES)
    return f"{value['count']:,}" + f": {examples}" * bool(examples)


@ontology.command()
@click.argument("folder", type=click.Path(path_type=Path), default=_WORDNET)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    default="wordnet.ttl",
    show_default=True,
    help="A name that ends in .xz or .gz is compressed.",
)
@click.option("--glosses", is_flag=True, help="Include the definitions.")
@click.option("--word-list", is_flag=True, help="Write the English word list, as JSON, instead.")
def export(folder: Path, output: Path, glosses: bool, word_list: bool) -> None:
    """Write the nouns and verbs of a Princeton-format WordNet FOLDER as Turtle."""
    from ontodex.pipeline.sources import loading
    from ontodex_loaders.wordnet.export import export_word_list, export_wordnet

    with loading():
        if word_list:
            export_word_list(folder, output)
        else:
            export_wordnet(folder, output, glosses=glosses)
    click.echo(f"Wrote {output}", err=True)
