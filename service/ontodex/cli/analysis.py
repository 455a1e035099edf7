"""`ontodex cluster` and `ontodex subjects`, which need no server."""

from typing import Any

import click

from ontodex.cli.console import say, show_progress, show_stage
from ontodex.cli.inputs import documents_of, ontology_of, takes_files, takes_ontology
from ontodex.cli.options import flags, given
from ontodex.settings import ClusterSettings

_FORMATS = ["table", "json", "csv", "turtle"]
_OUTPUT = click.option(
    "-o", "--output", type=click.File("wb"), default="-", help="Default: standard output."
)


@click.command()
@click.option(
    "--format", type=click.Choice([*_FORMATS, "html"]), default="table", show_default=True
)
@_OUTPUT
@click.option("--evaluate", metavar="FIELD", help="Score the clusters against this field.")
@takes_ontology
@takes_files
@flags(ClusterSettings, without={"blend"})
def cluster(files: tuple[str, ...], format: str, output: Any, **values: Any) -> None:
    """Cluster FILES: documents, tables, folders, archives, or - for standard input."""
    settings = given(values, ClusterSettings)
    ClusterSettings.parse(settings)  # A bad setting is refused before the slow steps.
    from ontodex.cli import rendering
    from ontodex.pipeline import runs

    show_progress()
    documents, ontology = documents_of(files, values), ontology_of(values)
    result = runs.cluster(documents, ontology=ontology, progress=show_stage, **settings)
    show_stage("", 1)
    for note in result.notes:
        say(note)
    output.write(rendering.CLUSTERS[format](documents, result).encode())
    if field := values["evaluate"]:
        found = result.evaluate(one.metadata.get(field) for one in documents)
        say(
            f"Against {field!r}: purity {found.purity:.3f}, inverse purity "
            f"{found.inverse_purity:.3f}, NMI {found.nmi:.3f}, ARI {found.ari:.3f}"
        )


@click.command()
@click.option("--format", type=click.Choice(_FORMATS), default="table", show_default=True)
@_OUTPUT
@click.option(
    "-k", "--limit", type=click.IntRange(1), default=5, show_default=True, help="Subjects for each."
)
@takes_ontology
@takes_files
def subjects(files: tuple[str, ...], format: str, output: Any, limit: int, **values: Any) -> None:
    """Rank the subjects of FILES: documents, tables, folders, archives, or - for standard input."""
    from ontodex.cli import rendering
    from ontodex.pipeline.texts import as_texts, require_words
    from ontodex.pipeline.triples import document_records
    from ontodex.vectors.subjects import gather_statistics

    show_progress()
    documents, ontology = documents_of(files, values), ontology_of(values)
    analysis = ontology.analyser()(as_texts(documents))
    for note in require_words(analysis):
        say(note)
    records = document_records(documents, ontology, analysis, gather_statistics(analysis), limit)
    output.write(rendering.SUBJECTS[format](records, ontology).encode())
