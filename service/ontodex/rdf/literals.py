"""JSON values as Turtle."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import lru_cache
from numbers import Integral, Real

from ontodex.rdf.names import segment
from ontodex.rdf.vocabulary import PREFIXES

# A value nested deeper than this is kept whole, as one rdf:JSON literal.
MAX_DEPTH = 16

_DATE = re.compile(
    r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-](0\d|1[0-3]):[0-5]\d|[+-]14:00)?)?", re.ASCII
)
_ESCAPE = re.compile("%..|~")
_quoted = json.JSONEncoder(ensure_ascii=False).encode


def text(value: str, language: str = "") -> str:
    # Each of JSON's string escapes is one of Turtle's. RDF has no lone surrogates.
    quoted = _quoted(value.encode(errors="replace").decode())
    return f"{quoted}@{language}" if language else quoted


def double(value: float) -> str:
    if not math.isfinite(value):
        return f'"{"NaN" if math.isnan(value) else "INF" if value > 0 else "-INF"}"^^xsd:double'
    digits = repr(float(value))
    return digits if "e" in digits else f"{digits}e0"


def fields(values: Mapping[str, object], depth: int = 0) -> list[str]:
    """A predicate with its objects for each key that has a value."""
    written = ((key, ", ".join(_objects(value, depth))) for key, value in values.items())
    return [f"{_predicate(str(key))} {objects}" for key, objects in written if objects]


def blank_node(values: Mapping[str, object], depth: int = 0) -> str:
    return f"[ {' ; '.join(fields(values, depth))} ]"


@lru_cache(maxsize=1024)
def _predicate(key: str) -> str:
    local = segment(key)
    # RDF/XML can write only predicates that end in an XML name, so meta:2020 becomes meta:2020_.
    if not any(map(str.isalpha, _ESCAPE.split(local)[-1])):
        local += "_"
    return f"meta:{local}" if local.isidentifier() else f"<{PREFIXES['meta']}{local}>"


def _objects(value: object, depth: int) -> Iterator[str]:
    for item in value if isinstance(value, list | tuple) else (value,):
        if isinstance(item, str):
            yield _string(item)
        elif isinstance(item, bool):
            yield "true" if item else "false"
        elif isinstance(item, Integral):
            yield str(item)
        elif isinstance(item, Real):
            yield double(float(item))
        elif isinstance(item, Mapping) and depth < MAX_DEPTH:
            yield blank_node(item, depth + 1)
        elif isinstance(item, Mapping | list | tuple):
            yield f"{text(json.dumps(item, ensure_ascii=False, default=str))}^^rdf:JSON"
        elif item is not None:
            yield _string(item.isoformat() if isinstance(item, datetime) else str(item))


def _string(value: str) -> str:
    """JSON has no dates, so text that is exactly an ISO date or time is typed as one."""
    match = _DATE.fullmatch(value)
    if match is None:
        return text(value)
    try:
        datetime.fromisoformat(value)
    except ValueError:
        return text(value)
    return f'"{value}"^^xsd:{"dateTime" if match[1] else "date"}'
