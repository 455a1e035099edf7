"""Puts stems and concepts into the words that the documents use."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ontodex.compute import Longs
from ontodex.lattice.evidence import Evidence, commonest
from ontodex.lattice.usage import MODIFIER, NOUN
from ontodex.text.scanning import BREAK

_LONGEST_PHRASE = 3
# The share of a word's uses that a phrase must have to stand for it.
_PHRASE_SHARE = 0.45
_JOINING_SHARE = 0.25  # where the label would have both words anyway


class Phrase(NamedTuple):
    text: str
    stems: list[int]


def phrases_around(
    evidence: Evidence, cluster: int, stem: int, beside: Collection[int]
) -> list[Phrase]:
    """The cluster's word for `stem`, then ever longer phrases in which it commonly stands."""
    sample, usage = evidence.sample, evidence.usage
    first = evidence.places(cluster, stem)
    uses, stems = len(first), [stem]
    found = [Phrase(_written(evidence, first, 1), stems)]
    while len(stems) < _LONGEST_PHRASE and uses > 1:
        options = []
        for step, gap, least in ((-1, 0, MODIFIER / 2), (len(stems), len(stems), NOUN)):
            joined = first[sample.flags[first + gap] & BREAK == 0]
            neighbours = sample.stem[joined + step]
            other, count = commonest(neighbours[neighbours >= 0])
            share = _JOINING_SHARE if other in beside else _PHRASE_SHARE
            is_frequent = count >= max(2, share * uses) and other not in stems
            if is_frequent and usage.fitness(other) >= least:
                options.append((count, step, other, joined[neighbours == other]))
        if not options:
            break
        _, step, other, first = max(options, key=lambda option: option[:2])
        first, stems = (first - 1, [other, *stems]) if step < 0 else (first, [*stems, other])
        found.append(Phrase(_written(evidence, first, len(stems)), stems))
    return found


def concept_names(evidence: Evidence, concepts: Collection[int]) -> dict[int, str]:
    """Preferred names. A lexicon's synonyms are loose, so there the documents' own word wins."""
    sample, names = evidence.sample, {at: evidence.concepts.names[at] for at in concepts}
    if not evidence.concepts.lexical or not names:
        return names
    places = np.flatnonzero(np.isin(sample.concept, list(names), kind="table"))
    places = places[np.argsort(sample.concept[places], kind="stable")]
    found, starts = np.unique(sample.concept[places], return_index=True)
    for concept, first in zip(found.tolist(), np.split(places, starts)[1:], strict=True):
        ways = sample.stem[first].astype(np.int64) * 256 + sample.length[first]
        way, _ = commonest(ways)
        written = _written(evidence, first[ways == way], way % 256)
        if not written.casefold().startswith(names[concept].casefold()[:-1]):
            names[concept] = written
    return names


def general_name(evidence: Evidence, cluster: int, concept: int) -> str:
    """The name of an ancestor, or the cluster's own synonym for it: "grain" for "cereal"."""
    labels, usage = evidence.concepts.labels, evidence.usage
    name = concept_names(evidence, [concept])[concept]
    senses = labels.concept[[at for at, text in enumerate(labels.text) if text == name]]
    synonyms = {labels.text[at] for at in np.flatnonzero(np.isin(labels.concept, senses)).tolist()}
    words = (usage.spell(usage.word_for(stem)) for stem in evidence.salient_words[cluster].terms)
    return next((word for word in words if {word, word.removesuffix("s")} & synonyms), name)


def _written(evidence: Evidence, first: Longs, length: int) -> str:
    """The commonest wording of the runs of tokens that start at `first`."""
    sample, words = evidence.sample, []
    for offset in range(length):
        found = sample.word[first + offset]
        word, _ = commonest(found)
        first = first[found == word]
        words.append(evidence.usage.spell(word, sample.flags[first + offset]))
    return " ".join(words)
