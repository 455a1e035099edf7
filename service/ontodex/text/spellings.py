"""Lists every spelling of the words that labels use, so that matching needs one look-up a word."""

from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np

from ontodex.compute import Bools
from ontodex.text.english import CUES, MODALS, VERB_LOOKALIKES, English
from ontodex.text.inflection import inflections
from ontodex.text.languages import each_in, stem, stop_words
from ontodex.text.lexicon import Spellings

_Forms = dict[str, str]


class SpellingTable(NamedTuple):
    rows: dict[str, int]
    stem_rows: dict[str, int]
    namesakes: dict[str, list[str]]
    spellings: Spellings
    verbs: dict[str, int]  # each infinitive's symbol
    symbols: int
    inflected: Bools  # per row


def list_spellings(
    words: list[str],
    verbs: Iterable[str],
    *,
    language: str,
    stemmer: str | None,
    english: English | None,
    grammar: str,
) -> SpellingTable:
    """`words[i]` gets row `i + 1`. Words are reduced by `stemmer`, or else to English lemmas.

    `grammar` says how far part of speech is weighed: "fully", for a general lexicon; only where a
    word is "plainly" a verb, as in "will lead"; "not" at all; or not at all because the labels are
    "actions", which then match in every tense.
    """
    stops = stop_words(language)
    listed = list(dict.fromkeys([*words, *sorted(stops), *(CUES if english else ())]))
    if stemmer or not english:
        normal, stems = _by_stem(listed, language, stemmer or "snowball")
    else:
        normal, stems = _by_lemma(listed, english, actions=grammar == "actions"), {}
    symbol = dict(zip(dict.fromkeys(normal.values()), count()))
    infinitives = {verb: len(symbol) + at for at, verb in enumerate(sorted(set(verbs)))}
    conjugated = _conjugate(infinitives, english, stops)

    spelt = [*normal, *(form for form in conjugated if form not in normal)]
    stem_rows = {stem: len(spelt) + 1 + symbol[form] for stem, form in stems.items()}
    nouns = [-1, *map(symbol.__getitem__, normal.values()), *[-1] * (len(spelt) - len(normal))]
    nouns += range(len(symbol) if stems else 0)
    size = len(nouns)
    table = Spellings(
        np.array(nouns, np.int32),
        np.full(size, -1, np.int32),
        np.zeros((size, 3), np.float32),
        np.zeros(size, np.uint8),
    )
    table.odds[:, 0] = 1
    rows = dict(zip(spelt, count(1)))
    for form, (verb, uses) in conjugated.items():
        table.verb[rows[form]], table.odds[rows[form], 1] = verb, uses
    if english and grammar in ("fully", "plainly"):
        _weigh_parts_of_speech(table, rows, english, fully=grammar == "fully")
    inflected = np.zeros(size, np.bool_)
    if not stemmer:
        inflected[1 : len(normal) + 1] = [word != lemma for word, lemma in normal.items()]
    namesakes = _namesakes(words, language, stemmer) if stemmer else {}
    return SpellingTable(
        rows, stem_rows, namesakes, table, infinitives, len(symbol) + len(infinitives), inflected
    )


def _namesakes(words: list[str], language: str, stemmer: str) -> dict[str, list[str]]:
    """The words of labels that share a stem, as "libro" and "libra" do, by that stem."""
    groups: dict[str, list[str]] = {}
    own = sorted(set(words) - stop_words(language))
    for word, root in zip(own, stem(own, language, stemmer), strict=True):
        groups.setdefault(root, []).append(word)
    return {root: group for root, group in groups.items() if len(group) > 1}


def _by_stem(words: list[str], language: str, stemmer: str) -> tuple[_Forms, _Forms]:
    """The normal form of each word, and of each stem that a text's word might have."""
    stops = stop_words(language)
    stems = dict(zip(words, stem(words, language, stemmer), strict=True))
    # The mark keeps a stop word from passing for a label that has the same stem.
    normal = {word: f"={word}" if word in stops else stems[word] for word in words}
    inflected: _Forms = {}
    for word in sorted(normal.keys() - stops, key=lambda word: (len(word), word)):
        for form in (f for f in inflections(word, language) if f not in stops):
            inflected.setdefault(form, normal[word])
            if form in normal:
                normal[form] = normal[word]
    of_stem = dict(zip(stem(list(inflected), language, stemmer), inflected.values(), strict=True))
    of_stem |= {stems[word]: normal[word] for word in words if word not in stops}
    kept = set(normal.values())
    return normal, {key: form for key, form in of_stem.items() if form in kept}


def _by_lemma(words: list[str], english: English, *, actions: bool) -> _Forms:
    normal = {word: english.singular(word) for word in words}
    lemmas = list(dict.fromkeys(normal.values()))
    for lemma in lemmas:
        normal.setdefault(lemma, lemma)
        for form in english.plurals(lemma):
            # "Bases" goes to "base" only where no label has "basis".
            if form not in normal or english.singular(form) == lemma:
                normal[form] = lemma
        for form in english.conjugations(lemma) if actions and lemma in english.verbs else ():
            normal.setdefault(form, lemma)
    return normal


def _conjugate(
    infinitives: dict[str, int], english: English | None, stops: frozenset[str]
) -> dict[str, tuple[int, float]]:
    """Each verb form's symbol and uses. A form of two verbs, like "found", takes the likelier."""
    forms: dict[str, tuple[int, float]] = {}
    never = stops | MODALS | VERB_LOOKALIKES
    for verb, symbol in infinitives.items():
        uses = english.verbs.get(verb, 0) + 1 if english else 1
        for form, share in (english.conjugations(verb) if english else {verb: 1.0}).items():
            if form not in never and share * uses > forms.get(form, (0, 0))[1]:
                forms[form] = symbol, share * uses
    return forms


def _weigh_parts_of_speech(
    table: Spellings, rows: dict[str, int], english: English, *, fully: bool
) -> None:
    at = slice(1, len(rows) + 1)
    if fully:
        table.odds[at, 0] = [english.noun_uses(word) for word in rows]
        table.odds[at, 2] = [max(0, english.modifiers.get(word, -1) + 0.4) for word in rows]
    else:
        table.odds[at, 1] = 0.1 * each_in(rows, english.mostly_verbs)
    for word, cue in CUES.items():
        table.cue[rows[word]] = cue
    for modal in MODALS:  # a noun only after a determiner, or with a capital
        table.odds[rows[modal]] = 1, 20, 0
