"""The query operation of the SPARQL 1.1 Protocol."""

from flask import request
from pydantic import Field
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import UnsupportedMediaType

from ontodex.errors import InvalidInput
from ontodex.rdf.formats import GRAPH_FORMATS, RESULT_FORMATS
from ontodex.settings import Settings
from ontodex.web.routing import Call, Download, Routes

routes = Routes()

_PATH = "/collections/{c}/sparql"
_DIRECT = "application/sparql-query"
_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
# How forms and rdflib's SPARQLStore ask for the default graph.
_DEFAULT = ("", "urn:x-rdflib:default")
_GIVES = tuple(RESULT_FORMATS | GRAPH_FORMATS)


class Query(Settings):
    """Clients add parameters of their own, such as `format`. They are ignored."""

    query: str = Field(examples=["SELECT ?label { ?cluster a odx:Cluster ; rdfs:label ?label }"])
    default_graphs: tuple[str, ...] = Field(default=(), alias="default-graph-uri")
    named_graphs: tuple[str, ...] = Field(default=(), alias="named-graph-uri")


@routes(f"GET {_PATH}", cost="query", gives=_GIVES, reads=Query)
def get_sparql(call: Call, c: str) -> Download:
    """Answer a SPARQL query, in the format that the Accept header asks for."""
    return _answer(call, c, request.args, request.args.getlist("query"))


@routes(f"POST {_PATH}", need="read", cost="query", takes=[_DIRECT], gives=_GIVES, reads=Query)
def post_sparql(call: Call, c: str) -> Download:
    """Answer a SPARQL query that is sent as a form or as the body."""
    if request.mimetype in _FORMS:
        return _answer(call, c, request.values, request.values.getlist("query"))
    if request.mimetype not in (_DIRECT, "application/sparql-update"):
        raise UnsupportedMediaType(f"Send the query as {_DIRECT}, or as `query` in a form.")
    try:
        return _answer(call, c, request.args, [request.get_data().decode("utf-8-sig")])
    except UnicodeDecodeError:
        raise InvalidInput("A SPARQL query must be in UTF-8.") from None


def _answer(call: Call, c: str, given: MultiDict[str, str], queries: list[str]) -> Download:
    if "update" in given:
        raise InvalidInput("The endpoint is read-only. Change documents through /documents.")
    if len(queries) != 1:
        raise InvalidInput("Send one SPARQL query, as the parameter `query`.")
    answer = call.index.collection(c).sparql(
        queries[0],
        accept=request.headers.get("Accept"),
        default_graphs=[iri for iri in given.getlist("default-graph-uri") if iri not in _DEFAULT],
        named_graphs=given.getlist("named-graph-uri"),
    )
    return Download(answer.media_type, answer.body)
