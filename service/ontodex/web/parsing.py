"""A request's query string, JSON body and files."""

import re
from typing import Any, TypeVar, get_args, get_origin

import orjson
from flask import Request

from ontodex.errors import InvalidInput, LimitExceeded
from ontodex.settings import Settings
from ontodex_loaders.decoding import decode
from ontodex_loaders.documents.formats import body_name
from ontodex_loaders.source import Source

MAX_SETTINGS_BYTES = 64 << 20
_FORM_FIELDS = re.compile(rb"[\w./~-]+\.\w+|\w+=[^\n]*")

_Settings = TypeVar("_Settings", bound=Settings)


def parse_query(request: Request, model: type[_Settings]) -> _Settings:
    """An unknown name is refused, so that a misspelt `dry_run` cannot change anything."""
    given = request.values if _is_multipart(request) else request.args
    values: dict[str, Any] = {}
    for name in given:
        if name == "_":  # what some clients add to defeat caches
            continue
        field = model.model_fields.get(name)
        kinds = (field.annotation, *get_args(field.annotation)) if field else ()
        is_list = any(get_origin(kind) is tuple for kind in kinds)
        # A flag may stand alone, as in `?dry_run`.
        value = given[name] or ("true" if bool in kinds else "")
        values[name] = given.getlist(name) if is_list else value
    return model.parse(values)


def parse_body(request: Request, model: type[_Settings]) -> _Settings:
    """Whatever the media type, since `curl -d` calls JSON a form. No body means no settings."""
    data = request.get_data()
    if len(data) > MAX_SETTINGS_BYTES:
        raise LimitExceeded(f"This route takes up to {MAX_SETTINGS_BYTES >> 20} MB of JSON.")
    try:
        values = orjson.loads(decode(data, "The body").strip() or "{}")
    except ValueError as error:
        raise InvalidInput(f"The body is not valid JSON: {error}.") from None
    if not isinstance(values, dict):
        raise InvalidInput(f"The body must be a JSON object with: {', '.join(model.model_fields)}.")
    return model.parse(values)


def uploaded_files(request: Request) -> list[Source]:
    if _is_multipart(request):
        files = [
            Source((file.filename or name).replace("\\", "/"), file.read())
            for name, file in request.files.items(multi=True)
        ]
    else:
        files = [Source(body_name(request.mimetype), data)] if (data := request.get_data()) else []
    # This is what curl sends for a form's fields, or for a file's name without its "@".
    is_form = request.mimetype == "application/x-www-form-urlencoded"
    if not files or (is_form and _FORM_FIELDS.fullmatch(files[0].data)):
        raise InvalidInput(
            "The request has no file. Send one as the body (curl --data-binary @FILE), or "
            "several as a form (curl -F file=@FILE)."
        )
    return files


def preferences(request: Request) -> set[str]:
    """Those of RFC 7240's Prefer header, without their parameters."""
    listed = request.headers.get("Prefer", "").lower().replace(" ", "").replace('"', "")
    return {one.partition(";")[0] for one in listed.split(",")}


def _is_multipart(request: Request) -> bool:
    return request.mimetype == "multipart/form-data"
