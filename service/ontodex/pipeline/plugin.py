"""What all tasks of a Dask run share. Each worker gets it once, even one that joins late."""

import pickle
from collections.abc import Callable
from typing import Any
from uuid import uuid4

from distributed import WorkerPlugin, get_worker

from ontodex.compute import lazy


class Shared(WorkerPlugin):  # type: ignore[misc]
    def __init__(self, value: object) -> None:
        self.name = f"ontodex-{uuid4().hex}"
        # Unpacking may compile an ontology, which must not hold up the worker's event loop.
        self._packed = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    @lazy
    def value(self) -> Any:
        return pickle.loads(self._packed)


def apply(work: Callable[[Any, Any], Any], name: str, task: object) -> Any:
    return work(get_worker().plugins[name].value, task)
