"""A folder of Princeton-format files, read through NLTK."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ontodex_loaders.errors import LoadError

PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
_REQUIRED = [f"{kind}.{part}" for kind in ("data", "index") for part in PARTS_OF_SPEECH]
_LINKS = (
    "hypernyms",
    "instance_hypernyms",
    "part_holonyms",
    "member_holonyms",
    "substance_holonyms",
)


@dataclass(frozen=True)
class Synset:
    name: str  # NLTK's, such as coffee.n.01
    labels: list[str]
    gloss: str
    links: dict[str, list[str]]  # NLTK's name for the relation -> synset names


@dataclass
class Entry:
    """One lower-cased lemma in one part of speech."""

    senses: dict[str, int] = field(default_factory=dict)  # synset -> tagged count, in sense order
    common: bool = False  # some synset spells it in lower case
    proper: bool = False  # some synset spells it with one capital, as a name

    @property
    def count(self) -> int:
        return sum(self.senses.values())


@dataclass(frozen=True)
class Database:
    """Each mapping is keyed by part of speech. Words have spaces in place of underscores."""

    notice: list[str]
    synsets: dict[str, list[Synset]]
    entries: dict[str, dict[str, Entry]]
    irregular: dict[str, dict[str, list[str]]]  # inflected form -> lemmas


def read_database(folder: Path) -> Database:
    """Read the whole of a WordNet. Tagged counts and irregular forms are optional."""
    if missing := [name for name in _REQUIRED if not (folder / name).is_file()]:
        raise LoadError(
            f"{folder} is not a WordNet database: it has no {', '.join(missing)}. "
            "Name the folder that holds data.noun, such as dict/ in Princeton's download."
        )
    with _reader(folder.resolve()) as reader:
        counts = _tagged_counts(reader)
        found = {part: list(reader.all_synsets(tag)) for part, tag in PARTS_OF_SPEECH.items()}
        return Database(
            notice=_notice(reader),
            synsets={part: [_synset(s) for s in found[part]] for part in ("noun", "verb")},
            entries={part: _entries(reader, part, found[part], counts) for part in found},
            irregular={part: _irregular(reader, part) for part in ("noun", "verb")},
        )


@contextmanager
def _reader(folder: Path) -> Iterator[Any]:
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError

    class Reader(WordNetCorpusReader):  # type: ignore[misc]
        def open(self, file: str) -> Any:
            # Debian leaves this table out. NLTK needs a row per two-digit number; we use none.
            if file == "lexnames":
                return io.StringIO("".join(f"{number} unused 0\n" for number in range(100)))
            if not (folder / file).exists():
                return io.StringIO()
            return cleanup.enter_context(super().open(file))

        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the mapping to NLTK's own copy of WordNet, which would need a download."""

    with ExitStack() as cleanup, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        warnings.filterwarnings("error", "No WordNet synset found")
        # NLTK reads only folders that are registered on its path.
        nltk.data.path.append(str(folder))
        cleanup.callback(nltk.data.path.remove, str(folder))
        try:
            yield Reader(str(folder), None)
        # NLTK lets most of these escape from a line that is cut short or points nowhere.
        except (WordNetError, UserWarning, ValueError, LookupError, StopIteration, RuntimeError,
                OSError) as error:  # fmt: skip
            raise LoadError(
                f"The WordNet files in {folder} cannot be read ({error!r}). "
                "Use a complete, unedited copy with Unix line endings."
            ) from error


def _lines(reader: Any, file: str) -> list[str]:
    return [line for line in reader.open(file).read().splitlines() if line.strip()]


def _spaced(lemma: str) -> str:
    return lemma.replace("_", " ")


def _notice(reader: Any) -> list[str]:
    """The licence, which heads each data file as indented, numbered lines."""
    header = (line for line in _lines(reader, "data.verb") if line.startswith(" "))
    return [line.strip().partition(" ")[2] for line in header]


def _tagged_counts(reader: Any) -> dict[str, int]:
    """Sense key -> count, in one pass: `Lemma.count` would search the file once per sense."""
    rows = (line.split() for line in _lines(reader, "cntlist.rev"))
    # Only this file keeps an adjective's position marker in the key.
    return {re.sub(r"\((a|p|ip)\)", "", row[0]): int(row[-1]) for row in rows}


def _synset(synset: Any) -> Synset:
    links = {link: sorted(other.name() for other in getattr(synset, link)()) for link in _LINKS}
    labels = list(dict.fromkeys(map(_spaced, synset.lemma_names())))
    return Synset(synset.name(), labels, synset.definition(), links)


def _entries(
    reader: Any, part: str, synsets: list[Any], counts: dict[str, int]
) -> dict[str, Entry]:
    by_offset = {synset.offset(): synset for synset in synsets}
    entries = {}
    tag = PARTS_OF_SPEECH[part]
    for word in sorted(reader.all_lemma_names(tag)):
        entry = entries[_spaced(word)] = Entry()
        # `synsets(word)` would mix in the senses of whatever the word looks like an inflection of.
        for offset in reader._lemma_pos_offset_map[word][tag]:
            synset = by_offset[offset]
            keys = {lemma.key() for lemma in synset.lemmas() if lemma.name().lower() == word}
            entry.senses[synset.name()] = sum(counts.get(key, 0) for key in keys)
            entry.common |= word in synset.lemma_names()
            entry.proper |= word.capitalize() in synset.lemma_names()
    return entries


def _irregular(reader: Any, part: str) -> dict[str, list[str]]:
    # A form can have several lines, of which NLTK's own table keeps only the last.
    forms = defaultdict(set)
    for line in _lines(reader, f"{part}.exc"):
        form, *lemmas = map(_spaced, line.split())
        forms[form].update(lemmas)
    return {form: sorted(forms[form]) for form in sorted(forms)}
