"""The OpenAPI 3.1 document, from the routes' own declarations."""

import re
from collections.abc import Iterator
from importlib.metadata import version
from inspect import getdoc
from types import NoneType, UnionType
from typing import Any, get_args

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from ontodex.index.jobs import Job
from ontodex.web import problems
from ontodex.web.routing import Download, Route

Schemas = dict[tuple[Any, JsonSchemaMode], Any]

_BINARY = {"type": "string", "format": "binary"}
_FORM = {"type": "object", "properties": {"file": {"type": "array", "items": _BINARY}}}
_PATH_HELP = {
    "c": "A collection's name.",
    "name": "An ontology's name.",
    "document": "A document's id, percent-encoded.",
    "clustering": "A clustering's id, or `current`.",
    "other": "A clustering's id, or `current`.",
}
_PREFER = {
    "name": "Prefer",
    "in": "header",
    "description": "`respond-async` answers at once, with 202 and a job. On a post of documents, "
    "`return=minimal` leaves them out of the reply.",
    "schema": {"type": "string"},
}


def openapi_document(routes: list[Route], prefix: str) -> dict[str, Any]:
    wanted: list[tuple[Any, JsonSchemaMode]] = [
        (kind, "serialization") for kind in (Job, problems.Problem)
    ]
    for route in routes:
        wanted += [(kind, "serialization") for kind in _results(route)]
        wanted += [(route.hints["body"], "validation")] if "body" in route.hints else []
    schemas, shared = TypeAdapter.json_schemas(
        [(kind, mode, TypeAdapter(kind)) for kind, mode in dict.fromkeys(wanted)],
        ref_template="#/components/schemas/{model}",
    )
    paths: dict[str, dict[str, Any]] = {}
    for route in routes:
        paths.setdefault(f"/api{route.path}", {})[route.method.lower()] = _operation(route, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Ontodex", "version": version("ontodex")},
        "servers": [{"url": prefix or "/"}],
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {
            "schemas": shared["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _results(route: Route) -> list[Any]:
    """What it may return as JSON."""
    returned = route.hints["return"]
    kinds = get_args(returned) if isinstance(returned, UnionType) else [returned]
    return [kind for kind in kinds if kind not in (Download, NoneType)]


def _operation(route: Route, schemas: Schemas) -> dict[str, Any]:
    summary, _, description = (getdoc(route.view) or "").partition("\n\n")
    operation = {
        "operationId": route.view.__name__,
        "tags": [route.view.__module__.rpartition(".")[2]],
        "summary": summary,
        "description": description,
        "parameters": list(_parameters(route)),
        "responses": _responses(route, schemas),
    }
    content = {
        kind: {
            "schema": _FORM if kind == "multipart/form-data" else {} if "json" in kind else _BINARY
        }
        for kind in route.takes
    }
    if "body" in route.hints:
        kind = "application/x-www-form-urlencoded" if route.reads else "application/json"
        content[kind] = {"schema": schemas[route.hints["body"], "validation"]}
    if content:
        operation["requestBody"] = {"required": bool(route.takes), "content": content}
    return operation


def _parameters(route: Route) -> Iterator[dict[str, Any]]:
    for name in re.findall(r"\{(\w+)\}", route.path):
        schema = (
            {"type": "integer", "minimum": 0} if route.hints[name] is int else {"type": "string"}
        )
        help = _PATH_HELP.get(name, "")
        yield {"name": name, "in": "path", "required": True, "description": help, "schema": schema}
    if "query" in route.hints:
        model = route.hints["query"].model_json_schema()
        for name, field in model["properties"].items():
            # A query string has no null: the parameter is left out instead.
            schema = field.pop("anyOf", [{}])[0] | {k: v for k, v in field.items() if v is not None}
            help, required = schema.pop("description", ""), name in model.get("required", ())
            yield {
                "name": name,
                "in": "query",
                "required": required,
                "description": help,
                "schema": schema,
            }
    if route.cost == "long":
        yield _PREFER


def _responses(route: Route, schemas: Schemas) -> dict[str, Any]:
    def described(description: str, kind: Any, media_type: str) -> dict[str, Any]:
        content = {media_type: {"schema": schemas[kind, "serialization"]}}
        return {"description": description, "content": content}

    content: dict[str, Any] = {kind: {} for kind in route.gives}
    if results := [schemas[kind, "serialization"] for kind in _results(route)]:
        content["application/json"] = {"schema": {"anyOf": results} if results[1:] else results[0]}
    responses: dict[str, Any] = {}
    if content:
        responses["200"] = {"description": "Done.", "content": content}
    else:
        responses["204"] = {"description": "Done."}
    if route.creates:
        responses["201"] = {"description": "Created.", "content": content}
    if route.cost == "long":
        responses["202"] = described("A job has begun.", Job, "application/json")
    for status in ("4XX", "5XX"):
        responses[status] = described("`detail` says why.", problems.Problem, problems.MEDIA_TYPE)
    return responses
