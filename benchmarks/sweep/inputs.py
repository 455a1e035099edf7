"""The inputs, all made from the seeded corpus."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random
from string import ascii_lowercase

import orjson
from synthetic import PER_FILE, write_corpus

Record = dict[str, str]

K = 20
BRANCH = "urn:ontodex:wordnet:beverage.n.01"
ARRIVALS = 200
_REPORT_CHARACTERS, _PARAGRAPHS = 20_000, 50_000
_ALPHABETS = [
    "ábçdéfğhíjkłmñöpqřšţüvwxýž",
    "абцдефгхийклмнопщрстувшжыз",
    "αβψδεφγηιξκλμνοπώρστθωςχυζ",
    "日本語中文国人大学年会社東京市場経済政府時間世界銀行",
]
_SCRIPTS = [str.maketrans(ascii_lowercase, letters) for letters in _ALPHABETS]


@dataclass(frozen=True)
class Input:
    file: Path  # JSON Lines
    arrivals: list[Record]  # more documents of the same kind

    def records(self) -> Iterator[Record]:
        with self.file.open("rb") as lines:
            yield from map(orjson.loads, lines)


def _news(folder: Path, count: int) -> Iterator[Record]:
    for path in write_corpus(folder / "corpus", count + -count % PER_FILE):
        yield from map(orjson.loads, path.read_bytes().splitlines())


def _reports(folder: Path, count: int) -> Iterator[Record]:
    """Each goes on with stories of its own topic, as paragraphs."""
    paragraphs, random = defaultdict(list), Random(0)
    for story in _news(folder, _PARAGRAPHS):
        paragraphs[story["topic"]].append(story["text"])
    for story in _news(folder, count):
        while len(story["text"]) < _REPORT_CHARACTERS:
            story["text"] += "\n\n" + random.choice(paragraphs[story["topic"]])
        yield story


def _non_ascii(folder: Path, count: int) -> Iterator[Record]:
    """Half the longer words are respelt. The emoji makes Python hold four bytes a character."""

    @cache
    def respelt(word: str) -> str:
        script = zlib.crc32(word.encode()) % (2 * len(_SCRIPTS))
        return word.translate(_SCRIPTS[script]) if script < len(_SCRIPTS) and word[3:] else word

    for story in _news(folder, count):
        title, text = (" ".join(map(respelt, story[part].split())) for part in ("title", "text"))
        yield story | {"id": f"№{story['id']}", "title": f"«{title}»", "text": f"{text} — 🙂"}


Kind = Callable[[Path, int], Iterator[Record]]

INPUTS: dict[str, tuple[Kind, int]] = {
    "100": (_news, 100),
    "20000": (_news, 20_000),
    "200000": (_news, 200_000),
    "long": (_reports, 20_000),
    "non-ascii": (_non_ascii, 20_000),
}


def write_input(name: str, folder: Path) -> Input:
    """The arrivals come first, so that they are the same stories at every size."""
    (kind, count), file = INPUTS[name], folder / "input.jsonl"
    records = kind(folder, ARRIVALS + count)
    arrivals = list(islice(records, ARRIVALS))
    with file.open("wb") as lines:
        lines.writelines(orjson.dumps(one) + b"\n" for one in islice(records, count))
    return Input(file, arrivals)
