"""Filling a store from Turtle, and reading it back."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from typing import cast

from pyoxigraph import NamedNode, QuerySolutions, RdfFormat, Store

from ontodex.rdf.vocabulary import PREFIXES, TURTLE_HEADER

_CHUNK_CHARACTERS = 6_000_000
_TRANSACTION_CHARACTERS = 200_000  # Below this, writing new files costs more than it saves.
_THREADS = 2


def load(store: Store, statements: Iterable[str], graph: NamedNode | None = None) -> None:
    """Add `statements`, none of which shares a blank node with another.

    They are drawn in the calling thread, while other threads load the earlier ones.
    """

    def add(chunk: str) -> None:
        method = store.load if len(chunk) < _TRANSACTION_CHARACTERS else store.bulk_load
        method(TURTLE_HEADER + chunk, RdfFormat.TURTLE, to_graph=graph, lenient=True)

    chunks = _chunks(statements)
    first = next(chunks, "")
    if len(first) < _CHUNK_CHARACTERS:
        add(first)
        return
    with ThreadPoolExecutor(_THREADS) as pool:
        running: deque[Future[None]] = deque()
        for chunk in chain([first], chunks):
            if len(running) == _THREADS:
                running.popleft().result()
            running.append(pool.submit(add, chunk))
        for future in running:
            future.result()


def _chunks(statements: Iterable[str]) -> Iterator[str]:
    held, size = [], 0
    for statement in statements:
        held.append(statement)
        size += len(statement)
        if size >= _CHUNK_CHARACTERS:
            yield "".join(held)
            held, size = [], 0
    if held:
        yield "".join(held)


def select(store: Store, query: str) -> list[tuple[str, str]]:
    """The text of the two columns that `SELECT query` gives."""
    rows = cast(QuerySolutions, store.query(f"SELECT {query}", prefixes=PREFIXES))
    return [(row[0].value, row[1].value) for row in rows]
