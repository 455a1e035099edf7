"""A context as bit sets, and the two searches over it: for closed sets and for their covers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import int64
from numba.extending import intrinsic
from numpy.typing import NDArray

from ontodex.compute import Bits, Bools, Ints, Longs, allocating_kernel, chunks, in_parallel

_NODES_PER_TASK = 4096


@dataclass(frozen=True)
class Columns:
    """The distinct attribute extents. Column 0 holds every object; the rest go rarest first."""

    bits: Bits  # columns x words of objects, which are shuffled: only counts and subsets matter
    of_attribute: Longs  # each attribute's column


def pack(table: Bools) -> Bits:
    """Each row as 64-bit words, of which there is at least one."""
    rows, width = table.shape
    packed = np.zeros((rows, max(1, -(-width // 64)) * 8), np.uint8)
    packed[:, : -(-width // 8)] = np.packbits(table, axis=1, bitorder="little")
    return packed.view("<u8").astype(np.uint64, copy=False)


def unpack(words: Bits) -> Bools:
    """One row of `pack`, padded to whole words."""
    return np.unpackbits(words.astype("<u8").view(np.uint8), bitorder="little").view(np.bool_)


def clarify(incidence: Bools) -> Columns:
    """Fold equal attributes together, and order both sides so that the search is short."""
    table = np.vstack([np.ones(len(incidence), np.bool_), incidence.T])
    _, first, column = np.unique(_keys(pack(table)), return_index=True, return_inverse=True)
    # A rare attribute is seldom implied by a later, commoner one, so few branches are wasted.
    order = np.argsort(np.where(first == 0, -1, table[first].sum(axis=1)), kind="stable")
    table = table[first[order]]
    # Objects that are alike then share words, and an extent occupies few of them.
    alike = np.argsort(_keys(np.packbits(table.T, axis=1)), kind="stable")
    return Columns(pack(table[:, alike]), np.argsort(order)[column[1:]])


def closed_sets(columns: Columns, min_support: int, limit: int) -> tuple[Bits, Ints] | None:
    """Intents (as sets of columns) and supports of the top and of all nodes with `min_support`
    objects, by falling support. None as soon as there prove to be more than `limit`.
    """
    every_column = pack(np.ones((1, len(columns.bits)), np.bool_))[0]
    # Only the pages that the search reaches take up memory.
    intents = np.empty((limit + 2, len(every_column)), np.uint64)
    supports = np.empty(limit + 2, np.int32)
    count = _close_by_one(columns.bits, max(min_support, 1), limit, intents, supports)
    if min_support == 0 and not (intents[:count] == every_column).all(axis=1).any():
        intents[count], supports[count] = every_column, 0
        count += 1
    if count > limit:
        return None
    order = np.argsort(-supports[:count], kind="stable")
    return intents[order], supports[order]


def covers(columns: Columns, intents: Bits, supports: Ints, min_support: int) -> Ints:
    """The sorted pairs (lower, upper) of nodes that have no node between them."""
    keys = _keys(intents)
    by_key = np.argsort(keys)
    keys = keys[by_key]
    floor = max(min_support, 1)

    def below(part: slice) -> Longs:
        lower, upper = _lower_covers(columns.bits, floor, intents[part], supports[part])
        return np.column_stack([by_key[np.searchsorted(keys, _keys(lower))], upper + part.start])

    edges = np.vstack(in_parallel(below, chunks(len(intents), _NODES_PER_TASK)))
    if supports[-1] == 0:
        bottom = len(intents) - 1
        atoms = np.setdiff1d(np.arange(bottom), edges[:, 1])
        edges = np.vstack([edges, np.column_stack([np.full_like(atoms, bottom), atoms])])
    # They come in order of upper node, which a stable sort keeps.
    return edges[np.argsort(edges[:, 0], kind="stable")].astype(np.int32)


def _keys(rows: NDArray[Any]) -> NDArray[np.void]:
    """Each row as one sortable value."""
    return np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel()


@intrinsic  # type: ignore[untyped-decorator]
def _bit_count(_: Any, word: Any) -> Any:
    """The processor's population count, for kernels."""
    return int64(word), lambda _context, builder, _signature, values: builder.ctpop(values[0])


@allocating_kernel
def _close_by_one(columns: Bits, floor: int, limit: int, intents: Bits, supports: Ints) -> int:
    """Kuznetsov's Close-by-One, depth first. Stops at `limit + 1` nodes and returns the count.

    A level keeps only the non-zero words of its extent, and only the live columns: those that
    hold at least `floor` of its objects but not all. Level 0 stands above the top.
    """
    width, length = columns.shape
    levels = min(width, 64 * length) + 2
    places = np.empty((levels, length), np.uint32)
    words = np.empty((levels, length), np.uint64)
    live = np.empty((levels, width), np.uint32)
    state = np.empty((levels, 4), np.int64)  # words in use, live columns, next of them, node
    for place in range(length):
        places[0, place], words[0, place] = place, columns[0, place]
    for column in range(width):
        live[0, column] = column
    state[0, 0], state[0, 1], state[0, 2], state[0, 3] = length, width, 0, 0
    for word in range(intents.shape[1]):
        intents[0, word] = 0
    count = level = 0
    while level >= 0 and count <= limit:
        turn, child = state[level, 2], level + 1
        if turn == state[level, 1]:
            level -= 1
            continue
        state[level, 2] += 1
        column = live[level, turn]
        used = support = 0
        for index in range(state[level, 0]):
            bits = words[level, index] & columns[column, places[level, index]]
            places[child, used], words[child, used] = places[level, index], bits
            used += bits != 0
            support += _bit_count(bits)
        for word in range(intents.shape[1]):
            intents[count, word] = intents[state[level, 3], word]
        kept = earlier = 0
        for position in range(state[level, 1]):
            other = live[level, position]
            shared = 0
            for index in range(used):
                shared += _bit_count(words[child, index] & columns[other, places[child, index]])
            if shared < support:
                live[child, kept] = other
                kept += shared >= floor
            elif position < turn:
                break  # That column's branch has already reached this node.
            else:
                intents[count, other >> 6] |= np.uint64(1) << np.uint64(other & 63)
            if position == turn:
                earlier = kept
        else:
            supports[count] = support
            state[child, 0], state[child, 1] = used, kept
            state[child, 2], state[child, 3] = earlier, count
            count += 1
            level = child
    return count


@allocating_kernel
def _lower_covers(columns: Bits, floor: int, intents: Bits, supports: Ints) -> tuple[Bits, Longs]:
    """The intents of the lower covers that have `floor` objects, and the node above each.

    A node's lower covers are the maximal ones among the parts that columns cut from its extent.
    """
    width, length = columns.shape
    lower, upper = [np.uint64(0)][:0], [0][:0]
    extent = np.empty(length, np.uint64)
    places = np.empty(length, np.int64)
    live = np.empty(width, np.int64)
    sizes = np.empty(width, np.int64)
    for node in range(len(intents)):
        for place in range(length):
            extent[place] = columns[0, place]
        for column in range(width):
            if (intents[node, column >> 6] >> np.uint64(column & 63)) & np.uint64(1):
                for place in range(length):
                    extent[place] &= columns[column, place]
        used = count = 0
        for place in range(length):
            places[used], extent[used] = place, extent[place]
            used += extent[place] != 0
        for column in range(width):
            size = 0
            for index in range(used):
                size += _bit_count(extent[index] & columns[column, places[index]])
            live[count], sizes[column] = column, size
            count += floor <= size < supports[node]
        while count:
            largest = live[0]
            for position in range(count):
                if sizes[live[position]] > sizes[largest]:
                    largest = live[position]
            start, kept = len(lower), 0
            upper.append(node)
            for word in range(intents.shape[1]):
                lower.append(intents[node, word])
            for position in range(count):
                column = live[position]
                for index in range(used):
                    place = places[index]
                    if extent[index] & columns[column, place] & ~columns[largest, place]:
                        live[kept] = column
                        kept += 1
                        break
                else:
                    if sizes[column] == sizes[largest]:
                        lower[start + (column >> 6)] |= np.uint64(1) << np.uint64(column & 63)
            count = kept
    return np.array(lower).reshape(len(upper), intents.shape[1]), np.array(upper)
