"""Lists every spelling of the words that labels use, so that matching needs one look-up a word."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ontodex.compute import Bools
from ontodex.text.english import CUES, MODALS, VERB_LOOKALIKES, English
from ontodex.text.languages import stem, stop_words
from ontodex.text.matcher import Spellings


class SpellingTable(NamedTuple):
    rows: dict[str, int]
    stem_rows: dict[str, int]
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
    word is "plainly" a verb, as in "will lead"; or "not" at all.
    """
    stops = stop_words(language)
    listed = list(dict.fromkeys([*words, *sorted(stops), *(CUES if english else ())]))
    if stemmer or not english:
        stems = stem(listed, language, stemmer or "snowball")
        # The mark keeps a stop word from passing for a label that has the same stem.
        normal = {w: f"={w}" if w in stops else s for w, s in zip(listed, stems, strict=True)}
    else:
        normal = {word: english.singular(word) for word in listed}
        for lemma in list(dict.fromkeys(normal.values())):
            for form in (lemma, *english.plurals(lemma)):
                normal.setdefault(form, lemma)
    symbol = {form: at for at, form in enumerate(dict.fromkeys(normal.values()))}
    infinitives = {verb: len(symbol) + at for at, verb in enumerate(sorted(set(verbs)))}
    conjugated = _conjugate(infinitives, english, stops)

    spelt = list(dict.fromkeys([*normal, *conjugated]))
    stem_rows = {form: len(spelt) + 1 + at for form, at in symbol.items()} if stemmer else {}
    size = 1 + len(spelt) + len(stem_rows)
    table = Spellings(
        np.array(
            [-1, *(symbol.get(normal.get(w, "="), -1) for w in spelt), *range(len(stem_rows))]
        ),
        np.full(size, -1, np.int32),
        np.zeros((size, 3), np.float32),
        np.zeros(size, np.uint8),
    )
    table = table._replace(noun=table.noun.astype(np.int32))
    table.odds[:, 0] = 1
    rows = {word: at + 1 for at, word in enumerate(spelt)}
    for form, (verb, uses) in conjugated.items():
        table.verb[rows[form]], table.odds[rows[form], 1] = verb, uses
    if english and grammar != "not":
        _weigh_parts_of_speech(table, rows, english, fully=grammar == "fully")
    inflected = np.zeros(size, np.bool_)
    if not stemmer:
        inflected[1 : len(normal) + 1] = [word != lemma for word, lemma in normal.items()]
    return SpellingTable(
        rows, stem_rows, table, infinitives, len(symbol) + len(infinitives), inflected
    )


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
        table.odds[at, 1] = [0.1 * english.is_mostly_verb(word) for word in rows]
    for word, cue in CUES.items():
        table.cue[rows[word]] = cue
    for modal in MODALS:  # a noun only after a determiner, or with a capital
        table.odds[rows[modal]] = 1, 20, 0
