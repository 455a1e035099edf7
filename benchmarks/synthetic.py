"""Seeded input of any size: news-length documents with known topics, and a deep ontology.

python benchmarks/synthetic.py FOLDER DOCUMENTS
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import orjson

import ontodex

PER_FILE = 10_000
# Each topic draws on the words under one of these WordNet concepts.
_BRANCHES = """
beverage.n.01 vehicle.n.01 metallic_element.n.01 sport.n.01 disease.n.01 music.n.01 weapon.n.01
bird.n.01 fish.n.01 tree.n.01 clothing.n.01 furniture.n.01 crime.n.01 building.n.01 science.n.01
drug.n.01 monetary_unit.n.01 fabric.n.01 dish.n.02 tool.n.01
"""
_FUNCTIONS = "the of to and in a for that on is it with as at by from was be has are"
BRANCHES, _FUNCTION_WORDS = _BRANCHES.split(), _FUNCTIONS.split()
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
_COMMON = 20_000
_OWN, _BORROWED = 150, 450  # a topic's words from its branch, and from the common ones
# The shares of a document's words. The rest are common words.
_FUNCTION, _RARE, _MAIN, _SECOND = 0.35, 0.04, 0.13, 0.04


def invented(number: int) -> str:
    """A different word for each number."""
    word, number = "", number + len(_SYLLABLES) ** 2
    while number:
        number, digit = divmod(number, len(_SYLLABLES))
        word += _SYLLABLES[digit]
    return word


def _zipf(random: np.random.Generator, words: int, count: int) -> np.ndarray:
    return (2 * (words / 2 + 1) ** random.random(count) - 2).astype(np.int64)


class Language:
    """Words follow Zipf's law with an endless tail, so the vocabulary grows by Heaps' law."""

    def __init__(self, seed: int = 0) -> None:
        self.seed, random = seed, np.random.default_rng(seed)
        wordnet = ontodex.load_ontology("wordnet")

        def words(names: list[str]) -> list[str]:
            return list(random.permutation(sorted({n for n in names if n.isalpha()})))

        common = words(wordnet.concepts.names)[:_COMMON]
        self.common = np.array(list(map(str, common)), object)
        topics = []
        for branch in BRANCHES:
            below = wordnet.narrower(f"urn:ontodex:wordnet:{branch}")
            own = np.resize(words(list(map(wordnet.label, below))), _OWN).tolist()
            topics.append(random.permutation(own + list(random.choice(common, _BORROWED))).tolist())
        self.topics = np.array(topics, object)
        places = ontodex.load_ontology("places").concepts.names
        self.places = np.array(random.permutation(sorted(places)).tolist(), object)

    def documents(self, part: int, count: int = PER_FILE) -> Iterator[dict[str, str]]:
        """Each mixes its topic with a second one. The largest topic is 7 times the smallest."""
        random = np.random.default_rng([self.seed, part])
        main, second = (_zipf(random, len(BRANCHES), count) for _ in range(2))
        lengths = random.lognormal(4.8, 0.6, count).astype(np.int64) + 12
        owner = np.repeat(np.arange(count), lengths)
        strength = random.gamma(3, 1 / 3, count)[owner]
        draw = random.random(len(owner)) - _FUNCTION - _RARE
        words = self.common[_zipf(random, _COMMON, len(owner))]
        for topic, share in ((second, _SECOND + _MAIN * strength), (main, _MAIN * strength)):
            at = np.flatnonzero((draw >= 0) & (draw < share))
            words[at] = self.topics[topic[owner[at]], _zipf(random, _OWN + _BORROWED, len(at))]
        at = np.flatnonzero(draw < -_RARE)
        words[at] = np.array(_FUNCTION_WORDS, object)[_zipf(random, len(_FUNCTION_WORDS), len(at))]
        at = np.flatnonzero((draw >= -_RARE) & (draw < 0))
        ranks = (_COMMON * random.pareto(0.8, len(at))).clip(max=1e15).astype(np.int64)
        words[at] = list(map(invented, ranks.tolist()))
        words[19::20] += "."
        places = self.places[_zipf(random, len(self.places), count)]
        for at, own in enumerate(np.split(words, lengths.cumsum()[:-1])):
            yield {
                "id": f"{part:04}-{at:04}",
                "title": " ".join(own[:7]),
                "text": f"In {places[at]}, {' '.join(own[7:].tolist())}",
                "topic": BRANCHES[main[at]],
            }


def write_corpus(folder: Path, documents: int) -> list[Path]:
    """JSON Lines files. A smaller corpus is the start of a larger one, and files are reused."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{part:04}.jsonl" for part in range(documents // PER_FILE)]
    language = Language()
    for part, path in enumerate(paths):
        if not path.exists():
            path.write_bytes(b"\n".join(map(orjson.dumps, language.documents(part))))
    return paths


def write_ontology(path: Path, concepts: int, depth: int = 20) -> None:
    """SKOS whose levels grow by one factor. One concept in 20 has a second parent."""
    random = np.random.default_rng(0)
    ends = np.geomspace(8, concepts, depth + 1).round().astype(int).tolist()
    levels = list(zip([0, *ends], ends, strict=False))
    with path.open("w") as file:
        file.write("@prefix : <urn:synthetic:> .\n")
        file.write("@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n")
        for above, level in zip([None, *levels], levels, strict=False):
            parents = random.integers(*(above or level), (level[1] - level[0], 2)).tolist()
            for at, pair in enumerate(parents, level[0]):
                label = invented(at) + f" {invented(at // 7)}" * (at % 3 == 0)
                links = "".join(f"; skos:broader :c{one}" for one in pair[: 1 + (at % 20 == 0)])
                file.write(f':c{at} a skos:Concept; skos:prefLabel "{label}"@en')
                file.write(f"{links if above else ''} .\n")


if __name__ == "__main__":
    write_corpus(Path(sys.argv[1]), int(sys.argv[2]))
