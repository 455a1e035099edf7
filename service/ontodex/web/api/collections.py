"""Collections, and what is asked of a whole one."""

from ontodex.index.collection import CollectionInfo
from ontodex.index.requests import CollectionSettings, Page, Paging
from ontodex.web.routing import Call, Routes

routes = Routes()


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
