"""Background work that only saves later callers time, so it may fail or be dropped."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from ontodex.errors import OntodexError

_log = logging.getLogger(__name__)


class Chores:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1, "ontodex-chore")
        self._waiting: set[str] = set()

    def add(self, name: str, work: Callable[[], None]) -> None:
        """Does nothing if a chore of this name has yet to start."""

        def run() -> None:
            self._waiting.discard(name)
            try:
                with suppress(OntodexError):  # The caller who needs the work will get it too.
                    work()
            except Exception:
                _log.exception("Background work failed")

        if name not in self._waiting:
            self._waiting.add(name)
            with suppress(RuntimeError):  # The pool has shut down.
                self._pool.submit(run)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
