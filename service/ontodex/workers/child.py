"""A worker process: `python -m ontodex.workers.child MODULE`.

It imports the module, then reads pickled calls from standard input and writes each one's value or
error. It holds nothing that cannot be made again, so it can be killed at any moment.
"""

import faulthandler
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path

_Call = tuple[Callable[[], object], float]  # with its time limit


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    # Whatever a library prints must not end up among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    import_module(sys.argv[1])
    calls: queue.SimpleQueue[_Call] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    reply: object = None  # The first reply says that it has started.
    while True:
        pickle.dump(reply, replies)
        replies.flush()
        del reply
        work, seconds = calls.get()
        # The parent enforces the time limit. This ends an orphan whose work holds the GIL.
        faulthandler.dump_traceback_later(seconds + 5, exit=True)
        try:
            reply = work()
        except MemoryError:
            os.abort()  # as native code does when it runs out
        except Exception as error:
            reply = error
        del work
        faulthandler.cancel_dump_traceback_later()


def _listen(calls: queue.SimpleQueue[_Call]) -> None:
    """The pipe closes when the parent dies, however it dies, even during a call."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


@contextmanager
def memory_limit(megabytes: float) -> Iterator[None]:
    """Let the process grow by this much. Only Linux counts mapped memory towards this limit."""
    if sys.platform != "linux":
        yield
        return
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    limit = _pages_at_start() * resource.getpagesize() + int(megabytes * 2**20)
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
