"""The documents and the ontology that a command's arguments name."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ontodex.cli.console import say, say_once
from ontodex.cli.options import flags, given
from ontodex.errors import InvalidInput
from ontodex.settings import FileSettings, Link, OntologySettings

if TYPE_CHECKING:
    from ontodex.pipeline.ontology import Ontology
    from ontodex_loaders.documents.document import Document

WHOLE_BYTES = 256 << 20  # larger input is read shard by shard where the command can do so

_Command = TypeVar("_Command", bound=Callable[..., Any])


def takes_files(command: _Command) -> _Command:
    return click.argument("files", nargs=-1, required=True)(flags(FileSettings)(command))


def takes_ontology(command: _Command) -> _Command:
    options = (
        click.option(
            "--ontology",
            multiple=True,
            help="wordnet (the default), vehicles, commodities, places, a file, a folder, or none "
            "for words alone. Repeat it to combine.",
        ),
        flags(OntologySettings, without={"stop_words", "follow"}),
        click.option("--stop-words", metavar="FILE", help="Ignore these, and no other words."),
        click.option(
            "--follow",
            multiple=True,
            metavar="RELATION[,DEPTH[,DECAY]]",
            help="What expansion follows: broader (the default), part-of, or a property. Repeat "
            "it for each.",
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


def file_settings(values: Mapping[str, Any]) -> FileSettings:
    return FileSettings.parse(given(values, FileSettings))


def files_under(names: Iterable[str]) -> list[Path]:
    """The files that are read for these files and folders."""
    from ontodex.pipeline.sources import loading
    from ontodex_loaders.files import list_paths

    with loading():
        return [path for _, path in list_paths(names)]


def is_large(files: Sequence[str]) -> bool:
    if "-" in files:
        return False
    return sum(path.stat().st_size for path in files_under(files)) > WHOLE_BYTES


def documents_of(files: Sequence[str], values: Mapping[str, Any]) -> list["Document"]:
    """`-` is standard input."""
    from ontodex.pipeline.files import fields_of, read_batch
    from ontodex.pipeline.sources import loading
    from ontodex_loaders.documents.formats import STANDARD_INPUT
    from ontodex_loaders.files import read_paths
    from ontodex_loaders.source import Source

    wanted = file_settings(values)
    with loading():
        sources = read_paths(file for file in files if file != "-")
    if "-" in files:
        sources.append(Source(STANDARD_INPUT, sys.stdin.buffer.read()))
    batch = read_batch(sources, fields_of(wanted), wanted.skip_bad)
    for note in batch.notes():
        say(note)
    return batch.documents


def stream_documents(files: Sequence[str], values: Mapping[str, Any]) -> Iterator["Document"]:
    """As `documents_of`, but large input is not held."""
    if not is_large(files):
        yield from documents_of(files, values)
        return
    from ontodex.pipeline.files import shards_of

    contents: dict[str, int] = {}
    tell = say_once()
    for shard in shards_of(files, file_settings(values)):
        batch = shard.read()
        for note in batch.notes():
            tell(note)
        for one in batch.documents:
            content = hash((one.title, one.text))
            if one.id not in contents:
                contents[one.id] = content
                yield one
            elif contents[one.id] != content:
                raise InvalidInput(f"The id {one.id!r} is used twice. Give each document its own.")


def ontology_of(values: Mapping[str, Any]) -> "Ontology":
    from ontodex.pipeline.ontology import load_ontology

    settings = given(values, OntologySettings)
    if "follow" in settings:
        settings["follow"] = [
            {name: part for name, part in zip(Link.model_fields, parts, strict=False) if part}
            for parts in (one.split(",", 2) for one in settings["follow"])
        ]
    return load_ontology(without_none(values["ontology"] or ["wordnet"]), **settings)


def without_none(ontologies: Sequence[str]) -> list[str]:
    return [name for name in ontologies if name.lower() != "none"]
