"""The public corpora that the benchmarks read, each as texts and their classes."""

import gzip
import json
import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

SWAP_PLACES = {"japan", "canada", "brazil", "china", "australia", "france", "indonesia"}
SWAP_PLACES |= {"west-germany"}
SWAP_TOPICS = {"grain", "crude", "sugar", "coffee", "oilseed", "gold", "iron-steel"}


class Labelled(NamedTuple):
    texts: list[str]
    classes: list[str]

    @property
    def k(self) -> int:
        return len(set(self.classes))


def data_folder() -> Path:
    return Path(os.environ.get("ONTODEX_TEST_DATA") or sys.exit("Set ONTODEX_TEST_DATA."))


def read_records(name: str, folder: str = "corpora") -> list[dict[str, Any]]:
    with gzip.open(data_folder() / folder / f"{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def text_of(record: dict[str, Any]) -> str:
    return f"{record.get('title', '')}\n{record['text']}"


def read_labelled(name: str) -> Labelled:
    records = read_records(name)
    return Labelled(list(map(text_of, records)), [record["label"] for record in records])


def swap_set() -> tuple[Labelled, Labelled]:
    """Reuters stories in which place and commodity cut across each other, classed each way."""
    records = [
        record
        for record in read_records("reuters-21578")
        if record["text"].strip()
        and len(record["places"]) == 1
        and record["places"][0] in SWAP_PLACES
        and record["topics"][:1]
        and record["topics"][0] in SWAP_TOPICS
    ]
    texts = list(map(text_of, records))
    places, topics = ([record[field][0] for record in records] for field in ("places", "topics"))
    return Labelled(texts, places), Labelled(texts, topics)
