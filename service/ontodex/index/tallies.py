"""Sums over a clustering's members, kept so that one arrival does not mean reading them all."""

from dataclasses import dataclass
from operator import add
from typing import NamedTuple

from ontodex.index.store import Database

_UNITS = 10_000  # Strengths have four decimals, so their sums in these units are exact.


class Sums(NamedTuple):
    members: int = 0
    arrived: int = 0
    unplaced: int = 0
    strength: float = 0
    arrivals_strength: float = 0

    @property
    def fit(self) -> float | None:
        return _mean(self.strength - self.arrivals_strength, self.members - self.arrived)

    @property
    def arrivals_fit(self) -> float | None:
        return _mean(self.arrivals_strength, self.arrived)


@dataclass
class RunningSums:
    clustering: int
    # Its stamp, its highest document number and its sums at one moment. Threads replace it whole.
    _known: tuple[int, int, Sums] = (0, 0, Sums())

    def read(self, database: Database, stamp: int) -> Sums:
        """`stamp` is the clustering's, as `database` sees it."""
        earlier, last, sums = self._known
        last, later = self._after(database, last)
        # Each member that comes or goes adds one to the stamp, so then nothing else has happened.
        if not sums.members or earlier + later.members == stamp:
            sums = Sums(*map(add, sums, later))
        else:
            last, sums = self._after(database, 0)
        self._known = stamp, last, sums
        return sums

    def _after(self, database: Database, document: int) -> tuple[int, Sums]:
        last, *sums = database.execute(
            "SELECT coalesce(max(document), ?2), count(*), count(*) FILTER (WHERE arrived),"
            " count(*) FILTER (WHERE cluster < 0), total(round(strength * ?3)),"
            " total(round(strength * ?3)) FILTER (WHERE arrived)"
            " FROM memberships WHERE clustering = ?1 AND document > ?2",
            [self.clustering, document, _UNITS],
        ).fetchone()
        return last, Sums(*sums)


def _mean(total: float, count: int) -> float | None:
    return round(total / count / _UNITS, 4) if count else None
