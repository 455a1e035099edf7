"""Annif's MLLM back end, trained on the 50 FAO texts."""

import gzip
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from corpora import data_folder, read_records

_PUNKT_FILES = "abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt"
_project: list[Any] = []  # A global, so that forked workers share it.


@contextmanager
def trained() -> Iterator[None]:
    """`suggest` works within the block."""
    packed = (data_folder() / "thesauri/agrovoc-en.rdf.gz").read_bytes()
    rows = [
        f"{' '.join(one['text'].split())}\t{' '.join(f'<{iri}>' for iri in one['subjects'])}\n"
        for one in read_records("fao-agrovoc-train", "subjects")
    ]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("projects.cfg").write_text(
            "[fao]\nname=fao\nlanguage=en\nbackend=mllm\nanalyzer=snowball(english)\nvocab=fao\n"
        )
        Path("agrovoc.rdf").write_bytes(gzip.decompress(packed))
        Path("train.tsv").write_text("".join(rows), encoding="utf-8")
        # NLTK's sentence model is a download. Untrained, it does the same work.
        (punkt := Path("tokenizers/punkt_tab/english")).mkdir(parents=True)
        for name in _PUNKT_FILES:
            (punkt / name).touch()
        os.environ["NLTK_DATA"] = folder
        annif = Path(sys.executable).with_name("annif")
        for step in ("load-vocab fao agrovoc.rdf", "train fao train.tsv"):
            subprocess.run([annif, *step.split()], check=True, capture_output=True)
        from annif.registry import AnnifRegistry

        _project[:] = [AnnifRegistry("projects.cfg", "data", True).get_project("fao")]
        yield


def suggest(text: str) -> set[str]:
    """The IRIs of the five best subjects."""
    from annif.corpus import Document

    [project] = _project
    best = project.suggest([Document(text=text)]).filter(limit=5)[0]
    return {project.subjects[one.subject_id].uri for one in best}
