"""Scores untrained subjects against those that professional indexers assigned.

ONTODEX_TEST_DATA=path/to/data python benchmarks/subjects.py
"""

import gzip
import json
import os
import sys
from pathlib import Path
from statistics import fmean

import ontodex

LIMIT = 5
THESAURI = {
    "fao-agrovoc-train": "agrovoc-en.rdf.gz",
    "fao-agrovoc-test": "agrovoc-en.rdf.gz",
    "yso-archaeology-en": "yso-archaeology.ttl",
}


def mean_f1(data: Path, name: str) -> float:
    """The mean over documents of F1 for the five best subjects. No subjects at all scores 0."""
    with gzip.open(data / "subjects" / f"{name}.jsonl.gz") as lines:
        records = [json.loads(line) for line in lines]
    texts = [record["text"] for record in records]
    found = ontodex.subjects(texts, data / "thesauri" / THESAURI[name], LIMIT)
    return fmean(
        f1({subject.concept for subject in subjects}, set(record["subjects"]))
        for subjects, record in zip(found, records, strict=True)
    )


def f1(suggested: set[str], assigned: set[str]) -> float:
    return 2 * len(suggested & assigned) / (len(suggested) + len(assigned))


if __name__ == "__main__":
    folder = os.environ.get("ONTODEX_TEST_DATA") or sys.exit("Set ONTODEX_TEST_DATA to the data.")
    for name in THESAURI:
        print(f"{name:20} F1@{LIMIT} {mean_f1(Path(folder), name):.3f}")
