"""One input's column of the table."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from speed.clock import Clock

from ontodex import LimitExceeded

_ENOUGH_SECONDS = 0.5


@dataclass
class Sheet:
    input: str
    is_brief: bool = False
    cells: dict[str, str] = field(default_factory=dict)

    def once(self, call: str, work: Callable[[], Any]) -> Any:
        """The value of `work`, or None if a limit refused it."""
        return self.repeated(call, work, 1)

    def extra(self, call: str, work: Callable[[], Any]) -> Any:
        """A long call that mostly repeats the work of another, so a brief sheet leaves it out."""
        return None if self.is_brief else self.once(call, work)

    def repeated(self, call: str, work: Callable[[], Any], runs: int = 5) -> Any:
        """As `once`, with the median of `runs` unless they take long."""
        clock, value = Clock(), None
        try:
            for _ in range(runs):
                with clock.timing():
                    value = work()
                if sum(clock.seconds) > _ENOUGH_SECONDS:
                    break
            milliseconds = 1000 * median(clock.seconds)
            self.cells[call] = f"{milliseconds:,.{int(milliseconds < 10)}f}"
        except LimitExceeded:
            self.cells[call] = "refused"
        print(f"{self.input}: {call}: {self.cells[call]}", file=sys.stderr, flush=True)
        return value
