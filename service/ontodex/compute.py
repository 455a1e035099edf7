"""How numeric work runs: serial compiled kernels, spread over threads in fixed-size chunks."""

import os
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from itertools import pairwise
from typing import Any, Generic, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Indices = NDArray[np.uint32]  # unsigned, to spare a kernel the test for a negative index
Bits = NDArray[np.uint64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

# Receives the stage of a long call and the share of the call that is done. It may raise to cancel.
Progress = Callable[[str, float], None]

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Item = TypeVar("_Item")
_Value = TypeVar("_Value")


_MOST_HELPERS = 1024
_SPARE_SECONDS = 0.05
_spare_until = 0.0

# Without its runtime, Numba counts no references to arrays, which can halve a kernel's time.
_PLAIN = {"_nrt": False, "error_model": "numpy"}


def kernel(function: _Function) -> _Function:
    """Compile `function` with Numba, once per machine and set of argument types.

    It cannot make arrays. Numba's own parallel mode is avoided: it aborts under concurrent
    callers, and its sums depend on the number of threads.
    """
    return cast(_Function, numba.njit(cache=True, nogil=True, **_PLAIN)(function))


def allocating_kernel(function: _Function) -> _Function:
    """A `kernel` that makes arrays of its own."""
    return cast(_Function, numba.njit(cache=True, nogil=True)(function))


def reordering_kernel(function: _Function) -> _Function:
    """A `kernel` that may reorder floating-point sums, so that dense loops use SIMD."""
    options = {"reassoc", "contract"}
    return cast(_Function, numba.njit(cache=True, nogil=True, fastmath=options, **_PLAIN)(function))


def inlined(function: _Function) -> _Function:
    """A part of the kernels that call it."""
    return cast(_Function, register_jitable(forceinline=True, **_PLAIN)(function))


def on_compiling(announce: Callable[[], None]) -> None:
    """Call `announce` once, if a kernel turns out not to be compiled yet."""
    waiting = [announce]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            while waiting:
                waiting.pop()()

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Listener())


def thread_count() -> int:
    """The threads that one call may use: `ONTODEX_THREADS`, or else every core."""
    most = int(os.environ.get("ONTODEX_THREADS") or os.cpu_count() or 1)
    return max(1, most - (time.monotonic() < _spare_until))


def spare_a_core() -> None:
    """Have work that starts in the next moment use one thread fewer, as more requests may come."""
    global _spare_until
    _spare_until = time.monotonic() + _SPARE_SECONDS


def in_parallel(work: Callable[[_Item], _Value], items: Sequence[_Item]) -> list[_Value]:
    """Apply `work` to each item and return the values in order.

    The caller works too, and waits for no helper that has not started. So a small request never
    queues behind a long job.
    """
    threads = min(thread_count(), len(items))
    if threads <= 1:
        return [work(item) for item in items]
    values, waiting = dict[int, _Value](), iter(range(len(items)))

    def drain() -> None:
        try:
            for at in waiting:
                values[at] = work(items[at])
        finally:
            deque(waiting, 0)  # After an error, no thread starts another item.

    others = [_helpers(os.getpid()).submit(drain) for _ in range(threads - 1)]
    try:
        drain()
    finally:
        started = [other for other in others if not other.cancel()]
        wait(started)
    for other in started:
        other.result()
    return [values[at] for at in range(len(items))]


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """Idle threads are kept, as starting them took a tenth of a run. A fork has none of them."""
    return ThreadPoolExecutor(_MOST_HELPERS, "ontodex-helper")


def chunks(count: int, size: int) -> list[slice]:
    """Cut `range(count)` into slices of `size`, whatever the number of threads."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def split_by_size(sizes: Longs, size: int) -> list[slice]:
    """Runs of consecutive items whose `sizes` add up to about `size`. There is always one."""
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes + 1) // size)) + 1
    return [slice(*pair) for pair in pairwise([0, *cuts.tolist(), len(sizes)])]


def tally(numbers: Ints, counts: Longs) -> Longs:
    """Add one to `counts` at each of `numbers`, which must be in range. NumPy's ways are slower."""
    _tally(numbers.astype(np.int32, copy=False).view(np.uint32), counts)
    return counts


@kernel
def _tally(numbers: Indices, counts: Longs) -> None:
    for at in range(len(numbers)):
        counts[numbers[at]] += 1


class lazy(Generic[_Value]):
    """A property that is worked out once per object.

    Before Python 3.12, `functools.cached_property` holds one lock for all objects of a class, so
    a small request would wait for a long job.
    """

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, owner: object, _type: object = None) -> _Value:
        if owner is None:
            return cast(_Value, self)
        value = vars(owner)[self._compute.__name__] = self._compute(owner)
        return value
