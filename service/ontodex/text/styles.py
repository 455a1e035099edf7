"""Which cases of a text each label accepts: "AIDS" is not "aids", but "Wheat" is "wheat"."""

from typing import NamedTuple

import numpy as np

from ontodex.compute import Bools, Bytes, Ints, Longs
from ontodex.text.english import English
from ontodex.text.languages import each_in, stop_words
from ontodex.text.scanning import CASE, OPENING, SHOUTED
from ontodex.text.tokens import Tokens

NEVER, ANY, COMMON, NAME, PROPER, STOP_NAME = range(6)
WITH_ACRONYM, ACRONYM, SHORT_ACRONYM, ACRONYM_WORD = range(6, 10)

# Columns follow the cases in `scanning`: lower, caseless, opening, capitalised, shouted, capitals.
FIT = np.array(
    [
        [0.0, 0.0, 0.0, 0.0, 0.0, 0.0],  # NEVER: "the", "7"
        [1.0, 1.0, 1.0, 1.0, 1.0, 1.0],  # ANY: "Wheat", where every label has a capital
        [1.0, 1.0, 1.0, 0.1, 1.0, 0.1],  # COMMON: "turkey"
        [0.3, 1.0, 1.0, 1.0, 1.0, 0.5],  # NAME: "Kenya"
        [0.0, 0.8, 0.8, 1.0, 0.8, 0.3],  # PROPER: "Turkey"
        [0.0, 0.0, 0.0, 1.0, 0.0, 0.0],  # STOP_NAME: "The Who"
        [0.0, 1.0, 0.0, 0.0, 1.0, 1.0],  # WITH_ACRONYM: "vitamin A"
        [0.2, 1.0, 0.3, 0.3, 1.0, 3.0],  # ACRONYM: "DNA"
        [0.0, 0.0, 0.0, 0.0, 1.0, 3.0],  # SHORT_ACRONYM: "UK"
        [0.0, 0.0, 0.0, 0.0, 0.0, 3.0],  # ACRONYM_WORD: "AIDS"
    ],
    np.float32,
)
_LONGEST_ACRONYM = 6


class _Words(NamedTuple):
    size: Longs
    stop: Bools
    number: Bools
    ordinary: Bools  # written in lower case in running text; known only where it may be a name
    proper: Bools  # also known as a name
    verbal: Bools  # a participle or a negated verb


def label_styles(
    labels: Tokens, english: English | None, *, language: str, lexical: bool, qualified: Bools
) -> Bytes:
    """The row of `FIT` for each label. `labels` has one text per label, and none is empty."""
    starts, single = labels.bounds[:-1], np.diff(labels.bounds) == 1
    case = labels.flags & CASE
    capitalised = case[starts] >= OPENING
    named = labels.word[np.repeat(capitalised & (single | lexical), np.diff(labels.bounds))]
    words = _describe(labels, np.unique(named), english, language)

    def every(of_token: Bools) -> Bools:
        return np.logical_and.reduceat(of_token, starts)

    first = _Words._make(column[labels.word[starts]] for column in words)
    stop = words.stop[labels.word]
    capitals = every(case >= SHOUTED) | (single & capitalised & (first.size == 1))
    long = ~single | (first.size > _LONGEST_ACRONYM)
    # Some thesauri print every label in capitals, and many start every label with one.
    all_shouted = not lexical and (capitals & long).sum() > max(2, 0.5 * long.sum())
    mere_words = single & capitalised & ~capitals & first.ordinary & ~first.proper
    lower_case = single & ~capitalised
    names_stand_out = lexical or (
        english is not None
        and (single.sum() >= 20 or lower_case.any())
        and mere_words.sum() <= 0.02 * single.sum() + 0.1 * lower_case.sum()
    )

    acronym = capitals & ~long & (first.stop | (not all_shouted))
    # A general lexicon has symbols such as "Co" and "AFP", which would mostly match in error.
    short = first.size <= (3 if lexical else 2)
    short_name = single & capitalised & ~capitals & (first.size <= 2) & lexical
    ordinary = every(words.ordinary[labels.word]) if lexical else single & first.proper
    # It also has nouns such as "looking for" and "don't-know", which text uses as verbs.
    phrasal = first.verbal & ~single & (first.stop | stop[labels.bounds[1:] - 1]) & lexical
    rules = [
        (phrasal, NEVER),
        (every(words.number[labels.word]) & (lexical | (single & (first.size < 3))), NEVER),
        (single & (first.size == 1) & (lexical | first.stop), NEVER),
        (short_name, NEVER),
        (acronym & (first.ordinary | (first.size == 1)), ACRONYM_WORD),
        (acronym & (short | (english is None)), SHORT_ACRONYM),
        (acronym, ACRONYM),
        (every(stop) & capitalised, STOP_NAME),
        (every(stop), NEVER),
        (~every(~stop | (case < SHOUTED)) & ~capitals, WITH_ACRONYM),
        (qualified | (not names_stand_out), ANY),
        (capitalised & ordinary & first.ordinary, PROPER),
        (capitalised, NAME),
    ]
    styles = np.select([rule for rule, _ in rules], [style for _, style in rules], COMMON)
    return styles.astype(np.uint8)


def _describe(labels: Tokens, named: Ints, english: English | None, language: str) -> _Words:
    stops = stop_words(language) - {"d", "m"}  # listed as ends of contractions, but "vitamin D"
    words, stop = labels.words, labels.are(stops)
    ordinary = stop.copy()
    if english:
        ordinary[named] = [english.is_ordinary(words[at]) for at in named.tolist()]
    verbs = english.verbs if english else {}
    return _Words(
        verbal=np.array([w.endswith(("ing", "n't")) and w not in verbs for w in words], np.bool_),
        size=np.fromiter(map(len, words), np.int64),
        stop=stop,
        number=np.array([not (w.isalpha() or any(map(str.isalpha, w))) for w in words], np.bool_),
        ordinary=ordinary,
        proper=each_in(words, english.proper) if english else stop,
    )
