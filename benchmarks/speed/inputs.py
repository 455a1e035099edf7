"""The inputs that are timed, and others to warm the code on."""

import gzip
import json
import os
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(os.environ.get("ONTODEX_TEST_DATA", "."))


@cache
def records(name: str) -> list[dict[str, Any]]:
    with gzip.open(DATA / f"{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def texts(name: str) -> list[str]:
    return [f"{one.get('title') or ''}\n\n{one['text']}".lstrip() for one in records(name)]


REUTERS, NEWSGROUPS, WARM = "corpora/reuters-21578", "corpora/20newsgroups", "corpora/agnews"
