"""An ontology compiled into arrays. No step that runs per document touches the graph."""

from dataclasses import dataclass, field
from enum import IntEnum
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontodex.compute import Bools, Ints, lazy


class LabelKind(IntEnum):
    PREFERRED = 0
    ALTERNATIVE = 1  # exact synonyms, hidden labels, labels of folded or replaced concepts
    LOOSE = 2  # related, broad and narrow synonyms


@dataclass(frozen=True)
class Labels:
    """Every text that names a concept in one language, as parallel columns."""

    text: list[str]
    concept: Ints
    kind: NDArray[np.uint8]  # a LabelKind
    is_verb: Bools  # only OntoLex entries say so
    rank: Ints  # the sense's place among its word's senses, from 1; 0 where none is stated
    count: Ints  # how often the sense was seen in tagged text; 0 where none is stated

    def senses(self, text: str) -> Ints:
        """The concepts that have exactly this label."""
        rows = np.flatnonzero(self._hashes == crc32(text.encode())).tolist()
        return self.concept[[at for at in rows if self.text[at] == text]]

    @lazy
    def _hashes(self) -> NDArray[np.uint32]:
        return np.fromiter(map(crc32, map(str.encode, self.text)), np.uint32, len(self.text))


@dataclass(frozen=True)
class Concepts:
    """Concepts are numbered in IRI order. Every matrix is concepts x concepts, with int32 indices,
    sorted within each row.
    """

    iris: list[str]
    aliases: dict[str, int]  # IRIs that were folded into, or replaced by, another concept
    names: list[str]  # the label to show for each concept
    labels: Labels
    broader: csr_array  # direct parents
    closure: csr_array  # each proper ancestor, with its shortest distance as int16
    related: csr_array  # associative links (skos:related, rdfs:seeAlso), symmetric
    relations: dict[str, csr_array]  # other direct links: "part-of", and each property by IRI
    lexical: bool  # it lists a language's words by sense, as WordNet does, rather than a domain
    relation_labels: dict[str, str] = field(default_factory=dict)  # of the relations that have one

    @lazy
    def numbers(self) -> dict[str, int]:
        """Each concept's number, by its IRI and by its aliases."""
        return self.aliases | {iri: at for at, iri in enumerate(self.iris)}
