"""What labels and contexts are chosen from: each cluster's salient words and concepts."""

import heapq
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Bools, Doubles, Ints, Longs, kernel, lazy
from ontodex.lattice.hierarchy import expand
from ontodex.lattice.salience import Ranked, heaviest, holders, salience
from ontodex.lattice.sample import Sample, draw_sample
from ontodex.lattice.usage import Usage
from ontodex.ontology.concepts import Concepts
from ontodex.text.english import English
from ontodex.vectors.analysis import Analysis, Stems
from ontodex.vectors.sparse import document_frequencies

_CANDIDATES = 16
# In a general lexicon, ancestors that are further up or have more below them are abstractions.
_LEXICAL_STEPS = 2
_LEXICAL_BRANCH = 500


class Candidates(NamedTuple):
    """One cluster's stems or concepts, best first."""

    terms: Longs
    scores: Doubles
    held: Bools  # sampled members x terms


@dataclass(frozen=True)
class Evidence:
    sample: Sample
    usage: Usage
    concepts: Concepts
    distances: csr_array  # from each concept to those that it expands to

    @property
    def steps(self) -> int | None:
        """How far above a mention an ancestor still describes it."""
        return _LEXICAL_STEPS if self.concepts.lexical else None

    @lazy
    def specific(self) -> Bools:
        """The concepts that say something as ancestors. The root of a whole ontology does not."""
        size = len(self.concepts.iris)
        below = document_frequencies(self.distances)
        return below <= (_LEXICAL_BRANCH if self.concepts.lexical else max(0.8 * size, 20))

    @lazy
    def mentions(self) -> csr_array:
        """Sampled texts x concepts, for direct matches."""
        return self.sample.counts(self.sample.concept, len(self.concepts.iris))

    @lazy
    def salient_words(self) -> list[Candidates]:
        counts = self.sample.counts(self.sample.stem, len(self.sample.stems.names))
        ranked = heaviest(salience(counts, self.sample), 3 * _CANDIDATES)
        scores = np.zeros_like(ranked.scores)
        for row, stems, plain in zip(scores, *(part.tolist() for part in ranked), strict=True):
            best = [0.0] * _CANDIDATES
            for at, (stem, score) in enumerate(zip(stems, plain, strict=True)):
                if score <= best[0]:  # No fitness is above 1, and judging a word is slow.
                    break
                row[at] = score = score * self.usage.fitness(stem)
                heapq.heappushpop(best, score)
        return self._by_cluster(counts, ranked.rescored(scores, _CANDIDATES))

    @lazy
    def salient_concepts(self) -> list[Candidates]:
        counts = expand(self.mentions, self.distances, self.steps, self.specific)
        return self._by_cluster(counts, heaviest(salience(counts, self.sample), _CANDIDATES))

    def is_familiar(self, concept: int) -> bool:
        """False for a lexicon's coinages, such as "magnitude relation", that nobody writes."""
        plain = not self.concepts.lexical or " " not in self.concepts.names[concept]
        return plain or bool(self._is_attested[concept])

    @lazy
    def _is_attested(self) -> Bools:
        labels, attested = self.concepts.labels, np.zeros(len(self.concepts.iris), np.bool_)
        attested[labels.concept[labels.count > 0]] = attested[self.mentions.indices] = True
        return attested

    def is_below(self, concept: int, ancestor: int) -> bool:
        starts = self.distances.indptr
        return ancestor in self.distances.indices[starts[concept] : starts[concept + 1]]

    def is_kind(self, concept: int, kind: int) -> bool:
        """Whether `kind` is above any sense of the concept's name, which may have been misread."""
        senses = self.concepts.labels.senses(self.concepts.names[concept])
        return any(self.is_below(sense, kind) for sense in (concept, *senses.tolist()))

    def places(self, cluster: int, stem: int) -> Longs:
        """The tokens of the cluster's sample that have this stem."""
        own = self.sample.tokens(cluster)
        places: Longs = np.flatnonzero(self.sample.stem[own] == stem) + own.start
        return places

    def sense(self, cluster: int, stem: int) -> int:
        """The concept that the stem mostly stands for in the cluster, alone or in a phrase."""
        concepts = self.sample.covering[self.places(cluster, stem)]
        matched = concepts[concepts >= 0]
        concept, count = commonest(matched)
        return concept if min(len(matched), 2 * count) >= 0.4 * len(concepts) else -1

    def naming(self, cluster: int, concept: int) -> int:
        """How many of the cluster's sampled members name the concept itself."""
        own = self.sample.tokens(cluster)
        return self.sample.count_texts(
            np.flatnonzero(self.sample.concept[own] == concept) + own.start
        )

    def _by_cluster(self, counts: csr_array, ranked: Ranked) -> list[Candidates]:
        held, found = holders(counts, self.sample, ranked.terms), (ranked.terms >= 0).sum(axis=1)
        return [
            Candidates(terms[:count], scores[:count], held[self.sample.texts(cluster), :count])
            for cluster, (terms, scores, count) in enumerate(zip(*ranked, found, strict=True))
        ]


def gather_evidence(
    analysis: Analysis,
    stems: Stems | None,
    labels: Ints,
    k: int,
    concepts: Concepts,
    distances: csr_array,
    english: English | None,
) -> Evidence:
    sample = draw_sample(analysis, stems, labels, k)
    usage = Usage(sample, analysis.tokens, analysis.analyser.language, english)
    if vocabulary := analysis.analyser.vocabulary if concepts.lexical else None:
        sample = _without_doubtful_matches(sample, usage, concepts, vocabulary.is_verb)
    return Evidence(sample, usage, concepts, distances)


def commonest(values: Ints | Longs) -> tuple[int, int]:
    """The value that occurs most, and how often. Ties go to the lowest. With none, it is -1."""
    return _longest_run(np.sort(values).astype(np.int64))


@kernel
def _longest_run(ordered: Longs) -> tuple[int, int]:
    best, most, run = -1, 0, 0
    for at in range(len(ordered)):
        run = run + 1 if at and ordered[at] == ordered[at - 1] else 1
        if run > most:
            best, most = ordered[at], run
    return best, most


def _without_doubtful_matches(
    sample: Sample, usage: Usage, concepts: Concepts, is_verb: Bools
) -> Sample:
    """A general lexicon matches nearly every word. Drop verbs, filler, and common nouns that the
    texts write as names: "Cocoa" and "Spring" are then not the drink and the season.
    """
    places = np.flatnonzero(sample.concept >= 0)
    concept, word = sample.concept[places], sample.word[places]
    named = usage.is_name[word] & (sample.length[places] == 1)
    is_common = np.zeros(len(is_verb), np.bool_)
    is_common[concept[named]] = True
    suspects = np.flatnonzero(is_common).tolist()
    is_common[suspects] = [concepts.names[at].islower() for at in suspects]
    kept = sample.concept.copy()
    kept[places[is_verb[concept] | usage.is_filler[word] | (named & is_common[concept])]] = -1
    return replace(sample, concept=kept)
