"""The Flask application."""

import re
from functools import cache, partial
from importlib.resources import files
from typing import Any

from flask import Flask, Response, request, send_from_directory
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.routing import BaseConverter

from ontodex.explorer.page import D3, STATIC
from ontodex.index.index import Index
from ontodex.web import problems
from ontodex.web.access import Access
from ontodex.web.api import (
    clusterings,
    collections,
    corrections,
    documents,
    ontologies,
    service,
    sparql,
)
from ontodex.web.dispatch import Dispatcher, Gate, respond
from ontodex.web.monitoring import Monitor
from ontodex.web.openapi import openapi_document
from ontodex.web.routing import Route
from ontodex.web.settings import WebSettings
from ontodex_loaders.archives import MAX_MEMBERS

ROUTES = [
    route
    for module in (ontologies, collections, documents, corrections, clusterings, sparql, service)
    for route in module.routes
]

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; "
    "style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _AnyText(BaseConverter):
    """Unlike `path`, this takes an id that starts with a slash or has a line break."""

    regex = r"[\s\S]+"
    part_isolating = False


def create_app(index: Index, settings: WebSettings | None = None) -> Flask:
    """The service over an open index, for any WSGI server that runs it in one process."""
    settings = settings or WebSettings()
    app = Flask(__name__)
    app.url_map.converters["text"] = _AnyText
    app.url_map.merge_slashes = False
    app.config.update(
        MAX_CONTENT_LENGTH=settings.max_body_bytes,
        MAX_FORM_MEMORY_SIZE=16 << 20,
        MAX_FORM_PARTS=MAX_MEMBERS,
    )
    access, monitor = Access(settings, index.folder), Monitor(index)
    dispatch = Dispatcher(index, access, Gate(settings.max_calls))
    for route in ROUTES:
        view = partial(dispatch, route)
        app.add_url_rule(_rule(route), route.view.__name__, view, methods=[route.method])
    app.before_request(monitor.start)
    app.after_request(monitor.finish)
    app.after_request(_protect)
    app.register_error_handler(Exception, problems.render)

    @app.errorhandler(RequestEntityTooLarge)
    def refuse_size(error: RequestEntityTooLarge) -> Response:
        error.description = problems.too_large(settings.max_body_mb)
        if (request.content_length or 0) <= settings.max_body_bytes:
            error.description = f"A form may have {MAX_MEMBERS:,} parts, and a field 16 MB."
        return problems.render(error)

    @app.get("/metrics")
    def metrics() -> Response:
        access.check(request, "read")
        return monitor.metrics()

    _add_explorer(app)
    _add_api_docs(app, settings.path_prefix)
    return app


def _add_explorer(app: Flask) -> None:
    """These need no token, since they hold no data."""

    @app.get("/", defaults={"name": "index.html"})
    @app.get("/explorer/<path:name>")
    def explorer(name: str) -> Response:
        # Browsers refuse a module of another type, which is what Windows may guess for it.
        kind = "text/javascript" if name.endswith(".js") else None
        return send_from_directory(D3.parent if name == D3.name else STATIC, name, mimetype=kind)


def _add_api_docs(app: Flask, prefix: str) -> None:
    @cache
    def document() -> dict[str, Any]:
        return openapi_document(ROUTES, prefix)

    @app.get("/api/openapi.json")
    def openapi() -> Response:
        return respond(document())

    @app.get("/api/docs")
    def docs() -> Response:
        return app.send_static_file("docs.html")

    @app.get("/swagger/<name>")
    def swagger(name: str) -> Response:
        return send_from_directory(str(files("flask_swagger_ui") / "dist"), name)


def _rule(route: Route) -> str:
    def variable(found: re.Match[str]) -> str:
        name = found[1]
        kind = "text" if name == "document" else "int" if route.hints[name] is int else "string"
        return f"<{kind}:{name}>"

    return "/api" + re.sub(r"\{(\w+)\}", variable, route.path)


def _protect(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
