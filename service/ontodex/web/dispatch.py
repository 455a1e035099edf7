"""Runs a route for a request: at once, or as a job."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import orjson
from flask import Response, request

from ontodex.compute import Progress
from ontodex.errors import Busy
from ontodex.index.index import Index
from ontodex.pipeline.sources import loading
from ontodex.settings import Settings
from ontodex.web.access import Access
from ontodex.web.parsing import parse_body, parse_query, preferences, uploaded_files
from ontodex.web.routing import Call, Cost, Download, Route

_LONG_AT_ONCE = 4  # More would only share the same cores, and each holds a corpus in memory.


class Gate:
    """Keeps slow calls from taking every thread, so that short ones are always answered."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._admitted = threading.Semaphore(limit)
        self._running = threading.Semaphore(_LONG_AT_ONCE)

    @contextmanager
    def admit(self, cost: Cost) -> Iterator[None]:
        if cost == "short":
            yield
            return
        if not self._admitted.acquire(blocking=False):
            raise Busy(f"{self._limit} calls are under way, which is max_calls. Try again shortly.")
        try:
            yield
        finally:
            self._admitted.release()

    def turn(self, is_heavy: bool) -> AbstractContextManager[object]:
        return self._running if is_heavy else nullcontext()


class Dispatcher:
    def __init__(self, index: Index, access: Access, gate: Gate) -> None:
        self._index, self._access, self._gate = index, access, gate

    def __call__(self, route: Route, /, **arguments: Any) -> Response:
        call = Call(self._index, self._access.check(request, route.need))
        with self._gate.admit(route.cost):
            if not route.reads:
                arguments |= _parsed(route, call)
            wishes = preferences(request)
            call.minimal = "return=minimal" in wishes
            if route.cost == "long" and "respond-async" in wishes:
                return self._as_job(route, call, arguments)
            # A small post takes milliseconds, and must not wait for clusterings.
            is_small_post = route.method == "POST" and 0 < _size(call) < 1 << 22
            with self._gate.turn(route.cost == "long" and not is_small_post):
                return respond(route.view(call, **arguments), call.status)

    def _as_job(self, route: Route, call: Call, arguments: dict[str, Any]) -> Response:
        def work(progress: Progress) -> Any:
            call.progress = progress
            return route.view(call, **arguments)

        job = self._index.jobs.submit(f"{request.method} {request.path}", work)
        response = respond(job, 202)
        response.headers["Location"] = f"{request.script_root}/api/jobs/{job.id}"
        response.headers["Preference-Applied"] = "respond-async"
        return response


def respond(value: Any, status: int = 200) -> Response:
    if value is None:
        response = Response(status=204)
        del response.headers["Content-Type"]
    elif isinstance(value, Download):
        response = Response(value.body, status, mimetype=value.media_type)
        if value.file_name:
            response.headers.set("Content-Disposition", "attachment", filename=value.file_name)
    else:
        body = orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS)
        response = Response(body, status, mimetype="application/json")
    return response


def _parsed(route: Route, call: Call) -> dict[str, Any]:
    query = parse_query(request, route.hints.get("query", Settings))
    arguments = {"query": query} if "query" in route.hints else {}
    if "body" in route.hints:
        with loading():
            arguments["body"] = parse_body(request, route.hints["body"])
    elif route.takes:
        call.files = uploaded_files(request)
    return arguments


def _size(call: Call) -> int:
    return sum(len(file.data) for file in call.files)
