"""A small cache for values that are slow to make."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

_Value = TypeVar("_Value")


@dataclass
class _Slot(Generic[_Value]):
    lock: threading.Lock = field(default_factory=threading.Lock)
    value: _Value | None = None


class Memo(Generic[_Value]):
    """Keeps the `size` values used last. Threads that want one key wait for one making of it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._lock = threading.Lock()
        self._slots: dict[Hashable, _Slot[_Value]] = {}

    def get(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        with self._lock:
            slot = self._slots[key] = self._slots.pop(key, _Slot())
            if len(self._slots) > self._size:
                del self._slots[next(iter(self._slots))]
        with slot.lock:
            if slot.value is None:
                slot.value = make()
            return slot.value
