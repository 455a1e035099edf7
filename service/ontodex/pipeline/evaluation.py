"""Judging a clustering against known classes, and against another clustering."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontodex.clustering import quality
from ontodex.clustering.gamma import Gamma, gamma
from ontodex.compute import Ints, Longs
from ontodex.errors import InvalidInput
from ontodex.pipeline.corpus import Corpus


@dataclass(frozen=True)
class Evaluation:
    """Unplaced documents count as one cluster, -1."""

    documents: int  # those that have a class
    purity: float
    inverse_purity: float
    nmi: float
    ari: float
    confusion: dict[str, dict[int, int]]  # documents by class, then by cluster


@dataclass(frozen=True)
class Flow:
    """The documents that are in cluster `source` of one clustering and `target` of the other."""

    source: int
    target: int
    moved: bool  # most of `source` went elsewhere
    documents: list[int]  # places in the first clustering's input


@dataclass(frozen=True)
class Comparison:
    documents: int  # those that both clusterings have, unchanged
    gamma: Gamma
    ari: float | None
    flows: list[Flow]  # largest first


def class_of(value: object) -> str | None:
    """Of a list, the first value counts."""
    first = next(iter(value), None) if isinstance(value, list | tuple) else value
    # NaN, which data frames use for a missing value, differs from itself.
    return str(first) if first is not None and first != "" and first == first else None


def evaluate(labels: Ints, classes: Iterable[object]) -> Evaluation:
    """A class that is None or empty leaves its document out."""
    firsts = list(map(class_of, classes))
    if len(firsts) != len(labels):
        raise InvalidInput(f"There are {len(labels):,} documents but {len(firsts):,} classes.")
    known = [at for at, one in enumerate(firsts) if one is not None]
    if not known:
        raise InvalidInput("No document has a class to compare its cluster with.")
    names = sorted(name for name in set(firsts) if name is not None)
    number: dict[str | None, int] = {name: at for at, name in enumerate(names)}
    pair = np.array([number[firsts[at]] for at in known]), labels[known]
    table = quality.confusion(*pair)
    confusion: dict[str, dict[int, int]] = defaultdict(dict)
    for row, column, count in zip(*table.counts.coords, table.counts.data, strict=True):
        confusion[names[row]][int(table.clusters[column])] = int(count)
    measures = quality.purity, quality.inverse_purity, quality.nmi, quality.ari
    purity, inverse_purity, nmi, ari = (measure(*pair) for measure in measures)
    return Evaluation(len(known), purity, inverse_purity, nmi, ari, dict(confusion))


def compare(first: Corpus, first_labels: Ints, second: Corpus, second_labels: Ints) -> Comparison:
    """Labels are by row. Documents are paired by their text."""
    row_of = {key: row for row, key in enumerate(_numbered(second.texts))}
    pairs = [(row, row_of[key]) for row, key in enumerate(_numbered(first.texts)) if key in row_of]
    ours, theirs = np.array(pairs, np.int64).reshape(-1, 2).T
    sources, targets = first_labels[ours], second_labels[theirs]
    return Comparison(
        documents=len(pairs),
        gamma=gamma(_vectors(first, ours), _vectors(second, theirs)),
        ari=quality.ari(sources, targets) if pairs else None,
        flows=flows_between(sources, targets, first.order[ours]),
    )


def flows_between(sources: Ints, targets: Ints, places: Longs) -> list[Flow]:
    """Each document's cluster on either side, and the place that its flow lists it by."""
    members: dict[tuple[int, int], list[int]] = defaultdict(list)
    for source, target, place in np.column_stack([sources, targets, places]).tolist():
        members[source, target].append(place)
    ranked = sorted(members, key=lambda ends: (-len(members[ends]), ends))
    main = dict(reversed(ranked))
    return [Flow(*ends, ends[1] != main[ends[0]], sorted(members[ends])) for ends in ranked]


def _vectors(corpus: Corpus, rows: Longs) -> csr_array:
    """Most comparisons are over all rows, and those need no copy."""
    vectors = corpus.weighted.vectors
    return vectors if np.array_equal(rows, np.arange(len(corpus))) else vectors[rows]


def _numbered(texts: list[str]) -> Iterator[tuple[str, int]]:
    """Tells copies of one text apart."""
    seen: Counter[str] = Counter()
    for text in texts:
        seen[text] += 1
        yield text, seen[text]
