"""Ontologies and their versions."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field

from ontodex.index.browsing import ConceptInfo, browse
from ontodex.index.catalogue import OntologyEntry
from ontodex.index.previews import Preview
from ontodex.index.requests import MAX_PAGE, ConceptFilter, Page, Paging, page_of
from ontodex.index.versions import Version
from ontodex.ontology.changes import Changes
from ontodex.ontology.report import LoadReport
from ontodex.pipeline.annotation import TextAnnotation, annotate_text
from ontodex.pipeline.ontology import Ontology
from ontodex.settings import Language, Settings
from ontodex.web.routing import Call, Routes
from ontodex_loaders.documents.values import MAX_CHARACTERS

routes = Routes()

_FILES = ("text/turtle", "application/rdf+xml", "application/octet-stream", "multipart/form-data")


class Examples(Settings):
    limit: int = Field(default=50, ge=0, le=MAX_PAGE, description="Examples of each kind to list.")


class Upload(Examples):
    language: Language | None = Field(
        default=None, description="The language to read it in. Default: as before, or English."
    )
    dry_run: bool = Field(default=False, description="Only report what would change.")


class Languages(Settings):
    language: Language | None = Field(default=None, description="Default: as it was uploaded.")
    label_language: str | None = Field(default=None, description="Show labels in this language.")


class Lookup(Languages, ConceptFilter):
    pass


class Text(Languages):
    text: str = Field(max_length=MAX_CHARACTERS)
    title: str = Field(default="", max_length=MAX_CHARACTERS)


@dataclass(frozen=True)
class Loaded(LoadReport):
    """A version of an ontology, with what loading it found."""

    name: str
    version: int
    created: str


def _loaded(version: Version) -> Loaded:
    return Loaded(
        **version.report, name=version.name, version=version.version, created=version.created
    )


def _in_languages(call: Call, name: str, wanted: Languages) -> Ontology:
    languages = wanted.model_dump(include=set(Languages.model_fields))
    return call.index.ontologies.load(name, **languages)


@routes("GET /ontologies")
def list_ontologies(call: Call, query: Paging) -> Page[OntologyEntry]:
    """List the shipped and uploaded ontologies."""
    return page_of(call.index.ontologies.entries(), query.offset, query.limit)


@routes("PUT /ontologies/{name}", cost="long", takes=_FILES, creates=True)
def put_ontology(call: Call, name: str, query: Upload) -> Loaded | Preview:
    """Upload an ontology, or a new version of it.

    The body is the file, in any supported format, or a form with several. Every collection that
    uses the ontology moves to the new version, or else none does.
    """
    ontologies = call.index.ontologies
    reading: dict[str, Any] = {"language": query.language, "isolated": True}
    if query.dry_run:
        return ontologies.preview(name, call.files, **reading, limit=query.limit)
    is_new = all(entry.name != name for entry in ontologies.entries())
    stored = ontologies.put(name, call.files, **reading, progress=call.progress)
    call.status = 201 if is_new else 200
    return _loaded(stored)


@routes("GET /ontologies/{name}")
def get_ontology(call: Call, name: str) -> Loaded:
    """The active version's load report."""
    return _loaded(call.index.ontologies.active(name))


@routes("DELETE /ontologies/{name}")
def delete_ontology(call: Call, name: str) -> None:
    """Delete an ontology that no collection uses."""
    call.index.ontologies.delete(name)


@routes("GET /ontologies/{name}/concepts")
def list_concepts(call: Call, name: str, query: Lookup) -> Page[ConceptInfo]:
    """Look up concepts, or walk the hierarchy."""
    filters = query.model_dump(exclude=set(Languages.model_fields))
    return browse(_in_languages(call, name, query), **filters)


@routes("GET /ontologies/{name}/versions")
def list_versions(call: Call, name: str, query: Paging) -> Page[Version]:
    """List the kept versions, newest first."""
    return page_of(call.index.ontologies.versions(name), query.offset, query.limit)


@routes("GET /ontologies/{name}/versions/{old}/compare/{new}", cost="long")
def compare_versions(call: Call, name: str, old: int, new: int, query: Examples) -> Changes:
    """The concepts that were added, removed, moved and relabelled."""
    return call.index.ontologies.compare(name, old, new, limit=query.limit)


@routes("POST /ontologies/{name}/rollback", cost="long")
def roll_back(call: Call, name: str) -> Loaded:
    """Restore the version before the active one, in every collection."""
    return _loaded(call.index.ontologies.rollback(name, progress=call.progress))


@routes("POST /ontologies/{name}/annotate", need="read", cost="query")
def annotate(call: Call, name: str, body: Text) -> TextAnnotation:
    """A text's matches, their ancestors and its subjects. Nothing is stored."""
    return annotate_text(_in_languages(call, name, body), body.title, body.text)
