"""Scores untrained subjects against those that professional indexers assigned.

ONTODEX_TEST_DATA=path/to/data python benchmarks/subjects.py

Annif is scored too, if it is installed.
"""

from importlib.util import find_spec
from statistics import fmean

import mllm
from corpora import data_folder, read_records

import ontodex

LIMIT = 5
THESAURI = {
    "fao-agrovoc-train": "agrovoc-en.rdf.gz",
    "fao-agrovoc-test": "agrovoc-en.rdf.gz",
    "yso-archaeology-en": "yso-archaeology.ttl",
}


def ours(name: str) -> list[set[str]]:
    texts = [record["text"] for record in read_records(name, "subjects")]
    found = ontodex.subjects(texts, data_folder() / "thesauri" / THESAURI[name], LIMIT)
    return [{subject.concept for subject in subjects} for subjects in found]


def mean_f1(name: str, suggestions: list[set[str]]) -> float:
    """The mean over documents. No subjects at all scores 0."""
    assigned = (set(record["subjects"]) for record in read_records(name, "subjects"))
    pairs = zip(suggestions, assigned, strict=True)
    return fmean(2 * len(own & wanted) / (len(own) + len(wanted)) for own, wanted in pairs)


if __name__ == "__main__":
    for name in THESAURI:
        print(f"{name:20} F1@{LIMIT} {mean_f1(name, ours(name)):.3f}")
    if find_spec("annif"):
        name = "fao-agrovoc-test"
        texts = [record["text"] for record in read_records(name, "subjects")]
        with mllm.trained():
            theirs = list(map(mllm.suggest, texts))
        print(f"{name:20} F1@{LIMIT} {mean_f1(name, theirs):.3f} for Annif")
