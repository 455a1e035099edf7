"""From texts to a described clustering."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ontodex.clustering.agglomerative import agglomerate
from ontodex.clustering.centroids import centroids_of
from ontodex.clustering.methods import METHODS
from ontodex.clustering.tree import Partition, Tree
from ontodex.compute import Ints, Progress
from ontodex.errors import InvalidInput, LimitExceeded
from ontodex.pipeline.clusters import Summary
from ontodex.pipeline.corpus import Corpus, read_corpus
from ontodex.pipeline.descriptions import describe_clusters
from ontodex.pipeline.model import Model
from ontodex.pipeline.ontology import OntologyLike, load_ontology, split_settings
from ontodex.pipeline.results import Clustering, Dendrogram
from ontodex.pipeline.texts import Texts, as_texts, require_words
from ontodex.settings import MAX_CLUSTERS, ClusterSettings


def cluster(
    texts: Texts,
    k: int | None = None,
    ontology: OntologyLike = "wordnet",
    method: str | None = None,
    preset: str | None = None,
    seed: int = 0,
    *,
    progress: Progress | None = None,
    **settings: Any,
) -> Clustering:
    """Cluster `texts` as `ontology` sees them, into `k` clusters or as many as suit them.

    `method` is "bisecting" unless a preset or a linkage says otherwise. docs/settings.md lists
    the other settings.
    """
    report = progress or (lambda stage, share: None)
    settings |= {"k": k, "method": method, "preset": preset, "seed": seed}
    report("reading the documents", 0.0)
    corpus = _read(texts, ontology, settings)
    notes, usable, wanted = require_words(corpus.analysis), corpus.usable, corpus.settings.k
    labels = np.full(len(corpus), -1, np.int32)
    partition = Partition(labels[usable], _forest(0))
    if len(usable):
        vectors = corpus.weighted.vectors
        partition = METHODS[corpus.settings.method](
            vectors[usable] if len(usable) < len(corpus) else vectors,
            corpus.settings,
            lambda share: report("clustering", 0.3 + 0.6 * share),
        )
    labels[usable] = partition.labels
    if len(usable) < len(corpus):
        notes.append(_why_unplaced(corpus))
    if wanted and 0 < partition.tree.leaves < wanted:
        notes.append(
            f"k is {wanted:,}, but only {partition.tree.leaves:,} of the documents are distinct "
            "in their terms, so there are that many clusters."
        )
    report("describing the clusters", 0.9)
    result = summarise(corpus, *largest_first(labels, partition.tree), notes)
    if partition.dendrogram is None:
        return result
    return replace(result, dendrogram=Dendrogram(partition.dendrogram, corpus.order[usable]))


def describe(
    texts: Texts, labels: Iterable[Any], ontology: OntologyLike = "wordnet", **settings: Any
) -> Clustering:
    """Describe clusters that were made elsewhere. `labels` holds a number or a name for each text.

    A label of -1 or None leaves its text unplaced. Clusters are in the order of their labels.
    """
    corpus = _read(texts, ontology, settings)
    given = [_cluster_name(label) for label in labels]
    if len(given) != len(corpus):
        raise InvalidInput(f"There are {len(corpus):,} texts but {len(given):,} labels.")
    names = sorted(set(given) - {None}, key=lambda name: (isinstance(name, str), name))
    number = {name: at for at, name in enumerate(names)}
    numbers = np.array([number.get(name, -1) for name in given], np.int32)[corpus.order]
    return summarise(corpus, numbers, None, require_words(corpus.analysis), given=names)


def summarise(
    corpus: Corpus,
    labels: Ints,
    tree: Tree | None,
    notes: list[str],
    *,
    given: Sequence[str | int | None] = (),
) -> Clustering:
    """Describe the clusters of `labels`, by row. With no `tree`, their centroids make one."""
    k = int(labels.max(initial=-1)) + 1
    if k > MAX_CLUSTERS:
        raise LimitExceeded(
            f"That makes {k:,} clusters, and the limit is {MAX_CLUSTERS:,}. Give a k or a higher "
            "threshold."
        )
    centroids, cohesion = centroids_of(corpus.weighted.vectors, labels, k)
    if tree is None:
        tree = (k > 1 and agglomerate(centroids).dendrogram) or _forest(k)
    clusters, theta = describe_clusters(corpus, labels, centroids, cohesion)
    if given:
        clusters = [replace(one, given=name) for one, name in zip(clusters, given, strict=True)]
    sizes = [one.size for one in clusters]
    quality = {"cohesion": round(float(np.average(cohesion, weights=sizes)), 4)} if k else {}
    summary = Summary(clusters, theta, quality, notes)
    model = Model(corpus.ontology, corpus.settings, corpus.weighted.space, centroids, tree, summary)
    if model.lattice.min_support > corpus.settings.min_support:
        notes.append(
            f"The lattice has more than {corpus.settings.max_nodes:,} nodes, so it is an iceberg "
            f"of those with at least {model.lattice.min_support} clusters."
        )
    return Clustering(model, corpus, labels)


def largest_first(labels: Ints, tree: Tree) -> tuple[Ints, Tree]:
    """Renumber the clusters by falling size. Ties go to the one with the earlier row."""
    _, first, sizes = np.unique(labels[labels >= 0], return_index=True, return_counts=True)
    number = np.arange(tree.leaves + len(tree.children), dtype=np.int32)
    number[np.lexsort((first, -sizes))] = np.arange(tree.leaves)
    return np.append(number, np.int32(-1))[labels], replace(tree, children=number[tree.children])


def _read(texts: Texts, ontology: OntologyLike, settings: Mapping[str, Any]) -> Corpus:
    reading, rest = split_settings(settings)
    parsed, strings = ClusterSettings.parse(rest), as_texts(texts)
    if not strings:
        raise InvalidInput("There are no documents to cluster.")
    return read_corpus(strings, load_ontology(ontology, **reading), parsed)


def _forest(leaves: int) -> Tree:
    return Tree(leaves, np.empty((0, 2), np.int32), np.empty(0))


def _cluster_name(label: Any) -> str | int | None:
    if label is None or label != label or label == -1:
        return None
    is_whole = isinstance(label, int | float | np.number) and float(label).is_integer()
    return int(label) if is_whole else str(label)


def _why_unplaced(corpus: Corpus) -> str:
    cause = "they are empty, or have only stop words and numbers"
    if corpus.weighted.space.focus == 1:
        cause = "they match no concept"
    if corpus.settings.min_count > 1:
        cause += f", once words seen under {corpus.settings.min_count} times are dropped"
    return (
        f"{len(corpus) - len(corpus.usable):,} of {len(corpus):,} documents are unplaced: {cause}."
    )
