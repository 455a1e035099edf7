"""A trie over sequences of integers, in arrays that a kernel can walk."""

from typing import NamedTuple

import numpy as np

from ontodex.compute import Ints, Longs


class Trie(NamedTuple):
    """Node `s` is the sequence `[s]`, so the first step needs no search.

    A node's edges are `edge_starts[node]:edge_starts[node + 1]`, sorted by key. Edge `e` leads to
    node `symbols + e`.
    """

    symbols: int
    edge_starts: Ints
    edge_keys: Ints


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
    return Trie(symbols, edge_starts.astype(np.int32), key.astype(np.int32)), node
