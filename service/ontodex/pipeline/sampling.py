"""The texts that a model is fitted on, where there are too many to hold."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

import numpy as np

from ontodex.compute import Bits
from ontodex.pipeline.texts import content_keys

MOST_TEXTS = 100_000
MOST_CHARACTERS = 100_000_000

_Item = TypeVar("_Item")


class Sample(Generic[_Item]):
    """All items while they fit, and after that the distinct texts with the lowest hashes.

    So it depends neither on the order of the items, nor on how they were cut into shards.
    """

    def __init__(self, text_of: Callable[[_Item], str]) -> None:
        self.items: list[_Item] = []
        self.ceiling: int | None = None  # No text with this hash or a higher one can get in.
        self._text_of, self._characters = text_of, 0
        self._keys: Bits = np.empty(0, np.uint64)  # These two are set with the ceiling.
        self._lengths = np.empty(0, np.int64)

    @property
    def is_whole(self) -> bool:
        return self.ceiling is None

    def add(self, items: Sequence[_Item]) -> None:
        if self.ceiling is None:
            self.items += items
            self._characters += sum(len(self._text_of(item)) for item in items)
            if len(self.items) <= MOST_TEXTS and self._characters <= MOST_CHARACTERS:
                return
            items, self.items, self.ceiling = self.items, [], 2**64 - 1
        texts = list(map(self._text_of, items))
        lengths = np.append(self._lengths, np.fromiter(map(len, texts), np.int64))
        keys, first = np.unique(np.append(self._keys, content_keys(texts)), return_index=True)
        # The first text always fits, however long.
        fitting = max(int((lengths[first].cumsum() <= MOST_CHARACTERS).sum()), 1)
        count = min(fitting, MOST_TEXTS, int((keys < self.ceiling).sum()))
        if count < len(keys):
            self.ceiling = min(self.ceiling, int(keys[count]))
        every = [*self.items, *items]
        self.items = [every[at] for at in first[:count].tolist()]
        self._keys, self._lengths = keys[:count], lengths[first[:count]]


def candidates(texts: list[str], ceiling: int | None) -> list[str]:
    """Those that may still get into a sample, so that a worker need not send the others."""
    if ceiling is None:
        return texts
    return [texts[at] for at in np.flatnonzero(content_keys(texts) < ceiling).tolist()]
