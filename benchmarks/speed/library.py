"""Work in one process. Each side imports its own libraries, so that they count in its memory."""

import gzip
import multiprocessing
import os
import tempfile
from collections.abc import Callable
from statistics import fmean
from typing import Any

import mllm
import numpy as np
from corpora import data_folder

from speed.clock import Clock
from speed.inputs import NEWSGROUPS, REUTERS, WARM, records, texts

Side = Callable[[Clock], None]
DATA = data_folder()
AGROVOC = DATA / "thesauri/agrovoc-en.rdf.gz"
FAO = ("fao-agrovoc-train", "subjects"), ("fao-agrovoc-test", "subjects")


def on_texts(
    work: Callable[[list[str], int], Any],
    corpus: str,
    *,
    most: int | None = None,
    nmi: bool = False,
) -> Side:
    """`work` takes the texts and a seed. With `nmi` it returns their clusters."""

    def side(clock: Clock) -> None:
        work(texts(WARM)[:3000], 0)
        timed, found = texts(corpus)[:most], []
        for seed in clock.runs():
            with clock.timing():
                result = work(timed, seed)
            found += [result] * nmi
            del result
        if nmi:
            clock.notes.append(f"NMI {fmean(_nmi(corpus, labels) for labels in found):.3f}")

    return side


def _nmi(corpus: str, labels: np.ndarray) -> float:
    from sklearn.metrics import normalized_mutual_info_score

    classes = [one.get("topics", [one.get("label")]) for one in records(corpus)]
    single = [at for at, own in enumerate(classes) if len(own) == 1]
    return float(normalized_mutual_info_score([classes[at][0] for at in single], labels[single]))


def concept_vectors(given: list[str], seed: int) -> Any:
    import ontodex

    return ontodex.ConceptVectorizer("wordnet", depth=4).fit_transform(given)


def clusters(k: int, **settings: Any) -> Callable[[list[str], int], Any]:
    def work(given: list[str], seed: int) -> Any:
        import ontodex

        result = ontodex.cluster(given, k, seed=seed, **settings)
        assert result.lattice.edges or len(result.lattice) == 1
        return result.labels

    return work


def tfidf(given: list[str], seed: int) -> Any:
    import peers

    return peers.tfidf(given)


def peer(name: str, k: int) -> Callable[[list[str], int], Any]:
    def work(given: list[str], seed: int) -> Any:
        import peers

        return getattr(peers, name)(given, k, seed)

    return work


def _context(name: str) -> list[list[int]]:
    lines = (DATA / "contexts" / name).read_text(encoding="utf-8").splitlines()
    rows = [line for line in lines if line and set(line) <= set("X.")][-int(lines[2]) :]
    return [[at for at, mark in enumerate(row) if mark == "X"] for row in rows]


def lattice(name: str, *, order: bool) -> Side:
    def side(clock: Clock) -> None:
        import ontodex

        assert ontodex.Lattice.from_cxt(DATA / "contexts/tealady.cxt").edges
        for _ in clock.runs():
            with clock.timing():
                found = ontodex.Lattice.from_cxt(DATA / "contexts" / name)
                counts = len(found), order and len(found.edges)
        clock.notes.append(f"{counts[0]:,} nodes")

    return side


def closed_sets(clock: Clock) -> None:
    import fim

    rows = _context("mushroom.cxt")
    for _ in clock.runs():
        with clock.timing():
            count = len(fim.fpgrowth(rows, target="c", supp=-1, zmin=0))
    clock.notes.append(f"{count:,} closed sets")


def concepts_lattice(clock: Clock) -> None:
    import concepts

    for _ in clock.runs():
        with clock.timing():
            count = len(concepts.load_cxt(DATA / "contexts/bob-ross.cxt").lattice)
    clock.notes.append(f"{count:,} nodes")


def load_agrovoc(clock: Clock) -> None:
    import ontodex
    from ontodex.pipeline.ontology import ontology_from

    with tempfile.TemporaryDirectory() as os.environ["ONTODEX_CACHE"]:
        ontodex.load_ontology(DATA / "thesauri/uat-5.1.rdf").annotate("Comets")
    for _ in clock.runs():
        with tempfile.TemporaryDirectory() as os.environ["ONTODEX_CACHE"]:
            ontology_from.cache_clear()
            with clock.timing():
                assert ontodex.load_ontology(AGROVOC).annotate("Sweet potatoes")


def parse_agrovoc(clock: Clock) -> None:
    import rdflib

    for _ in clock.runs():
        with clock.timing():
            rdflib.Graph().parse(data=gzip.decompress(AGROVOC.read_bytes()), format="xml")


def subjects(clock: Clock) -> None:
    import ontodex

    ontology, timed = ontodex.load_ontology(AGROVOC), texts(*FAO[0]) + texts(*FAO[1])
    ontodex.subjects(texts(WARM), ontology)
    for _ in clock.runs():
        with clock.timing():
            ontodex.subjects(timed, ontology)


def annif_subjects(clock: Clock) -> None:
    timed = texts(*FAO[0]) + texts(*FAO[1])
    with mllm.trained():
        mllm.suggest("Rice and wheat")
        # As `annif eval --jobs` does: forked workers share the loaded project.
        with multiprocessing.get_context("fork").Pool() as pool:
            for _ in clock.runs():
                with clock.timing():
                    pool.map(mllm.suggest, timed, 1)


ROWS: dict[str, tuple[str, Side, str, Side, float]] = {
    "vectors": (
        "`ConceptVectorizer`, WordNet, 4 steps",
        on_texts(concept_vectors, REUTERS),
        "TfidfVectorizer",
        on_texts(tfidf, REUTERS),
        4,
    ),
    "hotho": (
        "`hotho`, to clusters and lattice, k = 60",
        on_texts(clusters(60, preset="hotho"), REUTERS),
        "TF-IDF + BisectingKMeans",
        on_texts(peer("bisecting", 60), REUTERS),
        3,
    ),
    "default": (
        "Default, to labelled clusters and lattice, k = 60",
        on_texts(clusters(60), REUTERS, nmi=True),
        "TF-IDF + LSA + KMeans",
        on_texts(peer("lsa", 60), REUTERS, nmi=True),
        2,
    ),
    "newsgroups": (
        "Default, 20newsgroups",
        on_texts(clusters(20), NEWSGROUPS, nmi=True),
        "sib-clustering",
        on_texts(peer("bottleneck", 20), NEWSGROUPS, nmi=True),
        5,
    ),
    "linkage": (
        "Average linkage, 10,000 texts",
        on_texts(clusters(60, linkage="average"), REUTERS, most=10_000),
        "TF-IDF + cosines + fastcluster",
        on_texts(peer("average_linkage", 60), REUTERS, most=10_000),
        3,
    ),
    "mushroom": (
        "The concepts of mushroom.cxt",
        lattice("mushroom.cxt", order=False),
        "pyfim",
        closed_sets,
        1,
    ),
    "bob-ross": (
        "Lattice with its order, bob-ross.cxt",
        lattice("bob-ross.cxt", order=True),
        "concepts",
        concepts_lattice,
        200,
    ),
    "agrovoc": ("AGROVOC to ready, no cache", load_agrovoc, "rdflib's parse", parse_agrovoc, 4),
    "subjects": ("Subjects of the 66 FAO texts", subjects, "Annif MLLM", annif_subjects, 20),
}
