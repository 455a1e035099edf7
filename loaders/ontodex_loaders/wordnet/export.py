"""Write a WordNet as Turtle or as a word list. The same folder always gives the same content."""

import gzip
import lzma
from pathlib import Path

import orjson

from ontodex_loaders.errors import LoadError
from ontodex_loaders.wordnet.database import read_database
from ontodex_loaders.wordnet.turtle import turtle_lines
from ontodex_loaders.wordnet.words import word_list


def export_wordnet(folder: Path, out: Path, *, glosses: bool = False) -> None:
    """Write the nouns and verbs of a Princeton-format folder as Turtle."""
    lines = turtle_lines(read_database(folder), glosses=glosses)
    _write(out, "".join(f"{line}\n" for line in lines).encode())


def export_word_list(folder: Path, out: Path) -> None:
    """Write the word list as JSON. `read_word_list` reads the gzip form."""
    _write(out, orjson.dumps(word_list(read_database(folder))))


def _write(out: Path, data: bytes) -> None:
    """Compress if the name ends in .xz or .gz."""
    if out.suffix.lower() == ".xz":
        data = lzma.compress(data)
    elif out.suffix.lower() == ".gz":
        data = gzip.compress(data, mtime=0)
    try:
        out.write_bytes(data)
    except OSError as error:
        raise LoadError(f"Cannot write {out}: {error.strerror}. Choose another path.") from error
