"""Running one function on many shards: in this process, or on a Dask cluster."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from ontodex.errors import InvalidInput, OntodexError

if TYPE_CHECKING:
    from distributed import Client

_Shared = TypeVar("_Shared")
_Task = TypeVar("_Task")
_Value = TypeVar("_Value")

_TASKS_PER_THREAD = 3  # so that no worker waits for the driver
_CONNECT_SECONDS = 10
_log = logging.getLogger(__name__)


def run_tasks(
    work: Callable[[_Shared, _Task], _Value],
    shared: _Shared,
    tasks: Iterable[_Task],
    client: "Client | None",
) -> Iterator[_Value]:
    """`work(shared, task)` for each task, in order. Only a few tasks are drawn ahead.

    Dask runs a task again if its worker dies, so `work` must be safe to repeat.
    """
    if client is None:
        return (work(shared, task) for task in tasks)
    return _on_cluster(work, shared, tasks, client)


@contextmanager
def connected(scheduler: str | None) -> Iterator["Client | None"]:
    if scheduler is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InvalidInput("A scheduler needs Dask: pip install 'ontodex[dask]'") from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise OntodexError(
            f"No Dask scheduler answers at {scheduler}. Start `dask scheduler`, or check the "
            "address."
        ) from None
    with client:
        yield client


def _on_cluster(
    work: Callable[[_Shared, _Task], _Value],
    shared: _Shared,
    tasks: Iterable[_Task],
    client: "Client",
) -> Iterator[_Value]:
    from distributed import KilledWorker

    from ontodex.pipeline.plugin import Shared, apply

    if not client.nthreads():
        _log.warning("The scheduler has no workers. Waiting for one: start `dask worker`.")
    plugin, waiting = Shared(shared), deque[Any]()
    client.register_plugin(plugin)
    try:
        for task in tasks:
            waiting.append(client.submit(apply, work, plugin.name, task, pure=False))
            if len(waiting) >= _TASKS_PER_THREAD * max(sum(client.nthreads().values()), 1):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except KilledWorker:
        raise OntodexError(
            "Several workers died on the same shard. See their logs, and give them more memory."
        ) from None
    finally:
        client.cancel(list(waiting))
        client.unregister_worker_plugin(plugin.name)
