"""English inflection and parts of speech, from WordNet's word list and a few rules.

Stems would join "university" with "universe", so English labels are matched by lemma.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from ontodex.compute import lazy
from ontodex.text.languages import stop_words

# What a word says about the next one.
NO_CUE, BEFORE_NOUN, TO, BEFORE_VERB = range(4)
MODALS = frozenset({"can", "could", "may", "might", "must", "shall", "should", "will", "would"})
# WordNet has no prepositions, so its counts make these look like verbs.
VERB_LOOKALIKES = frozenset({"according", "concerning", "including", "like", "regarding"})
_VAGUE = (
    "bit case example fact hello hi kind lot matter nothing number one part someone something "
    "sort stuff thanks thing time type way yes"
)
VAGUE_NOUNS = frozenset(_VAGUE.split())
_COMPANY_ENDINGS = {"co", "corp", "inc", "ltd", "plc"}
_DETERMINERS = "a an the my your his its our their each every any no some another"
_PREPOSITIONS = "of in on at by for from with into about under over between"
CUES = {
    **dict.fromkeys(_DETERMINERS.split() + _PREPOSITIONS.split(), BEFORE_NOUN),
    "to": TO,
    **dict.fromkeys([*sorted(MODALS), "i", "we", "you", "he", "she", "they", "who"], BEFORE_VERB),
}

_SIBILANT = ("s", "x", "z", "ch", "sh")
_CONSONANT_Y = re.compile(r"[^aeiou]y$")
# For words that the list lacks. None is longer than three letters.
_PLURAL_ENDING = re.compile(
    r"(?:(?<=..)ies|(?<=ss|ch|sh|us|.x)es|(?<=..[^sui])s|(?<=.\d)s|(?<=...a)e)$"
)


class English:
    """Counts are of tagged uses; a word with no entry cannot be that part of speech."""

    def __init__(self, word_list: Mapping[str, Any]) -> None:
        def column(name: str, least: int) -> dict[str, int]:
            pairs = zip(word_list["words"], word_list[name], strict=True)
            return {word: count for word, count in pairs if count >= least}

        self.nouns, self.verbs = column("noun", 0), column("verb", 0)
        self.modifiers = column("other", 0)
        self._stops = stop_words("en")
        self.common = column("common", 1).keys() | self._stops | CUES.keys()
        self.common |= word_list["verb_forms"].keys() | _COMPANY_ENDINGS
        self.proper = set(column("proper", 1))
        self._irregular_nouns: Mapping[str, list[str]] = word_list["noun_forms"]
        self._irregular_verbs: Mapping[str, list[str]] = word_list["verb_forms"]
        self._verb_forms = _by_lemma(word_list["verb_forms"])

    @lazy
    def mostly_verbs(self) -> set[str]:
        return {verb for verb, uses in self.verbs.items() if uses > self.nouns.get(verb, 0)}

    @lazy
    def _listed(self) -> set[str]:
        return self.common.union(self.nouns, self._irregular_nouns)

    @lazy
    def _plurals(self) -> dict[str, list[str]]:
        return _by_lemma(self._irregular_nouns)

    def singular(self, word: str) -> str:
        irregular = word in self._irregular_nouns
        if not (irregular or word.endswith(("s", "men", "ae"))) or word in self._stops:
            return word
        if irregular and word not in self.verbs:
            return max(self._irregular_nouns[word], key=lambda noun: self.nouns.get(noun, -1))
        best, listed = None, word in self.nouns
        for noun in _possible_singulars(word):
            if noun not in self.nouns or word not in _regular_plurals(noun):
                continue
            if listed and (len(noun) <= 2 or noun not in self.common):  # "gas" is not from "Ga"
                continue
            if best is None or self.nouns[noun] > self.nouns[best]:
                best = noun
        if best or listed or word in self.common:
            return best or word
        ending = _PLURAL_ENDING.search(word, len(word) - 3)
        return word[: ending.start()] + "y" * (ending[0] == "ies") if ending else word

    def plurals(self, noun: str) -> list[str]:
        """Those whose `singular` is another noun are included: "bases" for "base"."""
        guesses = [*_regular_plurals(noun), *self._plurals.get(noun, ())]
        if noun.endswith("a"):
            guesses.append(noun + "e")
        return list(filter(self._is_plural, guesses))

    def conjugations(self, verb: str) -> dict[str, float]:
        """Each form of `verb`, with a rough share of its uses."""
        irregular = self._verb_forms.get(verb, [])
        stem = verb[:-1] if verb.endswith("e") else verb
        regular = dict.fromkeys(_regular_plurals(verb), 0.1)
        if not any(form.endswith("ing") for form in irregular) and len(verb) > 2:
            regular[(verb if verb.endswith(("ee", "ye", "oe")) else stem) + "ing"] = 0.15
        if all(form.endswith(("ing", "n")) for form in irregular):  # "see" has no past "seed"
            regular[verb[:-1] + "ied" if _CONSONANT_Y.search(verb) else stem + "ed"] = 0.4
        forms = {form: share for form, share in regular.items() if form not in self.verbs}
        forms |= {form: 0.15 if form.endswith("ing") else 0.4 for form in irregular}
        return forms | {verb: 0.35}

    def noun_uses(self, word: str) -> float:
        """How often `word`, singular or plural, is a noun. A word that is not listed is one."""
        lemma = self.singular(word)
        if word not in self.nouns and lemma not in self.nouns:
            return 0.0 if word in self.common else 0.01
        as_plural = 0.25 * self.nouns.get(lemma, 0) if lemma != word else 0
        return 0.75 * self.nouns.get(word, 0) + as_plural + 0.5

    def verb_uses(self, word: str) -> float | None:
        """How often `word` is a form of a verb, or None if it is the form of none."""
        guesses = {word}
        if word.endswith(("s", "ed", "ing", "men")):
            guesses.update(
                (word[:-1], word[:-2]), (word[:-3] + end for end in ("", "e", "y", "man"))
            )
        verbs = sorted(guesses.union(self._irregular_verbs.get(word, ())) & self.verbs.keys())
        shares = [(self.conjugations(verb).get(word), self.verbs[verb]) for verb in verbs]
        uses = [share * count for share, count in shares if share]
        return sum(uses) if uses else None

    def uses(self, word: str) -> int:
        """How often `word` or its singular was tagged, as any part of speech."""
        lemma = self.singular(word)
        return sum(counts.get(lemma, 0) for counts in (self.nouns, self.verbs, self.modifiers))

    def is_ordinary(self, word: str) -> bool:
        return word in self.common or self.singular(word) in self.common

    def is_mostly_modifier(self, word: str) -> bool:
        return self.modifiers.get(word, 0) > 4 * (self.nouns.get(word, 0) + 1)

    def _is_plural(self, word: str) -> bool:
        """Most words of a large thesaurus are not listed, and their ending alone can settle it."""
        if word not in self._listed and _PLURAL_ENDING.search(word, len(word) - 3):
            return True
        return self.singular(word) != word


def _regular_plurals(word: str) -> list[str]:
    if word.endswith(_SIBILANT):
        return [word + "es", word + "s"] if word.endswith("ch") else [word + "es"]
    if _CONSONANT_Y.match(word, len(word) - 2):
        return [word[:-1] + "ies"]
    if word.endswith("man"):
        return [word[:-3] + "men", word + "s"]
    return [word + "s", word + "es"] if word.endswith("o") else [word + "s"]


def _possible_singulars(word: str) -> tuple[str, ...]:
    """The words that could have `word` among their regular plurals."""
    if word.endswith("es"):
        return word[:-1], word[:-2], word[:-3] + "y"
    if word.endswith("s"):
        return (word[:-1],)
    return (word[:-3] + "man",) if word.endswith("men") else ()


def _by_lemma(lemmas_of: Mapping[str, list[str]]) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for form, lemmas in lemmas_of.items():
        for lemma in lemmas:
            forms[lemma].append(form)
    return dict(forms)
