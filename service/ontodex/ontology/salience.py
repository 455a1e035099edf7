"""How much a match of each label says about a text's subject, before any text is seen."""

import numpy as np

from ontodex.compute import Doubles, Ints, Longs
from ontodex.ontology.concepts import Concepts
from ontodex.text.english import VAGUE_NOUNS, English
from ontodex.text.tokens import Tokens

_OF_KIND = np.array([1.0, 0.8, 0.4])
_USUAL_LETTERS, _MOST_LETTERS = 8, 24
_EVERYDAY = 5  # uses in tagged text
# Branches of a general lexicon that say when or how much, or are courtesies.
_INCIDENTAL = {
    "time period",
    "time unit",
    "time",
    "definite quantity",
    "indefinite quantity",
    "relative quantity",
    "magnitude relation",
    "appellation",
    "acknowledgment",
}


def label_salience(
    concepts: Concepts, label: Longs, tokens: Tokens, symbol: Ints, english: English | None
) -> Doubles:
    """About 1 for a specific word, and 0 for a verb or whatever else is never a subject.

    Text `i` of `tokens` spells row `label[i]` of the labels. `symbol` is each token's normal form.
    """
    labels, starts, single = concepts.labels, tokens.bounds[:-1], np.diff(tokens.bounds) == 1
    sizes = np.fromiter(map(len, tokens.words), np.int64, len(tokens.words))
    letters = np.minimum(np.add.reduceat(sizes[tokens.word], starts), _MOST_LETTERS)
    # A word that many longer labels build on, such as "products", says little alone.
    compounds = np.bincount(symbol, ~np.repeat(single, np.diff(tokens.bounds)))[symbol[starts]]
    wording = letters / _USUAL_LETTERS
    if concepts.lexical:
        wording = wording**0.25 * np.where(
            single, _novelty(tokens, english)[tokens.word[starts]], 1
        )
    else:
        wording = wording**0.7 * np.where(single, (1 + compounds) ** -0.33, 1)
    wording *= _OF_KIND[labels.kind[label]] * ~labels.is_verb[label]
    return np.asarray(wording * _standing(concepts)[labels.concept[label]])


def link_counts(concepts: Concepts) -> Longs:
    """How many direct links of any kind each concept has, in either direction."""
    links = sum(concepts.relations.values(), concepts.related + concepts.broader)
    return np.asarray(np.diff((links + links.T).tocsr().indptr), np.int64)


def _novelty(tokens: Tokens, english: English | None) -> Doubles:
    """Per word: 1 for a rare one, falling with its use in everyday English."""
    if not english:
        return np.ones(len(tokens.words))
    uses = np.array([english.uses(word) for word in tokens.words])
    return np.asarray((1 + uses / 20) ** -0.5 * ~tokens.are(VAGUE_NOUNS))


def _standing(concepts: Concepts) -> Doubles:
    if not concepts.lexical:
        # A thesaurus is worked out in most detail around the concepts that indexers use.
        return np.asarray((1.0 + link_counts(concepts)) ** 0.15)
    size = len(concepts.iris)
    below = np.bincount(concepts.closure.indices, minlength=size)
    tops = np.array([name in _INCIDENTAL for name in concepts.names], np.float32)
    incidental = tops + concepts.closure @ tops > 0
    # "Year" is never a subject, but "Ramadan" can be.
    everyday = np.bincount(concepts.labels.concept, concepts.labels.count, size) >= _EVERYDAY
    return np.asarray((1 + below / 200) ** -0.5 * np.where(incidental, 0.25 * ~everyday, 1))
