"""What a side of a comparison is given, to time itself with."""

import resource
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from statistics import median
from time import perf_counter

_MOST_RUNS = 7
_ENOUGH_SECONDS = 30


@dataclass
class Clock:
    seconds: list[float] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    await_turn: Callable[[], object] = lambda: None

    def runs(self) -> Iterator[int]:
        """Seven, or fewer if they are slow."""
        while len(self.seconds) < _MOST_RUNS and sum(self.seconds) < _ENOUGH_SECONDS:
            self.await_turn()
            yield len(self.seconds)

    @contextmanager
    def timing(self) -> Iterator[None]:
        start = perf_counter()
        yield
        self.seconds.append(perf_counter() - start)

    def result(self) -> dict[str, object]:
        """The memory is the peak of the largest process, set-up included."""
        whose = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
        megabytes = max(resource.getrusage(who).ru_maxrss for who in whose) >> 10
        return {"seconds": median(self.seconds), "mb": megabytes, "notes": self.notes}
