"""Puts stems and concepts into the words that the documents use."""

from collections import Counter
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
# Texts spell out "natural gas" once and then say "gas", so a label needs only this share of them.
_TEXT_SHARE = 0.4


class Phrase(NamedTuple):
    text: str
    stems: list[int]


def phrases_around(
    evidence: Evidence, cluster: int, stem: int, beside: Collection[int]
) -> list[Phrase]:
    """The cluster's word for `stem`, then ever longer phrases in which it commonly stands."""
    sample, usage = evidence.sample, evidence.usage
    first = evidence.places(cluster, stem)
    uses, stems, known = len(first), [stem], _known_phrase(evidence, first)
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
    return [*found, known] if known and len(found) == 1 else found


def _known_phrase(evidence: Evidence, places: Longs) -> Phrase | None:
    """The ontology's label of several words that the word at `places` is short for."""
    sample, back = evidence.sample, np.arange(_LONGEST_PHRASE)[:, None]
    starts = np.maximum(places - back, 0)
    lengths = sample.length[starts]
    is_phrase = (lengths > 1) & (lengths <= _LONGEST_PHRASE) & (sample.concept[starts] >= 0)
    starts = starts[is_phrase & (lengths > back)]
    if not len(starts):
        return None
    starts = np.unique(starts)
    ways = sample.concept[starts].astype(np.int64) * 256 + sample.length[starts]
    texts = {way: sample.count_texts(starts[ways == way]) for way in np.unique(ways).tolist()}
    way = max(texts, key=texts.__getitem__)
    if texts[way] < max(3, _TEXT_SHARE * sample.count_texts(places)):
        return None
    first, length = starts[ways == way], way % 256
    stems = sample.stem[first[0] : first[0] + length]
    return Phrase(_written(evidence, first, length), stems[stems >= 0].tolist())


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
    senses = labels.senses(name)
    shared = np.flatnonzero(np.isin(labels.concept, senses)).tolist()
    # Words that share one other sense, as "seed" and "source" do, are no synonyms in this one.
    counts = Counter(labels.text[at] for at in shared)
    synonyms = {labels.text[at] for at in shared if labels.concept[at] == concept}
    synonyms.update(text for text, count in counts.items() if count > 1)
    used, uses = np.unique(
        evidence.sample.word[evidence.sample.tokens(cluster)], return_counts=True
    )
    common = used[np.argsort(-uses, kind="stable")[: np.count_nonzero(uses > 2)]].tolist()
    own = (at for at in common if {usage.words[at], usage.words[at].removesuffix("s")} & synonyms)
    return next(map(usage.spell, own), name)


def _written(evidence: Evidence, first: Longs, length: int) -> str:
    """The commonest wording of the runs of tokens that start at `first`."""
    sample, words = evidence.sample, []
    for offset in range(length):
        found = sample.word[first + offset]
        word, _ = commonest(found)
        first = first[found == word]
        words.append(evidence.usage.spell(word, sample.flags[first + offset]))
    return " ".join(words)
