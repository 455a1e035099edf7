"""Scores clusterings against the classes of public corpora, beside non-neural peers.

ONTODEX_TEST_DATA=path/to/data python benchmarks/quality.py

The peer "sequential IB" needs `pip install sib-clustering`.
"""

from collections.abc import Callable
from importlib.util import find_spec
from statistics import fmean
from typing import Any

from corpora import Labelled, read_labelled, swap_set
from peers import bisecting, bottleneck, lsa
from sklearn.metrics import normalized_mutual_info_score

import ontodex

CORPORA = "reuters-paper", "20newsgroups", "agnews", "stackoverflow"
SEEDS = range(3)

Method = Callable[[list[str], int, int], Any]  # texts, k and seed to a cluster for each text


def ours(**settings: Any) -> Method:
    return lambda texts, k, seed: ontodex.cluster(texts, **{"k": k} | settings, seed=seed).labels


METHODS: dict[str, Method] = {
    "Ontodex": ours(),
    "Ontodex, `ontology=None`": ours(ontology=None),
    "Ontodex, k chosen": ours(k=None),
    'Ontodex, `method="agglomerative"`': ours(method="agglomerative"),
    "TF-IDF + BisectingKMeans": bisecting,
    "TF-IDF + LSA(100) + KMeans": lsa,
} | ({"Sequential IB": bottleneck} if find_spec("sib") else {})


def mean_nmi(method: Method, corpus: Labelled) -> float:
    """Every document is scored. Those that are unplaced count as one cluster."""
    runs = (method(corpus.texts, corpus.k, seed) for seed in SEEDS)
    return fmean(normalized_mutual_info_score(corpus.classes, labels) for labels in runs)


def print_row(*cells: str | float) -> None:
    shown = (cell if isinstance(cell, str) else f"{cell:.3f}" for cell in cells)
    print(f"| {' | '.join(shown)} |", flush=True)


if __name__ == "__main__":
    corpora = list(map(read_labelled, CORPORA))
    print_row("Method", *CORPORA, "Mean")
    for name, method in METHODS.items():
        scores = [mean_nmi(method, corpus) for corpus in corpora]
        print_row(name, *scores, fmean(scores))
    print()
    print_row("Ontology", "NMI with the place", "NMI with the commodity")
    views = swap_set()
    for ontology in ("places", "commodities", "wordnet", None):
        print_row(f"`{ontology}`", *(mean_nmi(ours(ontology=ontology), view) for view in views))
