"""The functions that need no data folder, and the methods of their results."""

from pathlib import Path

from corpora import text_of

import ontodex
from sweep.inputs import BRANCH, Input, K
from sweep.sheet import Sheet


def sweep(sheet: Sheet, given: Input, scratch: Path) -> None:
    sheet.once("`read_documents`", lambda: ontodex.read_documents(given.file))
    texts, topics = list(map(text_of, given.records())), [one["topic"] for one in given.records()]
    arrivals = list(map(text_of, given.arrivals))
    _ontology(sheet, arrivals[0])
    _subjects(sheet, texts)
    vectorizer = ontodex.ConceptVectorizer()
    sheet.once("`ConceptVectorizer.fit_transform`", lambda: vectorizer.fit_transform(texts))
    sheet.repeated("`ConceptVectorizer.transform`, 200", lambda: vectorizer.transform(arrivals))
    sheet.repeated("`ConceptVectorizer.get_feature_names_out`", vectorizer.get_feature_names_out)
    sheet.extra("`cluster`, `hotho`", lambda: ontodex.cluster(texts, K, preset="hotho"))
    sheet.extra("`cluster`, `breaux`", lambda: ontodex.cluster(texts, K, "places", preset="breaux"))
    sheet.extra("`cluster`, choosing k", lambda: ontodex.cluster(texts))
    sheet.extra("`describe`", lambda: ontodex.describe(texts, topics))
    result = sheet.once("`cluster`", lambda: ontodex.cluster(texts, K))
    _clustering(sheet, result, topics, arrivals)
    _lattice(sheet, result.lattice, scratch / "lattice.cxt")


def _ontology(sheet: Sheet, text: str) -> None:
    wordnet = sheet.repeated("`load_ontology`", ontodex.load_ontology)
    sheet.repeated("`Ontology.annotate`, one", lambda: wordnet.annotate(text))
    sheet.repeated("`Ontology.find`", lambda: wordnet.find("coffee"))
    sheet.repeated("`Ontology.narrower`", lambda: wordnet.narrower(BRANCH))
    *_, top = sheet.repeated("`Ontology.broader`", lambda: wordnet.broader(BRANCH))
    sheet.repeated("`Ontology.path`", lambda: wordnet.path(BRANCH, top))
    sheet.repeated("`Ontology.ancestry`", lambda: wordnet.ancestry([BRANCH]))


def _subjects(sheet: Sheet, texts: list[str]) -> None:
    subject = sheet.once("`subjects`", lambda: ontodex.subjects(texts))[0][0]
    sheet.repeated("`Subject.matches`, `.paths`", lambda: (subject.matches, subject.paths))


def _clustering(
    sheet: Sheet, result: ontodex.Clustering, topics: list[str], arrivals: list[str]
) -> None:
    for name in ("labels", "memberships", "unplaced", "untouched", "lattice"):
        sheet.once(f"`Clustering.{name}`", lambda name=name: getattr(result, name))
    sheet.repeated("`Clustering.typical`", lambda: result.typical(0))
    sheet.repeated("`Clustering.assign`, 200", lambda: result.assign(arrivals))
    sheet.repeated("`Clustering.lattice_of`", lambda: result.lattice_of(branch=BRANCH))
    sheet.repeated("`Clustering.evaluate`", lambda: result.evaluate(topics))
    sheet.repeated("`Clustering.to_frame`", result.to_frame)
    sheet.repeated("`Clustering.to_html`", result.to_html)
    sheet.once("`Clustering.split`", lambda: result.split(0))
    coarser = sheet.once("`Clustering.cut`", lambda: result.cut(K // 2))
    sheet.once("`Clustering.compare`, `.gamma`", lambda: result.compare(coarser))


def _lattice(sheet: Sheet, lattice: ontodex.Lattice, file: Path) -> None:
    sheet.repeated("`Lattice.as_dict`", lattice.as_dict)
    sheet.repeated("`Lattice.to_dot`", lattice.to_dot)
    file.write_text(sheet.repeated("`Lattice.to_cxt`", lattice.to_cxt), encoding="utf-8")
    sheet.repeated("`Lattice.from_cxt`", lambda: ontodex.Lattice.from_cxt(file))
