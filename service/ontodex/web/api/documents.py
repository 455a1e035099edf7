"""Posting, reading and deleting documents."""

from ontodex.index.documents import Added, AddedCounts, DocumentInfo, Listed
from ontodex.index.requests import Page, Paging
from ontodex.settings import FileSettings
from ontodex.web.routing import Call, Routes

routes = Routes()

_FILES = ("application/json", "application/x-ndjson", "text/csv", "multipart/form-data")


@routes("POST /collections/{c}/documents", cost="long", takes=_FILES, creates=True)
def post_documents(call: Call, c: str, query: FileSettings) -> Added | AddedCounts:
    """Add or replace documents: all of them, or none.

    The body is one object with `text` and perhaps `id` and `title`, an array of them, JSON Lines,
    a file in any supported format, or a form with several files. Other fields are metadata.
    A first post creates the collection, on WordNet.
    """
    added = call.index.collection(c).add(
        call.files,
        **query.model_dump(),
        minimal=call.minimal,
        isolated=True,
        progress=call.progress,
    )
    call.status = 201 if added.new_collection else 200
    return added.counts() if call.minimal else added


@routes("GET /collections/{c}/documents")
def list_documents(call: Call, c: str, query: Paging) -> Page[Listed]:
    """List the documents by id."""
    return call.index.collection(c).documents(offset=query.offset, limit=query.limit)


@routes("GET /collections/{c}/documents/{document}")
def get_document(call: Call, c: str, document: str) -> DocumentInfo:
    """A document with its matches, their ancestors, its subjects and its cluster."""
    return call.index.collection(c).get(document)


@routes("DELETE /collections/{c}/documents/{document}")
def delete_document(call: Call, c: str, document: str) -> None:
    """Delete a document, also from every kept clustering."""
    call.index.collection(c).remove(document)
