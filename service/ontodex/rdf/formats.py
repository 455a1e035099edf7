"""Content negotiation, and answers as bytes."""

import io
from dataclasses import dataclass
from typing import Any
from xml.parsers import expat

from pyoxigraph import QueryBoolean, QueryResultsFormat, QuerySolutions, QueryTriples, RdfFormat

from ontodex.errors import InvalidInput, LimitExceeded

# The first of each table is its default.
RESULT_FORMATS = {
    "application/sparql-results+json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}
GRAPH_FORMATS = {
    "text/turtle": RdfFormat.TURTLE,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/rdf+xml": RdfFormat.RDF_XML,
    "application/ld+json": RdfFormat.JSON_LD,
    "application/json": RdfFormat.JSON_LD,
    "application/xml": RdfFormat.RDF_XML,
}


class NotAcceptable(InvalidInput):
    """The answer cannot be given in a format that the client accepts."""


@dataclass(frozen=True)
class Answer:
    media_type: str
    body: bytes  # UTF-8


def negotiate(accept: str | None) -> tuple[str, str]:
    """The media types for a table and for a graph, from an Accept header.

    Many clients send one header whatever the query's form, so a header that suits only one of the
    two leaves the other at its default.
    """
    # Workers import this module, and never negotiate.
    from werkzeug.datastructures import MIMEAccept
    from werkzeug.http import parse_accept_header

    # A parameter such as charset would keep a type from matching.
    wanted = MIMEAccept((kind.split(";")[0], q) for kind, q in parse_accept_header(accept or "*/*"))
    table, graph = wanted.best_match(RESULT_FORMATS), wanted.best_match(GRAPH_FORMATS)
    if table is None and graph is None:
        known = ", ".join(RESULT_FORMATS | GRAPH_FORMATS)
        raise NotAcceptable(f"No answer can be given as {accept!r}. Accept one of: {known}.")
    return table or next(iter(RESULT_FORMATS)), graph or next(iter(GRAPH_FORMATS))


def write(
    result: QuerySolutions | QueryBoolean | QueryTriples, media_types: tuple[str, str], limit: int
) -> Answer:
    """The whole of `result`, in at most `limit` bytes."""
    media_type, graph_type = media_types
    output = _Bounded(limit)
    if isinstance(result, QueryTriples):
        media_type = graph_type
        result.serialize(output, GRAPH_FORMATS[media_type])
    else:
        result.serialize(output, RESULT_FORMATS[media_type])
    body = output.getvalue()
    return Answer(media_type, _well_formed(body) if media_type.endswith("xml") else body)


class _Bounded(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any, /) -> int:
        if self.tell() + len(data) > self._limit:
            raise LimitExceeded(
                f"The answer is larger than {self._limit / 2**20:g} MB (sparql_result_mb). "
                "Page it with LIMIT and OFFSET, or raise that setting."
            )
        return super().write(data)


def _well_formed(xml: bytes) -> bytes:
    """Oxigraph writes some values in ways that no XML parser reads back."""
    xml = (
        xml.replace(b"\r", b"&#13;")  # A parser would read a line feed.
        # A node whose class does not end in an XML name gets an element with no name.
        .replace(b"\n\t<oxprefix: xmlns:oxprefix=", b"\n\t<rdf:Description rdf:type=")
        .replace(b"\n\t</oxprefix:>", b"\n\t</rdf:Description>")
    )
    try:
        expat.ParserCreate(namespace_separator=" ").Parse(xml, True)
    except expat.ExpatError:
        raise NotAcceptable(
            "XML cannot hold this answer: it has a control character, or a predicate that does not "
            "end in a name. Ask for application/sparql-results+json or text/turtle."
        ) from None
    return xml
