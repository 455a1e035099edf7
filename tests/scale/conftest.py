import json
import random
from functools import partial

import pytest

from clustering.topics import WORDS
from ontodex.pipeline import files, sampling


@pytest.fixture(scope="session")
def records():
    """1,200 distinct texts on four topics. No word but the filler is in two topics."""
    chance, filler = random.Random(0), [f"zo{a}{b}" for a in "bdfgk" for b in "aeiou"]
    made = []
    for at in range(1_200):
        topic = list(WORDS)[at % 4]
        words = [topic, *chance.choices(WORDS[topic].split(), k=6), *chance.choices(filler, k=3)]
        made.append({"id": f"d{at:04}", "text": " ".join(words), "topic": topic})
    return made


@pytest.fixture
def archive(records, tmp_path):
    path = tmp_path / "archive.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(files, "list_shards", partial(files.list_shards, size=4_000))


@pytest.fixture
def small_sample(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_TEXTS", 200)
