"""Errors as RFC 9457 problem documents."""

import errno
import logging
from dataclasses import dataclass
from http import HTTPStatus

import orjson
from flask import Response, request
from werkzeug.exceptions import HTTPException

from ontodex import errors
from ontodex.rdf.formats import NotAcceptable

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 2
NO_ROOM = "The request cannot be held. Nothing was changed. Check that the server's disk has room."

# The first class that fits decides.
_STATUSES: dict[type[errors.OntodexError], int] = {
    NotAcceptable: 406,
    errors.InvalidInput: 400,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.Cancelled: 409,
    errors.LimitExceeded: 422,
    errors.Busy: 429,
    errors.StorageFailure: 507,
    errors.OntodexError: 503,
}
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Problem:
    type: str  # ends in the name of a class of `ontodex.errors`, where one was raised
    title: str
    status: int
    detail: str


def problem_body(status: int, detail: str, kind: str | None = None) -> bytes:
    type = f"urn:ontodex:problem:{kind}" if kind else "about:blank"
    readable = detail.encode(errors="backslashreplace").decode()  # JSON has no lone surrogates.
    return orjson.dumps(Problem(type, HTTPStatus(status).phrase, status, readable))


def too_large(megabytes: float) -> str:
    return (
        f"The request is larger than {megabytes:g} MB (max_body_mb). Send it in parts, compress "
        "it, or raise that setting."
    )


def render(error: Exception) -> Response:
    kind, headers = None, []
    if isinstance(error, errors.OntodexError):
        status = next(code for one, code in _STATUSES.items() if isinstance(error, one))
        detail, kind = str(error), type(error).__name__
    elif isinstance(error, HTTPException):
        status, detail, headers = error.code or 500, str(error.description), error.get_headers()
        if error is request.routing_exception:
            detail = f"There is no {request.method} at this path. /api/docs lists the routes."
    elif isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        status, detail = 507, NO_ROOM
    else:
        _log.error("A request failed", exc_info=error)
        status, detail = 500, "Ontodex has a fault. The service's log shows where."
    response = Response(problem_body(status, detail, kind), status, headers, mimetype=MEDIA_TYPE)
    if status in (429, 503):
        response.headers["Retry-After"] = str(RETRY_SECONDS)
    return response
