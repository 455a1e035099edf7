"""One input's column of the table."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from speed.clock import Clock

from ontodex import LimitExceeded

_QUICK_SECONDS = 0.1


@dataclass
class Sheet:
    input: str
    cells: dict[str, str] = field(default_factory=dict)

    def once(self, call: str, work: Callable[[], Any]) -> Any:
        """The value of `work`, or None if a limit refused it."""
        return self.repeated(call, work, 1)

    def repeated(self, call: str, work: Callable[[], Any], runs: int = 5) -> Any:
        """As `once`, with the median of `runs` unless the first is slow."""
        clock, value = Clock(), None
        try:
            for _ in range(runs):
                with clock.timing():
                    value = work()
                if clock.seconds[0] > _QUICK_SECONDS:
                    break
            milliseconds = 1000 * median(clock.seconds)
            self.cells[call] = f"{milliseconds:,.{int(milliseconds < 10)}f}"
        except LimitExceeded:
            self.cells[call] = "refused"
        print(f"{self.input}: {call}: {self.cells[call]}", file=sys.stderr, flush=True)
        return value
