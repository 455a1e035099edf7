"""Answers a query in a worker process, which holds nothing but read-only checkpoints."""

from pathlib import Path

from pyoxigraph import NamedNode, Store

from ontodex.errors import InvalidInput, OntodexError
from ontodex.rdf import formats, guard
from ontodex.rdf.request import Damaged, Request
from ontodex.rdf.vocabulary import PREFIXES
from ontodex.workers.child import memory_limit

_OPEN_STORES = 4
_stores: dict[str, Store] = {}  # of the worker process, by path


def answer(request: Request) -> formats.Answer:
    return _answer(_open(request.store), request)


def _open(path: str) -> Store:
    if path not in _stores:
        for age, old in enumerate(reversed(list(_stores)), start=1):
            if age >= _OPEN_STORES or not Path(old).exists():
                del _stores[old]
        try:
            _stores[path] = Store.read_only(path)
        except (OSError, RuntimeError) as error:
            raise Damaged(str(error)) from None
    return _stores[path]


def _answer(store: Store, request: Request) -> formats.Answer:
    # The protocol's dataset, if any part of it is given, replaces the whole of the query's.
    chosen = bool(request.default_graphs or request.named_graphs)
    try:
        with memory_limit(request.limits.memory_mb):
            guard.check_is_local(request.text)
            result = store.query(
                request.text,
                prefixes=PREFIXES,
                default_graph=list(map(NamedNode, request.default_graphs)) if chosen else None,
                named_graphs=list(map(NamedNode, request.named_graphs)) if chosen else None,
            )
            return formats.write(result, request.media_types, int(request.limits.result_mb * 2**20))
    except SyntaxError as error:
        raise guard.refusal(request.text, error) from None
    except (OSError, RuntimeError, ValueError) as error:
        if isinstance(error, OntodexError):
            raise
        if str(error).startswith(("Corruption", "IO error")):
            raise Damaged(str(error)) from None
        raise InvalidInput(f"The query cannot be answered: {error}.") from None
