"""Holding BLAS to one thread, since the last bits of its products depend on how many it has."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

from threadpoolctl import threadpool_limits

# The setting belongs to the process, so the first caller in sets it and the last one out resets it.
_lock = Lock()
_limit = ExitStack()
_callers = 0


@contextmanager
def serial_blas() -> Iterator[None]:
    """Make matrix products serial within the block. Safe to nest and to enter from many threads."""
    global _callers
    with _lock:
        if not _callers:
            _limit.enter_context(threadpool_limits(1, "blas"))
        _callers += 1
    try:
        yield
    finally:
        with _lock:
            _callers -= 1
            if not _callers:
                _limit.close()
