"""Repeats the two papers' experiments with their presets.

ONTODEX_TEST_DATA=path/to/data python benchmarks/papers.py
"""

import json
from importlib.resources import files
from statistics import fmean

from corpora import read_labelled

import ontodex

CHAINS = ("compound", "oil", "petroleum"), ("beverage", "coffee"), ("beverage", "cocoa")


def hotho() -> None:
    texts, classes = read_labelled("reuters-paper")
    for name, settings in (
        ("Porter stems", {"ontology": None}),
        ("Synsets", {"depth": 0}),
        ("Synsets and four hypernym steps", {}),
    ):
        runs = [ontodex.cluster(texts, 60, preset="hotho", seed=s, **settings) for s in range(30)]
        print(f"{name}: purity {fmean(run.evaluate(classes).purity for run in runs):.3f}")
    result = runs[0]
    table = result.evaluate(classes).confusion
    print(result.lattice)
    for terms in dict.fromkeys(chain[:end] for chain in CHAINS for end in (1, 2, 3)):
        found = [c.id for c in result.clusters if set(terms) <= {t.label for t in c.concepts}]
        topics = sorted(max(table, key=lambda topic: table[topic].get(at, 0)) for at in found)
        print(f"{' + '.join(terms)}: {len(found)} clusters, mostly of {', '.join(topics)}")


def breaux() -> None:
    lines = (files("ontodex.cli") / "demo-stories.jsonl").read_text(encoding="utf-8").splitlines()
    stories = list(map(json.loads, lines))
    runs = [ontodex.cluster(stories, 3, name, preset="breaux") for name in ("vehicles", None)]
    for run in runs:
        purity = run.evaluate(story["vehicle"] for story in stories).purity
        print(f"{[cluster.label for cluster in run.clusters]}: purity {purity:.2f}")
    print(runs[0].gamma(runs[1]))


if __name__ == "__main__":
    hotho()
    breaux()
