"""The process that runs queries: `python -m ontodex.rdf.worker`.

It reads pickled requests from standard input and writes an answer or an error for each. It holds
nothing but read-only checkpoints, so it can be killed at any moment.
"""

import faulthandler
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from pyoxigraph import NamedNode, Store

from ontodex.errors import InvalidInput, OntodexError
from ontodex.rdf import formats, guard
from ontodex.rdf.request import Damaged, Request
from ontodex.rdf.vocabulary import PREFIXES

_OPEN_STORES = 4


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    stores: dict[str, Store] = {}
    reply: formats.Answer | Exception | None = None  # The first reply says that it has started.
    while True:
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        del reply
        request = requests.get()
        # The parent enforces the time limit. This ends an orphan whose query holds the GIL.
        faulthandler.dump_traceback_later(request.limits.seconds + 5, exit=True)
        try:
            reply = _answer(_open(stores, request.store), request)
        except (OntodexError, Damaged) as error:
            reply = error
        except MemoryError:
            os.abort()  # as Oxigraph does when it runs out
        faulthandler.cancel_dump_traceback_later()


def _listen(requests: queue.SimpleQueue[Request]) -> None:
    """The pipe closes when the parent dies, however it dies, even during a query."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _open(stores: dict[str, Store], path: str) -> Store:
    if path not in stores:
        for age, old in enumerate(reversed(list(stores)), start=1):
            if age >= _OPEN_STORES or not Path(old).exists():
                del stores[old]
        try:
            stores[path] = Store.read_only(path)
        except (OSError, RuntimeError) as error:
            raise Damaged(str(error)) from None
    return stores[path]


def _answer(store: Store, request: Request) -> formats.Answer:
    # The protocol's dataset, if any part of it is given, replaces the whole of the query's.
    chosen = bool(request.default_graphs or request.named_graphs)
    try:
        with _memory_limit(int(request.limits.memory_mb * 2**20)):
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


@contextmanager
def _memory_limit(size: int) -> Iterator[None]:
    """Let the process grow by `size` bytes. Only Linux counts mapped memory towards this limit."""
    if sys.platform != "linux":
        yield
        return
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    limit = _pages_at_start() * resource.getpagesize() + size
    if soft != resource.RLIM_INFINITY:
        limit = min(limit, soft)
    resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


@cache
def _pages_at_start() -> int:
    """An open store's thread stacks count as data, and their number depends on the machine."""
    return int(Path("/proc/self/statm").read_text().split()[5])


if __name__ == "__main__":
    try:
        main()
    except BaseException:  # A normal exit would abort, because `_listen` holds standard input.
        traceback.print_exc()
        os._exit(1)
