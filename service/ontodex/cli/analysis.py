"""`ontodex cluster` and `ontodex subjects`, which need no server."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ontodex.cli.console import say, say_once, show_progress, show_stage
from ontodex.cli.inputs import (
    documents_of,
    files_under,
    is_large,
    ontology_of,
    takes_files,
    takes_ontology,
)
from ontodex.cli.options import flags, given
from ontodex.errors import InvalidInput, OntodexError
from ontodex.settings import ClusterSettings, FileSettings

if TYPE_CHECKING:
    from ontodex_loaders.documents.document import Document

_FORMATS = ["table", "json", "csv", "turtle", "parquet"]
_FORMAT_HELP = "Default: by the suffix of --output, or else table."
_OUTPUT = click.option(
    "-o",
    "--output",
    metavar="PATH",
    default="-",
    help="A file, or for Parquet a new folder. Default: standard output.",
)
_SCHEDULER = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler."
)


@click.command()
@click.option("--format", type=click.Choice([*_FORMATS, "html"]), help=_FORMAT_HELP)
@_OUTPUT
@_SCHEDULER
@click.option("--evaluate", metavar="FIELD", help="Score the clusters against this field.")
@takes_ontology
@takes_files
@flags(ClusterSettings, without={"blend"})
def cluster(files: tuple[str, ...], format: str, output: str, **values: Any) -> None:
    """Cluster FILES: documents, tables, folders, archives, or - for standard input."""
    format = _checked_output(files, format, output, [*_FORMATS, "html"], values)
    settings = given(values, ClusterSettings)
    ClusterSettings.parse(settings)  # A bad setting is refused before the slow steps.
    from ontodex.cli import rendering
    from ontodex.pipeline import runs

    show_progress()
    field = values["evaluate"]
    if format == "parquet" or (format == "table" and (values["scheduler"] or is_large(files))):
        from ontodex.pipeline.shards import cluster_files

        with _in_shards(files, format, output, values) as arguments:
            run = cluster_files(evaluate_field=field, **arguments, **settings)
        for note in run.notes:
            say(note)
        _write("-" if format == "parquet" else output, rendering.cluster_table(run.clusters))
        found = run.evaluation
    else:
        documents = _held(files, format, values)
        if field:
            _check_field(documents, field)
        ontology = ontology_of(values)
        result = runs.cluster(documents, ontology=ontology, progress=show_stage, **settings)
        show_stage("", 1)
        for note in result.notes:
            say(note)
        _write(output, rendering.CLUSTERS[format](documents, result))
        found = result.evaluate(one.metadata.get(field) for one in documents) if field else None
    if found:
        say(
            f"Against {field!r}: purity {found.purity:.3f}, inverse purity "
            f"{found.inverse_purity:.3f}, NMI {found.nmi:.3f}, ARI {found.ari:.3f}"
        )


@click.command()
@click.option("--format", type=click.Choice(_FORMATS), help=_FORMAT_HELP)
@_OUTPUT
@_SCHEDULER
@click.option(
    "-k", "--limit", type=click.IntRange(1), default=5, show_default=True, help="Subjects for each."
)
@takes_ontology
@takes_files
def subjects(files: tuple[str, ...], format: str, output: str, limit: int, **values: Any) -> None:
    """Rank the subjects of FILES: documents, tables, folders, archives, or - for standard input."""
    format = _checked_output(files, format, output, _FORMATS, values)
    from ontodex.cli import rendering
    from ontodex.pipeline.texts import as_texts, require_words
    from ontodex.pipeline.triples import document_records
    from ontodex.vectors.subjects import gather_statistics

    show_progress()
    if format == "parquet":
        from ontodex.pipeline.shards import subjects_of_files

        with _in_shards(files, format, output, values) as arguments:
            subjects_of_files(limit=limit, **arguments)
        return
    documents, ontology = _held(files, format, values), ontology_of(values)
    analysis = ontology.analyser()(as_texts(documents))
    for note in require_words(analysis):
        say(note)
    records = document_records(documents, ontology, analysis, gather_statistics(analysis), limit)
    if not any(record.subjects for record in records):
        say(
            "No document names a concept. Check the text column, and that the ontology has labels "
            "in the documents' language. The shipped ones are in English."
        )
    _write(output, rendering.SUBJECTS[format](records, ontology))


def _checked_output(
    files: tuple[str, ...],
    format: str | None,
    output: str,
    formats: list[str],
    values: dict[str, Any],
) -> str:
    """The format to write, once it is known that `output` overwrites no input."""
    target = Path(output)
    if output != "-" and target.is_file():
        names = *files, *values["ontology"], values["stop_words"] or "-"
        if any(map(target.samefile, files_under(one for one in names if Path(one).exists()))):
            raise click.UsageError(f"{output} is also an input, and would be lost. Choose another.")
    suffix = target.suffix.lower().removeprefix(".").replace("ttl", "turtle")
    return format or (suffix if suffix in formats else "table")


@contextmanager
def _in_shards(
    files: tuple[str, ...], format: str, output: str, values: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    """The arguments that the functions over shards have in common."""
    from ontodex.pipeline.distributed import connected

    if "-" in files:
        raise click.UsageError("Shards are read twice, so give files and not standard input.")
    if format == "parquet" and output == "-":
        raise click.UsageError("Give a folder for the Parquet files, with --output.")
    with connected(values["scheduler"]) as client, warnings.catch_warnings():
        tell = say_once()
        warnings.showwarning = lambda message, *_, **__: tell(str(message))
        yield given(values, FileSettings) | {
            "paths": files,
            "output": output if format == "parquet" else None,
            "ontology": ontology_of(values),
            "client": client,
            "progress": show_stage,
        }
    show_stage("", 1)


def _held(files: tuple[str, ...], format: str, values: dict[str, Any]) -> list["Document"]:
    if values["scheduler"]:
        raise click.UsageError(f"Workers cannot write {format}. Give --format parquet.")
    if is_large(files):
        say(f"For {format}, every document is held in memory. --format parquet streams them.")
    return documents_of(files, values)


def _check_field(documents: list["Document"], field: str) -> None:
    if not any(field in one.metadata for one in documents):
        known = list(dict.fromkeys(name for one in documents for name in one.metadata))
        raise InvalidInput(
            f"No document has the field {field!r} to --evaluate against. "
            f"Their metadata has: {', '.join(known[:30]) or 'nothing'}."
        )


def _write(output: str, text: str) -> None:
    try:
        with click.open_file(output, "wb") as file:
            file.write(text.encode())
            file.flush()
    except BrokenPipeError:  # Click ends quietly on this, as `| head` expects.
        raise
    except OSError as error:
        raise OntodexError(f"Cannot write {output}: {error.strerror}.") from None
