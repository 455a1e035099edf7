"""Takes a deleted document's words out of the clusterings that it helped to describe.

A word goes only if no other document has it. A placeholder takes its place, so lattices keep their
shape.
"""

import re
from typing import Any
from uuid import uuid4

import orjson

from ontodex.index.rows import Row
from ontodex.index.snapshot import Snapshot
from ontodex.text.languages import stem

_WORD = re.compile(r"(?<!\[)\b\w{3,}")  # but not a placeholder
_HOLDS = "(instr(title || ' ' || text, :written) OR instr(lower(title || ' ' || text), :stem))"


def redact(snapshot: Snapshot, row: Row, placed: list[tuple[int, int]]) -> None:
    """`row` has been deleted. `placed` has each clustering that ran on it, with its cluster."""
    database, text = snapshot.database, row.full_text.lower()
    for id, cluster in placed:
        query = (
            "SELECT summary, redacted FROM models JOIN clusterings ON id = clustering WHERE id = ?"
        )
        packed, count = database.execute(query, [id]).fetchone()
        summary = orjson.loads(packed)
        own = summary["clusters"][cluster]
        labels = [own["label"], *(t["label"] for t in own["concepts"] if t["concept"] is None)]
        words = {word.lower(): word for word in _WORD.findall(" ".join(labels))}
        gone = [w for w in words if w in text and not _is_held(snapshot, id, cluster, words[w])]
        if not gone:
            continue
        marks = {word: f"[deleted {count + at}]" for at, word in enumerate(gone, 1)}
        rewritten = orjson.dumps(_without(summary, marks))
        database.execute("UPDATE models SET summary = ? WHERE clustering = ?", [rewritten, id])
        query = "UPDATE clusterings SET redacted = redacted + ? WHERE id = ?"
        database.execute(query, [len(gone), id])
        query = "SELECT id, lineage FROM clusterings WHERE json_extract(lineage, '$.previous') = ?"
        for later, lineage in database.execute(query, [id]).fetchall():
            mended = orjson.dumps(_without(orjson.loads(lineage), marks)).decode()
            database.execute("UPDATE clusterings SET lineage = ? WHERE id = ?", [mended, later])
        # The triples take a clustering's terms as fixed, so they start again.
        query = "UPDATE collections SET generation = ? WHERE key = ?"
        database.execute(query, [uuid4().hex, snapshot.key])


def _is_held(snapshot: Snapshot, clustering: int, cluster: int, word: str) -> bool:
    """The cluster's own members are asked first, since one of them nearly always has it."""
    [root] = stem([word.lower()], snapshot.reading.settings.language)
    while not word.lower().startswith(root):  # The stem of "quarry" is "quarri".
        root = root[:-1]
    given = {
        "written": word,
        "stem": root,
        "id": clustering,
        "cluster": cluster,
        "key": snapshot.key,
    }
    sources = (
        "memberships CROSS JOIN documents ON number = document"
        " WHERE clustering = :id AND cluster = :cluster",
        "documents WHERE collection = :key",
    )
    queries = (f"SELECT 1 FROM {source} AND {_HOLDS} LIMIT 1" for source in sources)
    return any(snapshot.database.execute(query, given).fetchone() for query in queries)


def _without(value: Any, marks: dict[str, str]) -> Any:
    """A JSON value with these words replaced in every label that is not a concept's."""
    if isinstance(value, list):
        return [_without(item, marks) for item in value]
    if not isinstance(value, dict):
        return value
    mended = {name: _without(item, marks) for name, item in value.items()}
    if "label" in value and not value.get("concept"):
        mended["label"] = _WORD.sub(
            lambda word: marks.get(word[0].lower(), word[0]), value["label"]
        )
    return mended
