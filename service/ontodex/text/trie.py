"""A trie over sequences of integers, in arrays that a kernel can walk."""

from typing import NamedTuple, TypeVar

import numpy as np

from ontodex.compute import Bytes, Ints, Longs, inlined

_SIEVE_BITS_PER_EDGE = 32
_Numbers = TypeVar("_Numbers", int, Longs)


class Trie(NamedTuple):
    """Node `s` is the sequence `[s]`, so the first step needs no search.

    A node's edges are `edge_starts[node]:edge_starts[node + 1]`, sorted by key. Edge `e` leads to
    node `symbols + e`.
    """

    symbols: int
    edge_starts: Ints
    edge_keys: Ints
    sieve: Bytes  # a bit is set for each edge, by a hash of its node and key


def build_trie(keys: Longs, starts: Longs, lengths: Longs, symbols: int) -> tuple[Trie, Longs]:
    """The trie of the sequences `keys[start:start + length]`, and the node where each ends.

    No sequence is empty, and each one's first key is below `symbols`.
    """
    node, width = keys[starts], int(keys.max(initial=0)) + 1
    levels, nodes = [np.empty(0, np.int64)], symbols
    growing = np.arange(len(starts))
    for depth in range(1, int(lengths.max(initial=0))):
        growing = growing[lengths[growing] > depth]
        steps = node[growing] * width + keys[starts[growing] + depth]
        edges, edge = np.unique(steps, return_inverse=True)
        node[growing] = nodes + edge
        nodes += len(edges)
        levels.append(edges)
    parent, key = np.divmod(np.concatenate(levels), width)
    edge_starts = np.searchsorted(parent, np.arange(nodes + 1))
    sieve = np.zeros(8 << (_SIEVE_BITS_PER_EDGE * len(key) // 16).bit_length(), np.bool_)
    sieve[_hash(parent, key) & len(sieve) - 1] = True
    packed = np.packbits(sieve, bitorder="little")
    return Trie(symbols, edge_starts.astype(np.int32), key.astype(np.int32), packed), node


@inlined
def may_have_edge(trie: Trie, node: int, key: int) -> bool:
    """Quicker than `follow`, and seldom true where there is none."""
    bit = _hash(node, key) & 8 * len(trie.sieve) - 1
    return bool(trie.sieve[np.uint64(bit >> 3)] >> (bit & 7) & 1)


@inlined
def follow(trie: Trie, node: int, key: int) -> int:
    """The node that `key` leads to, or -1."""
    if not may_have_edge(trie, node, key):
        return -1
    low, high = trie.edge_starts[node], trie.edge_starts[node + 1]
    while low < high:
        middle = (low + high) >> 1
        if trie.edge_keys[middle] == key:
            return int(trie.symbols + middle)
        low, high = (middle + 1, high) if trie.edge_keys[middle] < key else (low, middle)
    return -1


@inlined
def _hash(node: _Numbers, key: _Numbers) -> _Numbers:
    return (node * 0x1E3779B1 + key * 0x2545F491) >> 8
