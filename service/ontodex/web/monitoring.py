"""Logs and Prometheus metrics. Neither ever holds a document's text, a query or a token."""

import logging
import re
import traceback
from datetime import UTC, datetime
from time import perf_counter

import orjson
from flask import Response, g, request
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from ontodex.index.index import Index
from ontodex.index.requests import MAX_PAGE

_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_VARIABLE = re.compile(r"<(?:\w+:)?(\w+)>")
_BUCKETS = (0.005, 0.025, 0.1, 0.5, 2.5, 10, 60)
_log = logging.getLogger("ontodex.requests")


class JsonLines(logging.Formatter):
    """An exception's message may quote its input, so only its type and place are written."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            entry["error"] = record.exc_info[0].__name__
            frames = traceback.extract_tb(record.exc_info[2])
            entry["stack"] = [f"{one.filename}:{one.lineno} {one.name}" for one in frames]
        return orjson.dumps(entry).decode()


class _Contents(Collector):
    def __init__(self, index: Index) -> None:
        self._index = index

    def collect(self) -> list[Metric]:
        documents = GaugeMetricFamily("ontodex_documents", "Documents.", labels=["collection"])
        for one in self._index.collections(limit=MAX_PAGE).items:
            documents.add_metric([one.name], one.document_count)
        jobs = GaugeMetricFamily("ontodex_jobs", "Jobs that wait or run.", len(self._index.jobs))
        return [documents, jobs]


class Monitor:
    def __init__(self, index: Index) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        registry.register(_Contents(index))
        labels = ["method", "route"]
        self._requests = Counter(
            "ontodex_requests", "Requests answered.", [*labels, "status"], registry=registry
        )
        self._seconds = Histogram(
            "ontodex_request_seconds", "Time taken.", labels, buckets=_BUCKETS, registry=registry
        )

    def start(self) -> None:
        g.started = perf_counter()

    def finish(self, response: Response) -> Response:
        seconds = perf_counter() - g.started
        # The route's pattern, since a path holds ids and would give endless label values.
        route = _VARIABLE.sub(r"{\1}", request.url_rule.rule) if request.url_rule else "none"
        method = request.method if request.method in _METHODS else "other"
        self._requests.labels(method, route, response.status_code).inc()
        self._seconds.labels(method, route).observe(seconds)
        fields = {
            "method": method,
            "route": route,
            "collection": (request.view_args or {}).get("c"),
            "status": response.status_code,
            "ms": round(1000 * seconds, 1),
        }
        _log.info("request", extra={"fields": fields})
        return response

    def metrics(self) -> Response:
        encode, media_type = choose_encoder(request.headers.get("Accept", ""))
        return Response(encode(self._registry), content_type=media_type)
