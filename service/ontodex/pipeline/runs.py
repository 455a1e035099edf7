"""From texts to a described clustering."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from ontodex.clustering.agglomerative import DISTINCT_LIMIT, agglomerate
from ontodex.clustering.blas import serial_blas
from ontodex.clustering.centroids import centroids_of, indicator
from ontodex.clustering.choice import choose_k, score_ks
from ontodex.clustering.methods import METHODS, Report
from ontodex.clustering.points import Points, blend
from ontodex.clustering.resumption import resume
from ontodex.clustering.similarity import Vectors
from ontodex.clustering.tree import Partition, Tree, forest, renumber
from ontodex.compute import Ints, Longs, Progress
from ontodex.errors import InvalidInput, LimitExceeded
from ontodex.pipeline.clusters import Summary
from ontodex.pipeline.corpus import Corpus, read_corpus
from ontodex.pipeline.descriptions import describe_clusters
from ontodex.pipeline.model import Model
from ontodex.pipeline.ontology import OntologyLike, load_ontology, split_settings
from ontodex.pipeline.results import Clustering, Dendrogram
from ontodex.pipeline.texts import Texts, as_texts, require_words, script_notes
from ontodex.settings import MAX_CLUSTERS, ClusterSettings
from ontodex.vectors.reduction import unit_rows
from ontodex.vectors.sparse import only_rows


def cluster(
    texts: Texts,
    k: int | None = None,
    ontology: OntologyLike = "wordnet",
    method: str | None = None,
    preset: str | None = None,
    seed: int = 0,
    *,
    vectors: ArrayLike | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Clustering:
    """Cluster `texts` as `ontology` sees them, into `k` clusters or as many as suit them.

    `method` is "bisecting" unless a preset or a linkage says otherwise. `vectors` holds an
    embedding of each text, to blend in. docs/settings.md lists the other settings.
    """
    report = progress or (lambda stage, share: None)
    settings |= {"k": k, "method": method, "preset": preset, "seed": seed}
    report("reading the documents", 0.0)
    return cluster_corpus(_read(texts, ontology, settings, vectors), report)


def cluster_corpus(corpus: Corpus, report: Progress, start: Ints | None = None) -> Clustering:
    """`start` has an earlier cluster, or -1, for each text, to carry on from."""
    require_words(corpus.analysis)
    labels, usable = np.full(len(corpus), -1, np.int32), corpus.usable
    if not len(usable):
        return conclude(corpus, labels, forest(0))
    report("clustering", 0.3)
    found, k_scores = divide(
        corpus,
        usable,
        corpus.settings,
        lambda share: report("clustering", 0.4 + 0.5 * share),
        None if start is None else start[corpus.order[usable]],
    )
    labels[usable] = found.labels
    report("describing the clusters", 0.9)
    result = conclude(corpus, labels, found.tree, k_scores)
    if found.is_approximate:
        result.notes.append(
            f"There are over {DISTINCT_LIMIT:,} distinct documents, so the merging is approximate: "
            "it began with small groups of similar documents, and the tree stops at the clusters."
        )
    if found.dendrogram is None:
        return result
    return replace(result, dendrogram=Dendrogram(found.dendrogram, corpus.order[usable]))


def divide(
    corpus: Corpus,
    rows: Longs,
    settings: ClusterSettings,
    report: Report = lambda share: None,
    start: Ints | None = None,
) -> tuple[Partition, dict[int, float]]:
    """Cluster some rows. If that means choosing k, the score of each k comes too."""

    def points_of(terms: csr_array) -> Points:
        given = None if corpus.embeddings is None else corpus.embeddings[rows]
        return Points.of(only_rows(terms, rows), given, settings)

    with serial_blas():
        k, k_scores, points = settings.k, {}, points_of(corpus.features)
        if len(points) < (k or 3):  # only their unshared terms can tell the documents apart
            points = points_of(corpus.weighted.vectors)
        if k is None and settings.threshold is None:
            k_scores = score_ks(points, lambda: report(0))
            k = choose_k(k_scores)
            # From here on it is the run that was given this k.
            points = replace(points, settings=settings.model_copy(update={"k": k}))
        found = METHODS[settings.method](points, k and min(k, len(points)), report)
        if start is not None:
            found = resume(points, found, start, report, same_k=not k_scores)
        return found, k_scores


def conclude(
    corpus: Corpus, labels: Ints, tree: Tree, k_scores: dict[int, float] | None = None
) -> Clustering:
    """Number and describe the clusters that were found, and say what did not go as asked."""
    notes, wanted = script_notes(corpus.analysis) + _notes_on_terms(corpus), corpus.settings.k
    if wanted and 0 < tree.leaves < wanted:
        notes.append(
            f"k is {wanted:,}, but too few of the documents are distinct in their terms, so the "
            f"number of clusters is {tree.leaves:,}."
        )
    return summarise(corpus, *largest_first(labels, tree), notes, k_scores=k_scores)


def describe(
    texts: Texts,
    labels: Iterable[Any],
    ontology: OntologyLike = "wordnet",
    *,
    vectors: ArrayLike | None = None,
    **settings: Any,
) -> Clustering:
    """Describe clusters that were made elsewhere. `labels` holds a number or a name for each text.

    A label of -1 or None leaves its text unplaced. Clusters are in the order of their labels.
    `vectors` holds an embedding of each text, which shapes the tree and any later split.
    """
    corpus = _read(texts, ontology, settings, vectors)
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
    k_scores: dict[int, float] | None = None,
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
        tree = tree_of(_blended(corpus, labels, centroids))
    clusters, theta = describe_clusters(corpus, labels, centroids, cohesion)
    if given:
        clusters = [replace(one, given=name) for one, name in zip(clusters, given, strict=True)]
    sizes = [one.size for one in clusters]
    quality = {"cohesion": round(float(np.average(cohesion, weights=sizes)), 4)} if k else {}
    summary = Summary(clusters, theta, quality, notes, k_scores or {})
    model = Model(corpus.ontology, corpus.settings, corpus.weighted.space, centroids, tree, summary)
    if model.lattice.min_support > corpus.settings.min_support:
        notes.append(
            f"The lattice has more than {corpus.settings.max_nodes:,} nodes, so it is an iceberg "
            f"of those with at least {model.lattice.min_support} clusters."
        )
    return Clustering(model, corpus, labels)


def tree_of(centroids: Vectors) -> Tree:
    """A tree over clusters that came without one."""
    k = centroids.shape[0]
    return (k > 1 and agglomerate(centroids).dendrogram) or forest(k)


def _blended(corpus: Corpus, labels: Ints, centroids: csr_array) -> Vectors:
    if corpus.embeddings is None:
        return centroids
    given = unit_rows(indicator(labels, centroids.shape[0]) @ corpus.embeddings)
    return blend(centroids, given, corpus.settings.blend)


def largest_first(labels: Ints, tree: Tree) -> tuple[Ints, Tree]:
    """Renumber the clusters by falling size. Ties go to the one with the earlier row."""
    _, first, sizes = np.unique(labels[labels >= 0], return_index=True, return_counts=True)
    number = np.argsort(np.lexsort((first, -sizes))).astype(np.int32)
    return np.append(number, np.int32(-1))[labels], renumber(tree, number)


def _read(
    texts: Texts, ontology: OntologyLike, settings: Mapping[str, Any], vectors: ArrayLike | None
) -> Corpus:
    reading, rest = split_settings(settings)
    parsed, strings = ClusterSettings.parse(rest), as_texts(texts)
    if not strings:
        raise InvalidInput("There are no documents to cluster.")
    return read_corpus(strings, load_ontology(ontology, **reading), parsed, vectors=vectors)


def _cluster_name(label: Any) -> str | int | None:
    if label is None or label != label or label == -1:
        return None
    is_whole = isinstance(label, int | float | np.number) and float(label).is_integer()
    return int(label) if is_whole else str(label)


def _notes_on_terms(corpus: Corpus) -> list[str]:
    space, settings, total = corpus.weighted.space, corpus.settings, len(corpus)
    notes = []
    if len(corpus.usable) < total:
        cause = "they are empty, or have only stop words and numbers"
        if space.needs_concept(settings):
            cause = "they match no concept"
        if settings.min_count > 1:
            cause += f", once words seen under {settings.min_count} times are dropped"
        remedy = " Give a focus below 1 to place them by their words." * space.needs_concept(
            settings
        )
        unplaced = total - len(corpus.usable)
        notes.append(f"{unplaced:,} of {total:,} documents are unplaced: {cause}.{remedy}")
    untouched = int((np.diff(corpus.weighted.matched.indptr)[corpus.usable] == 0).sum())
    if untouched and corpus.ontology and not corpus.ontology.concepts.lexical:
        notes.append(
            f"{untouched:,} of {total:,} documents match no concept, so their words alone place "
            "them."
        )
    return notes
