"""The inputs that are timed, and others to warm the code on."""

from functools import cache

from corpora import read_records

REUTERS, NEWSGROUPS, WARM = "reuters-21578", "20newsgroups", "agnews"

records = cache(read_records)


def texts(*name: str) -> list[str]:
    return [f"{one.get('title') or ''}\n\n{one['text']}".lstrip() for one in records(*name)]
