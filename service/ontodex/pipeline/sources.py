"""Where ontologies and documents come from: shipped names, paths and graphs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, TypeAlias

from ontodex.errors import InvalidInput, LimitExceeded, NotFound
from ontodex.text.english import English
from ontodex_loaders.errors import LoadError, TooLarge
from ontodex_loaders.files import read_paths
from ontodex_loaders.source import Source

if TYPE_CHECKING:
    from rdflib import Graph

Location: TypeAlias = "str | os.PathLike[str] | Graph | Source"

SHIPPED = ("commodities", "places", "vehicles", "wordnet")


@contextmanager
def loading() -> Iterator[None]:
    """Turn what the loaders raise into Ontodex's own errors."""
    try:
        yield
    except TooLarge as error:
        raise LimitExceeded(str(error)) from None
    except LoadError as error:
        raise InvalidInput(str(error)) from None


@cache
def shipped_sources(name: str) -> tuple[Source, ...]:
    entries = sorted((files("ontodex_ontologies") / name).iterdir(), key=lambda entry: entry.name)
    return tuple(
        Source(entry.name, entry.read_bytes())
        for entry in entries
        if entry.name.endswith((".ttl", ".ttl.xz", ".rdf"))
    )


def word_list_bytes() -> bytes:
    return (files("ontodex_ontologies") / "wordnet" / "words.json.gz").read_bytes()


@cache
def english() -> English:
    from ontodex_loaders.wordnet.words import read_word_list

    return English(read_word_list(word_list_bytes()))


def ontology_sources(location: Location) -> tuple[Source, ...]:
    """A shipped name wins over a file of that name, which "./places" or a `Path` selects."""
    if isinstance(location, Source):
        return (location,)
    if isinstance(location, str) and location in SHIPPED:
        return shipped_sources(location)
    if isinstance(location, str | os.PathLike):
        if not os.path.exists(location):  # noqa: PTH110 - Path.exists raises on a very long name
            raise NotFound(
                f"No ontology {os.fspath(location)[:200]!r}: it is neither a file nor one of "
                f"{', '.join(SHIPPED)}. Nothing is downloaded, so save the file first."
            )
        with loading():
            return tuple(read_paths([location]))
    from rdflib import Graph

    if not isinstance(location, Graph):
        raise InvalidInput(
            "An ontology is a shipped name, a path, an rdflib.Graph or a list of them, "
            f"not a {type(location).__name__}."
        )
    if not len(location):
        raise InvalidInput("The graph is empty. Parse an ontology into it first.")
    try:
        data = location.serialize(
            format="nquads" if location.context_aware else "nt", encoding="utf-8"
        )
    except Exception as error:  # rdflib raises a bare Exception for an invalid IRI
        raise InvalidInput(f"The graph is not valid RDF: {error}") from error
    return (Source("graph.nq", data),)
