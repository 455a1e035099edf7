"""A loaded ontology: what `load_ontology` returns."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import lazy
from ontodex.errors import InvalidInput, NotFound
from ontodex.ontology import branches, expansion
from ontodex.ontology.closure import Reach
from ontodex.ontology.concepts import Concepts, Labels
from ontodex.ontology.edits import LabelEdit, edited
from ontodex.ontology.lexicon import build_lexicon
from ontodex.ontology.report import LoadReport
from ontodex.pipeline.cache import cached, content_digest, digest
from ontodex.pipeline.sources import Location, english, loading, ontology_sources
from ontodex.settings import MatchSettings, OntologySettings
from ontodex.vectors.analysis import Analyser, Analysis, Vocabulary
from ontodex.vectors.senses import surroundings_of
from ontodex_loaders.source import Source

if TYPE_CHECKING:
    from pyoxigraph import Quad
    from rdflib import Graph

    from ontodex_loaders.rdf.read import Parsed

OntologyLike: TypeAlias = "Ontology | Location | Sequence[Ontology | Location] | None"

_SLOW_BYTES = 1 << 20
_log = logging.getLogger(__name__)

DEFAULT_MATCHING = MatchSettings()
UNSPACED_SCRIPT = (
    "in a script that is written without spaces, such as Chinese, Japanese or Thai, which Ontodex "
    "cannot cut into words. Use a translation in one of the supported languages."
)


@dataclass(frozen=True, slots=True)
class Match:
    """`text[start:end]` names `concept`, an IRI, whose preferred label is `label`."""

    concept: str
    label: str
    start: int
    end: int


class Ontology:
    """Concepts, their labels and their hierarchy. With no `sources`, it stands for words alone."""

    def __init__(
        self,
        sources: tuple[Source, ...],
        settings: OntologySettings,
        edits: tuple[LabelEdit, ...] = (),
    ) -> None:
        self.sources, self.settings, self.edits = sources, settings, edits
        compiled = digest(content_digest(sources), settings.language, settings.label_language or "")
        self._report: LoadReport | None
        concepts, self._report = cached(compiled, self._compile) if sources else (_nothing(), None)
        concepts = branches.restrict(concepts, keep=settings.keep, exclude=settings.exclude)
        self.concepts = edited(concepts, edits)
        self.graph_key = digest(compiled, repr((settings.keep, settings.exclude)))
        self.key = digest(self.graph_key, repr(edits))
        self.reach = (
            expansion.reach(self.concepts, settings.follow)
            if sources
            else Reach(concepts.closure, concepts.closure.astype(np.float32))
        )
        self._vocabularies: dict[str, Vocabulary] = {}

    def __len__(self) -> int:
        return len(self.concepts.iris)

    def __bool__(self) -> bool:
        return bool(self.sources)

    def __repr__(self) -> str:
        names = ", ".join(source.name for source in self.sources) or "words alone"
        return f"<Ontology of {len(self):,} concepts: {names}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return ontology_from, (self.sources, self.settings, self.edits)

    @property
    def report(self) -> LoadReport:
        """Counts, depth, cycles, ambiguous labels and whatever else loading found."""
        if self._report is None:
            raise NotFound("There is no load report, because there is no ontology.")
        return self._report

    @lazy
    def graph(self) -> "Graph":
        """The source triples. Changing the graph does not change this ontology."""
        from oxrdflib import OxigraphStore
        from rdflib import Graph
        from rdflib.graph import DATASET_DEFAULT_GRAPH_ID

        store = OxigraphStore(store=self._parse().store if self else None)
        return Graph(store, identifier=DATASET_DEFAULT_GRAPH_ID)

    def quads(self) -> Iterator["Quad"]:
        from ontodex_loaders.rdf.read import read_quads

        return iter(read_quads(self.sources) if self else ())

    def annotate(self, text: str) -> list[Match]:
        """The concepts that `text` names, in order. Matches never overlap."""
        if not isinstance(text, str):
            raise InvalidInput(f"annotate takes one string, not a {type(text).__name__}.")
        analysis = self.analyser()([text], spans=True)
        if analysis.tokens.unspaced[0]:
            raise InvalidInput(f"The text is {UNSPACED_SCRIPT}")
        return self.matches(analysis, 0)

    def broader(self, iri: str) -> dict[str, int]:
        """Each ancestor's IRI and shortest distance, nearest first."""
        return self._by_distance(self.reach.distances, self.number(iri))

    def narrower(self, iri: str) -> dict[str, int]:
        """Each descendant's IRI and shortest distance, nearest first."""
        return self._by_distance(self.descendants, self.number(iri))

    def path(self, iri: str, ancestor: str) -> list[str]:
        """A shortest chain of IRIs from a concept up to `ancestor`, or [] if there is none."""
        ends = self.number(iri), self.number(ancestor)
        chain = expansion.path(self.concepts, self.settings.follow, *ends)
        return [self.concepts.iris[at] for at in chain]

    def ancestry(self, iris: Iterable[str]) -> tuple[dict[str, str], list[tuple[str, str]]]:
        """The labels of these concepts and their ancestors, and the (child, parent) links."""
        concepts, used = self.concepts, [self.number(iri) for iri in iris]
        if not used:
            return {}, []
        kept = sorted({*used, *concepts.closure[used].indices.tolist()})
        links = zip(*concepts.broader[kept].tocoo().coords, strict=True)
        pairs = [(concepts.iris[kept[row]], concepts.iris[parent]) for row, parent in links]
        return {concepts.iris[at]: concepts.names[at] for at in kept}, pairs

    def label(self, iri: str) -> str:
        return self.concepts.names[self.number(iri)]

    def find(self, name: str) -> list[str]:
        """The IRIs of the concepts with this label, in any case."""
        return [self.concepts.iris[at] for at in branches.find(self.concepts, name)]

    def number(self, iri: str) -> int:
        """The concept's place in `concepts`. A folded or replaced IRI gives its heir's."""
        number = self.numbers.get(str(iri))
        if number is None:
            raise NotFound(f"The ontology has no concept with the IRI {iri!r}.")
        return number

    @property
    def numbers(self) -> dict[str, int]:
        return self.concepts.numbers

    @lazy
    def descendants(self) -> csr_array:
        """The transpose of `reach.distances`."""
        return csr_array(self.reach.distances.T)

    def analyser(self, settings: MatchSettings = DEFAULT_MATCHING) -> Analyser:
        language = self.settings.language
        stemmed = settings.matching == "stem" and settings.stemmer
        key = digest(self.key, settings.senses, str(stemmed))

        def compile_labels() -> Vocabulary:
            words = english() if language == "en" else None
            is_verb = np.zeros(len(self), np.bool_)
            is_verb[self.concepts.labels.concept[self.concepts.labels.is_verb]] = True
            lexicon = build_lexicon(self.concepts, words, language, settings)
            return Vocabulary(lexicon, surroundings_of(self.concepts), is_verb)

        if self and key not in self._vocabularies:
            self._vocabularies[key] = cached(key, compile_labels)
        return Analyser(language, self._vocabularies.get(key), settings, self.settings.stop_words)

    def matches(self, analysis: Analysis, text: int) -> list[Match]:
        """The matches of one text of an analysis that has spans."""
        bounds, first, length, concept = analysis.matches
        own, spans = slice(bounds[text], bounds[text + 1]), analysis.tokens.spans
        starts, ends = spans[first[own], 0], spans[first[own] + length[own] - 1, 1]
        return [
            Match(self.concepts.iris[at], self.concepts.names[at], start, end)
            for at, start, end in zip(
                concept[own].tolist(), starts.tolist(), ends.tolist(), strict=True
            )
        ]

    def _by_distance(self, distances: csr_array, row: int) -> dict[str, int]:
        own = slice(distances.indptr[row], distances.indptr[row + 1])
        pairs = zip(distances.data[own].tolist(), distances.indices[own].tolist(), strict=True)
        return {self.concepts.iris[at]: distance for distance, at in sorted(pairs)}

    def _parse(self) -> "Parsed":
        from ontodex_loaders.rdf.read import read_ontology

        with loading():
            return read_ontology(self.sources)

    def _compile(self) -> tuple[Concepts, LoadReport]:
        from ontodex.ontology.compiler import compile_graph

        if sum(len(source.data) for source in self.sources) > _SLOW_BYTES:
            _log.info("Compiling the ontology. This is done once.")
        parsed, settings = self._parse(), self.settings
        return compile_graph(
            parsed.store,
            language=settings.language,
            label_language=settings.label_language,
            acyclic=parsed.acyclic,
        )


def load_ontology(source: OntologyLike = "wordnet", **settings: Any) -> Ontology:
    """Load a shipped name, a path, an `rdflib.Graph`, or a list of them joined into one.

    The settings are `language`, `label_language`, `stop_words`, `keep`, `exclude` and `follow`.
    """
    parts: Sequence[Any]
    parts = source if isinstance(source, list | tuple) else [] if source is None else [source]
    sources: list[Source] = []
    inherited: dict[str, Any] = {}
    for part in parts:
        if isinstance(part, Ontology):
            sources += part.sources
            inherited = part.settings.model_dump(exclude_defaults=True) | inherited
        else:
            sources += ontology_sources(part)
    given = {name: value for name, value in settings.items() if value is not None}
    if isinstance(given.get("stop_words"), str | os.PathLike):
        given["stop_words"] = _read_words(Path(given["stop_words"]))
    parsed = OntologySettings.parse(inherited | given)
    if isinstance(source, Ontology) and parsed == source.settings:
        return source
    edits = tuple(edit for part in parts if isinstance(part, Ontology) for edit in part.edits)
    return ontology_from(tuple(dict.fromkeys(sources)), parsed, edits)


def split_settings(settings: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those that `load_ontology` takes, and the rest."""
    own = {name: settings[name] for name in OntologySettings.model_fields if name in settings}
    return own, {name: value for name, value in settings.items() if name not in own}


@lru_cache(maxsize=8)
def ontology_from(
    sources: tuple[Source, ...], settings: OntologySettings, edits: tuple[LabelEdit, ...]
) -> Ontology:
    return Ontology(sources, settings, edits)


def _read_words(path: Path) -> list[str]:
    from ontodex_loaders.decoding import decode
    from ontodex_loaders.files import read_paths

    with loading():
        return [word for source in read_paths([path]) for word in decode(source.data).split()]


def _nothing() -> Concepts:
    empty, none = csr_array(np.empty((0, 0), np.int16)), np.empty(0, np.int32)
    labels = Labels([], none, none.astype(np.uint8), none.astype(np.bool_), none, none)
    return Concepts([], {}, [], labels, empty, empty, empty, {}, lexical=False)
