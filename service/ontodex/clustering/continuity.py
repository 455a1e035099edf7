"""Tells which clusters of one run live on in the next, by the documents that they share."""

from typing import NamedTuple

import numpy as np

from ontodex.clustering.quality import confusion
from ontodex.compute import Longs

# Two clusters are the same if each holds at least these shares of the other.
_MOST, _MUCH = 0.5, 1 / 3
_NEARLY_ALL = 0.75


class Descent(NamedTuple):
    same: dict[int, int]  # the old cluster that a new one continues
    split_from: dict[int, int]  # for a new cluster that is one of the parts of an old one
    merged_from: dict[int, list[int]]  # for a new cluster that took in most of several old ones


def trace(old: Longs, new: Longs, *, strict: bool = False) -> Descent:
    """`old` and `new` label the same documents. A label of -1 is no cluster.

    `strict` is for clusters that were made on other grounds, where a name is easily false.
    """
    descent = Descent({}, {}, {})
    if not len(old):
        return descent
    table = confusion(old, new)
    (rows, columns), shared = table.counts.coords, table.counts.data
    of_old = shared / np.bincount(rows, shared)[rows]
    of_new = shared / np.bincount(columns, shared)[columns]
    sources, targets = table.classes[rows], table.clusters[columns]
    real = (sources >= 0) & (targets >= 0)

    alike = real & (np.maximum(of_old, of_new) >= _MOST) & (np.minimum(of_old, of_new) >= _MUCH)
    # Among few clusters, any two overlap much by chance alone.
    chance = np.bincount(rows, shared)[rows] / len(old)
    is_whole = np.bincount(columns, shared)[columns] == len(old)
    alike &= is_whole | (of_new - chance >= _MUCH * (1 - chance))
    if strict:
        alike &= np.minimum(of_old, of_new) >= _NEARLY_ALL
    taken = set()
    for at in np.flatnonzero(alike)[np.argsort(-(of_old * of_new)[alike], kind="stable")]:
        if sources[at] not in taken and targets[at] not in descent.same:
            descent.same[int(targets[at])] = int(sources[at])
            taken.add(sources[at])

    part = real & (of_new > _MOST)
    for at in np.flatnonzero(part & (np.bincount(rows[part], minlength=len(shared))[rows] > 1)):
        descent.split_from[int(targets[at])] = int(sources[at])
    part = real & (of_old > _MOST)
    for at in np.flatnonzero(
        part & (np.bincount(columns[part], minlength=len(shared))[columns] > 1)
    ):
        descent.merged_from.setdefault(int(targets[at]), []).append(int(sources[at]))
    return descent
