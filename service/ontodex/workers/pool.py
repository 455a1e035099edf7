"""A small pool of worker processes. One that crashes or hangs costs only its own request."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, TypeVar, cast

from ontodex.errors import Busy, LimitExceeded, OntodexError, TimedOut

_START_SECONDS = 60

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Wording:
    """For errors. The limits are the settings `PREFIX_seconds` and `PREFIX_memory_mb`."""

    work: str
    prefix: str
    too_slow: str
    too_large: str
    crashed: str
    busy: str


class _Died(Exception):
    pass


class _Worker:
    def __init__(self, module: str) -> None:
        # Unlike multiprocessing, this neither forks our threads nor imports the user's script.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ontodex.workers.child", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self._input = cast(IO[bytes], self._process.stdin)
        self._output = cast(IO[bytes], self._process.stdout)
        self.started = False
        self.killed = False

    @property
    def alive(self) -> bool:
        return not self.killed and self._process.poll() is None

    def ask(self, work: Callable[[], object], seconds: float) -> object:
        try:
            if not self.started:
                self._exchange(b"", _START_SECONDS)
                self.started = True
            return self._exchange(pickle.dumps((work, seconds)), seconds)
        except (EOFError, OSError, pickle.UnpicklingError):
            return _Died(self._process.wait())
        except BaseException:
            self.kill()  # Its reply must not reach the next request.
            raise

    def _exchange(self, message: bytes, seconds: float) -> object:
        timer = threading.Timer(seconds, self.kill)
        timer.start()
        try:
            self._input.write(message)
            self._input.flush()
            return pickle.load(self._output)
        finally:
            timer.cancel()
            timer.join()

    def kill(self) -> None:
        self.killed = True
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._output.close()
        with suppress(OSError):  # It may hold part of a request that was never read.
            self._input.close()


class Pool:
    """Workers start when first needed, and run one call each at a time.

    They import `module` as they start. The call itself must keep to `memory_mb`.
    """

    def __init__(
        self, size: int, module: str, wording: Wording, seconds: float, memory_mb: float
    ) -> None:
        self._size, self._module, self._wording = size, module, wording
        self._seconds, self._memory_mb = seconds, memory_mb
        self._changed = threading.Condition()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def warm(self) -> None:
        """Have a worker starting while the caller prepares its call."""
        with self._changed:
            if not (self._idle or self._busy or self._closed):
                self._idle.append(_Worker(self._module))

    def run(self, work: Callable[[], _Value]) -> _Value:
        """`work` and its value must survive pickling."""
        worker = self._acquire(self._seconds)
        try:
            reply = worker.ask(work, self._seconds)
        finally:
            with self._changed:
                self._busy.remove(worker)
                self._idle.append(worker)
                self._changed.notify_all()
        if isinstance(reply, Exception):
            self._check_open()
            raise self._cause_of_death(worker, *reply.args) if isinstance(reply, _Died) else reply
        return cast(_Value, reply)

    def _cause_of_death(self, worker: _Worker, status: int) -> Exception:
        words = self._wording
        if not worker.started:
            return OntodexError(
                f"A worker process did not start. See why with: {sys.executable} -m "
                f"ontodex.workers.child {self._module}"
            )
        if worker.killed:
            return TimedOut(
                f"{words.work} took more than {self._seconds:g} s ({words.prefix}_seconds). "
                f"{words.too_slow}, or raise that setting."
            )
        if status == -signal.SIGABRT:
            return LimitExceeded(
                f"{words.work} needs more than {self._memory_mb:g} MB ({words.prefix}_memory_mb). "
                f"{words.too_large}, or raise that setting."
            )
        return LimitExceeded(
            f"{words.work} ended its process with status {status}. {words.crashed}."
        )

    def _acquire(self, patience: float) -> _Worker:
        with self._changed:
            if not self._changed.wait_for(lambda: len(self._busy) < self._size, patience):
                raise Busy(f"{self._wording.busy}. Try again shortly.")
            self._check_open()
            while self._idle and not self._idle[-1].alive:
                self._idle.pop().close()
            # The one used last is the likeliest to have its files open.
            worker = self._idle.pop() if self._idle else _Worker(self._module)
            self._busy.add(worker)
            return worker

    def _check_open(self) -> None:
        if self._closed:
            raise Busy("The service is shutting down. Try again once it is back.")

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
