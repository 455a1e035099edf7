"""How a collection uses each word: whether it can name a topic, and how it is written."""

import re

import numpy as np

from ontodex.clustering.centroids import indicator
from ontodex.compute import Bools, Bytes, Doubles, Ints, lazy, tally
from ontodex.lattice.sample import Sample
from ontodex.text.english import English
from ontodex.text.scanning import BREAK, CAPITALISED, CAPITALS, CASE, CASELESS, LOWER, OPENING
from ontodex.text.tokens import Tokens

# How fit a kind of word is to name a topic. A plain noun has 1.
NOUN = 0.45  # the least that counts as one
MODIFIER = 0.3
_NAME = 0.7
_UNLISTED = 0.7
_ABBREVIATION = 0.15
_FILLER = 0.03

_NO_VOWEL = re.compile(r"[b-df-hj-np-tv-xz]+y?")
# Closed classes of English that stop-word lists lack: dates, numbers, pronouns and courtesies.
_CLOSED = """
jan january feb february march apr april may jun june jul july aug august sep sept september oct
october nov november dec december monday tuesday wednesday thursday friday saturday sunday today
yesterday one two three four five six seven eight nine ten hundred thousand million billion anyone
anybody anything someone somebody something everyone everybody everything noone nobody nothing
thanks please hello
"""


class Usage:
    """Words are indices into `tokens.words`. `english` is None for other languages."""

    def __init__(
        self, sample: Sample, tokens: Tokens, language: str, english: English | None
    ) -> None:
        self.words, self._language, self._english = tokens.words, language, english
        size, word, stems = len(tokens.words), sample.word[:-1], sample.stems
        keys = word * np.int32(CASE + 1) + (sample.flags[:-1] & CASE)
        self.cases = tally(keys, np.zeros(size * (CASE + 1), np.int64)).reshape(size, CASE + 1)
        self.uses = tally(word, np.zeros(size, np.int64))

        terms = np.flatnonzero(stems.of_word >= 0)
        terms = terms[np.lexsort((-self.uses[terms], stems.of_word[terms]))]
        self._commonest = terms[np.diff(stems.of_word[terms], prepend=-1) > 0]

        others = np.flatnonzero((stems.of_word < 0) & (self.uses > 0)).tolist()
        is_number = np.zeros(size, np.bool_)
        is_number[others] = [tokens.words[at][-1].isdigit() for at in others]
        numbers = np.flatnonzero(is_number.take(word))
        self._after_number = self._share(word[numbers[sample.flags[numbers + 1] & BREAK == 0] + 1])
        capitals = np.flatnonzero(sample.flags[:-1] & CASE == CAPITALISED)
        self._after_name = self._share(word[capitals[sample.flags[capitals + 1] & BREAK == 0] + 1])
        self._before_number = self._share(word[numbers[sample.flags[numbers] & BREAK == 0] - 1])

        self._tokens = tokens
        self._forms = indicator(tokens.form_word, size)
        self._fitness = dict[int, float]()

    @lazy
    def is_filler(self) -> Bools:
        """Per word: it is of a closed class, or mostly follows a number, as a unit does."""
        filler = self._after_number > 0.5
        return filler | self._tokens.are(_CLOSED.split()) if self._english else filler

    @lazy
    def is_name(self) -> Bools:
        """Per word: it mostly has a capital where an ordinary word would not."""
        return 2 * self.cases[:, CAPITALISED] > 3 * self.cases[:, LOWER]

    def word_for(self, stem: int) -> int:
        return int(self._commonest[stem])

    def fitness(self, stem: int) -> float:
        """From 1 for a noun, down to near 0 for verbs, units, dates and abbreviations."""
        if stem not in self._fitness:
            self._fitness[stem] = self._judge(self.word_for(stem))
        return self._fitness[stem]

    def spell(self, word: int, flags: Bytes | None = None) -> str:
        """The word as it is written outside headlines: everywhere, or where it has `flags`."""
        cases, text = self.cases[word].tolist(), self.words[word]
        here = np.bincount(flags & CASE, minlength=CASE).tolist() if flags is not None else cases
        cases = here if here[LOWER] + here[CAPITALISED] + here[CAPITALS] else cases
        own = self._forms.indices[self._forms.indptr[word] : self._forms.indptr[word + 1]].tolist()
        forms: list[tuple[int, str]] = sorted(
            (-self._tokens.form_count[at], self._tokens.forms.word(at)) for at in own
        )
        lower, marked = cases[LOWER] + cases[CASELESS], cases[CAPITALISED] + cases[CAPITALS]
        if lower and 1.5 * lower >= marked:
            return next((form for _, form in forms if form[0].islower()), forms[0][1])
        english = self._english
        if not marked and english and english.is_ordinary(text) and text not in english.proper:
            return forms[0][1].lower()
        capitals = cases[CAPITALS] > cases[CAPITALISED] + cases[OPENING]
        written = (form for _, form in forms)
        return max(written, key=lambda form: (not form.islower(), form.isupper() == capitals))

    def _share(self, words: Ints) -> Doubles:
        # One sighting beside a number proves little.
        return np.bincount(words, minlength=len(self.uses)) / (self.uses + 1)

    def _judge(self, word: int) -> float:
        text, cases, english = self.words[word], self.cases[word].tolist(), self._english
        if self.is_filler[word] or text[0].isdigit() or "'" in text:
            return _FILLER
        lower = cases[LOWER] + cases[CASELESS]
        if cases[CAPITALS] > lower + cases[CAPITALISED]:
            return _NAME
        named = cases[CAPITALISED] > lower
        verb = english.verb_uses(text) if english else None
        listed = verb is not None or bool(english and english.is_ordinary(text))
        if self._before_number[word] > 0.6 and not listed:
            return _FILLER
        if self._is_abbreviation(word, named, listed):
            return _ABBREVIATION
        if english is None:
            # German nouns have capitals.
            return 1.0 if named or self._language != "de" else MODIFIER
        if not listed:
            return _NAME if named else _UNLISTED
        fitness = _noun_fitness(english, text, verb or 0.0)
        return max(_NAME, 0.8 * fitness) if named and text not in english.modifiers else fitness

    def _is_abbreviation(self, word: int, named: bool, listed: bool) -> bool:
        text, english = self.words[word], self._english
        if _NO_VOWEL.fullmatch(text) and not (listed and text.endswith("y")):
            return True
        if english is None or len(text) > 4 or english.nouns.get(english.singular(text)):
            return False
        if named and self._after_name[word] > 0.5:  # "Corp", which ends a name
            return True
        return not listed and (len(text) < 4 or (not named and text in self._openings))

    @lazy
    def _openings(self) -> set[str]:
        """How longer words of the collection start, as "dividend" does with "divi"."""
        frequent = (self.words[at] for at in np.flatnonzero(self.uses > 4).tolist())
        return {word[:4] for word in frequent if len(word) > 6}


def _noun_fitness(english: English, text: str, verb: float) -> float:
    lemma = english.singular(text)
    noun = english.noun_uses(text) if text in english.nouns or lemma in english.nouns else 0.0
    modifier = english.modifiers.get(text, -0.5) + 0.5
    if text.endswith("ly") and not noun:
        return _FILLER
    total = noun + verb + modifier + 1e-9
    # Collections use as nouns many words that general English has mostly as verbs.
    fitness = max(min(1.0, 2 * noun / total), MODIFIER * modifier / total, _FILLER)
    # The commonest words of the language, such as "way" and "new", say little.
    return fitness / (1 + (max(english.nouns.get(lemma, 0), verb, modifier) / 250) ** 2)
