"""Counts the commodity clusters of reuters-paper that name their commodity, and lists one run.

ONTODEX_TEST_DATA=path/to/data python benchmarks/labels.py
"""

import re
from collections import Counter

from corpora import Labelled, read_labelled

import ontodex

SEEDS = range(3)
# Each Reuters topic that is a commodity, with the words that name it. A kind of it, such as "wheat"
# for grain, is not a synonym. The list is model-written.
NAMES = {
    "alum": "aluminium|aluminum",
    "carcass": "carcass|meat",
    "cocoa": "cocoa|cacao",
    "coffee": "coffee",
    "copper": "copper",
    "cotton": "cotton",
    "crude": "crude|petroleum|(?<!palm )(?<!vegetable )oil",
    "gas": "gasoline|petrol",
    "gold": "gold",
    "grain": "grain|cereal",
    "iron-steel": "iron|steel",
    "livestock": "livestock",
    "nat-gas": "gas",
    "oilseed": "oilseed",
    "orange": "orange",
    "pet-chem": "petrochemical",
    "rubber": "rubber",
    "sugar": "sugar",
    "tin": "tin",
    "veg-oil": "vegetable oil|edible oil",
}


def labelled_clusters(corpus: Labelled, seed: int) -> list[tuple[ontodex.Cluster, str, int]]:
    """Each cluster with its largest class, and how many members that has."""
    result = ontodex.cluster(corpus.texts, corpus.k, seed=seed)
    classes = [Counter[str]() for _ in result.clusters]
    for number, name in zip(result.labels, corpus.classes, strict=True):
        if number >= 0:
            classes[number][name] += 1
    return [(one, *classes[one.id].most_common(1)[0]) for one in result.clusters]


def is_named(topic: str, label: str) -> bool:
    return bool(re.search(rf"\b({NAMES[topic]})s?\b", label, re.IGNORECASE))


if __name__ == "__main__":
    reuters = read_labelled("reuters-paper")
    runs = [labelled_clusters(reuters, seed) for seed in SEEDS]
    print("| Label | Size | Largest class | Its members |")
    for cluster, topic, members in runs[0]:
        label = cluster.label + " (mixed)" * cluster.mixed
        print(f"| {label} | {cluster.size} | {topic} | {members} |")
    named = [is_named(topic, one.label) for run in runs for one, topic, _ in run if topic in NAMES]
    print(
        f"\n{sum(named)} of {len(named)} commodity clusters name it: {sum(named) / len(named):.0%}"
    )
