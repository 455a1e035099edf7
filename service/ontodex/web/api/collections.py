"""Collections, and what is asked of a whole one."""

import re

from pydantic import Field

from ontodex.compute import spare_a_core
from ontodex.index.browsing import CountedConcept
from ontodex.index.coverage import Coverage
from ontodex.index.exports import EXPORTS, Format
from ontodex.index.overview import CollectionInfo
from ontodex.index.requests import MAX_PAGE, CollectionSettings, ConceptFilter, Page, Paging
from ontodex.index.search.results import Results
from ontodex.settings import Settings
from ontodex.web.api.ontologies import Examples
from ontodex.web.routing import Call, Download, Routes

routes = Routes()


class Search(Paging):
    q: str = Field(default="", description="As in `vehicle NOT aircraft`. Empty finds everything.")
    limit: int = Field(default=10, ge=0, le=MAX_PAGE, description="The most hits to return.")
    facets: bool = Field(default=True, description="Count the hits by concept and by cluster.")


class Export(Settings):
    format: Format = Field(
        default="jsonl",
        description="`jsonl` has the documents with their subjects, clusters and corrections, "
        "`documents` has them as posted, `turtle` is the RDF model, and `corrections` is CSV.",
    )


@routes("GET /collections")
def list_collections(call: Call, query: Paging) -> Page[CollectionInfo]:
    """List the collections by name."""
    return call.index.collections(offset=query.offset, limit=query.limit)


@routes("PUT /collections/{c}", cost="long", creates=True)
def put_collection(call: Call, c: str, body: CollectionSettings) -> CollectionInfo:
    """Create a collection, or swap its ontology or settings.

    A swap re-indexes the stored text and reruns the current clustering. Readers see the old view
    or the new one.
    """
    collection = call.index.collection(c)
    call.status = 200 if collection.exists() else 201
    return collection.configure(body, call.progress)


@routes("GET /collections/{c}")
def get_collection(call: Call, c: str) -> CollectionInfo:
    """A collection's size, ontology, settings and current clustering."""
    return call.index.collection(c).info()


@routes("DELETE /collections/{c}")
def delete_collection(call: Call, c: str) -> None:
    """Delete a collection with its documents, corrections and clusterings."""
    call.index.collection(c).delete()


@routes("GET /collections/{c}/search", cost="query")
def search(call: Call, c: str, query: Search) -> Results:
    """Search by concept, word, phrase and metadata."""
    results = call.index.collection(c).search(**query.model_dump())
    spare_a_core()
    return results


@routes("GET /collections/{c}/concepts", cost="query")
def count_concepts(call: Call, c: str, query: ConceptFilter) -> Page[CountedConcept]:
    """Look up or walk the collection's ontology, with the documents under each concept."""
    return call.index.collection(c).concepts(**query.model_dump())


@routes("GET /collections/{c}/coverage", cost="long")
def get_coverage(call: Call, c: str, query: Examples) -> Coverage:
    """How much the ontology matches, what it never does, and frequent terms that it lacks."""
    return call.index.collection(c).coverage(query.limit)


@routes("GET /collections/{c}/export", gives=[kind for kind, *_ in EXPORTS.values()])
def export_collection(call: Call, c: str, query: Export) -> Download:
    """The whole collection as one file."""
    media_type, suffix, _ = EXPORTS[query.format]
    name = re.sub(r"[^\w.-]", "_", c, flags=re.ASCII) + suffix
    return Download(media_type, call.index.collection(c).export(query.format), name)
