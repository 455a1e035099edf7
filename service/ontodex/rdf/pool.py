"""A small pool of worker processes. One that crashes or hangs costs only its own request."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, cast

from ontodex.errors import Busy, LimitExceeded, OntodexError, TimedOut
from ontodex.rdf.formats import Answer
from ontodex.rdf.request import Request

_START_SECONDS = 60


class _Worker:
    def __init__(self) -> None:
        # Unlike multiprocessing, this neither forks our threads nor imports the user's script.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ontodex.rdf.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self._input = cast(IO[bytes], self._process.stdin)
        self._output = cast(IO[bytes], self._process.stdout)
        self._started = False
        self._killed = False

    @property
    def alive(self) -> bool:
        return not self._killed and self._process.poll() is None

    def ask(self, request: Request) -> Answer | Exception:
        try:
            if not self._started:
                self._exchange(b"", _START_SECONDS)
                self._started = True
            return self._exchange(pickle.dumps(request), request.limits.seconds)
        except (EOFError, OSError, pickle.UnpicklingError):
            return self._cause_of_death(request)
        except BaseException:
            self.kill()  # Its reply must not reach the next request.
            raise

    def _exchange(self, message: bytes, seconds: float) -> Answer | Exception:
        timer = threading.Timer(seconds, self.kill)
        timer.start()
        try:
            self._input.write(message)
            self._input.flush()
            return cast(Answer | Exception, pickle.load(self._output))
        finally:
            timer.cancel()
            timer.join()

    def _cause_of_death(self, request: Request) -> Exception:
        code = self._process.wait()
        if not self._started:
            return OntodexError(
                f"The SPARQL worker did not start. See why with: {sys.executable} -m "
                "ontodex.rdf.worker"
            )
        if self._killed:
            return TimedOut(
                f"The query ran for more than {request.limits.seconds:g} s (sparql_seconds). "
                "Make its patterns more selective, or raise that setting."
            )
        if code == -signal.SIGABRT:
            return LimitExceeded(
                f"The query needs more than {request.limits.memory_mb:g} MB (sparql_memory_mb). "
                "Sort, group or join fewer rows, or raise that setting."
            )
        return LimitExceeded(
            f"The query's process ended with status {code}, as it does when a query is nested or "
            "chained thousands of levels deep. Simplify the query and send it again."
        )

    def kill(self) -> None:
        self._killed = True
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._output.close()
        with suppress(OSError):  # It may hold part of a request that was never read.
            self._input.close()


class Pool:
    """Workers start when first needed, and run one query each at a time."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._changed = threading.Condition()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def warm(self) -> None:
        """Have a worker starting while the caller prepares a store."""
        with self._changed:
            if not (self._idle or self._busy or self._closed):
                self._idle.append(_Worker())

    def run(self, request: Request) -> Answer:
        worker = self._acquire(request.limits.seconds)
        try:
            reply = worker.ask(request)
        finally:
            with self._changed:
                self._busy.remove(worker)
                self._idle.append(worker)
                self._changed.notify_all()
        if isinstance(reply, Exception):
            self._check_open()
            raise reply
        return reply

    def _acquire(self, patience: float) -> _Worker:
        with self._changed:
            if not self._changed.wait_for(lambda: len(self._busy) < self._size, patience):
                raise Busy(
                    f"All {self._size} SPARQL workers (sparql_workers) are busy. Try again shortly."
                )
            self._check_open()
            while self._idle and not self._idle[-1].alive:
                self._idle.pop().close()
            # The one used last is the likeliest to have the checkpoint open.
            worker = self._idle.pop() if self._idle else _Worker()
            self._busy.add(worker)
            return worker

    def _check_open(self) -> None:
        if self._closed:
            raise Busy("The SPARQL endpoint has shut down. Try again once the service is back.")

    def retire_idle(self) -> None:
        """End idle workers, and with them their hold on deleted files."""
        with self._changed:
            while self._idle:
                self._idle.pop().close()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            self._changed.wait_for(lambda: not self._busy)
            self.retire_idle()
