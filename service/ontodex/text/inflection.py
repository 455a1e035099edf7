"""Regular forms of nouns that Snowball's stemmers do not join with the dictionary form.

They stem "arkeologia" and "arkeologian", or "año" and "años", differently.
"""

import re

_FINNISH_CASES = "n t ssa ssä sta stä lla llä lta ltä lle ksi"

# Per language: the end of a word, what replaces it, and the endings that can follow.
_RULES = {
    language: [(re.compile(end), stem, endings.split()) for end, stem, endings in rules]
    for language, rules in {
        "de": [(r"(?<=[^aeiou])$", "", "s"), (r"(?<=..e)$", "", "n")],
        "es": [(r"(?<=..[aeo])$", "", "s"), (r"(?<=..)z$", "c", "es")],
        "fr": [(r"(?<=..[^su])$", "", "s"), (r"(?<=.[ae]u)$", "", "x")],
        "it": [(r"(?<=...)[eo]$", "", "i"), (r"(?<=...)a$", "", "e")],
        "pt": [(r"(?<=..[aeo])$", "", "s")],
        "sv": [(r"(?<=...[ie])$", "", "n t"), (r"(?<=...[^aeiou])$", "", "et")],
        "fi": [
            (r"(?<=...[aeiouyäö])$", "", _FINNISH_CASES + " a ä"),
            (r"(?<=..)nen$", "se", _FINNISH_CASES),
            (r"(?<=.[uy])si$", "de", _FINNISH_CASES),
            (r"(?<=..[^uy][uy])s$", "kse", _FINNISH_CASES),
            (r"(?<=uu|yy)s$", "de", _FINNISH_CASES),
            # Consonant gradation: "kirkko", "kirkon"; "hauta", "haudan".
            (r"([kpt])\1([aiouyäö])$", r"\1\2", _FINNISH_CASES),
            (r"(?<=.[aeiouyäöh])t([aouyäö])$", r"d\1", _FINNISH_CASES),
            (r"(?<=.)([lnr])t([aouyäö])$", r"\1\1\2", _FINNISH_CASES),
        ],
    }.items()
}


def inflections(word: str, language: str) -> list[str]:
    """Some are not words of the language, which does no harm."""
    forms = []
    for end, replacement, endings in _RULES.get(language, ()):
        stem, changed = end.subn(replacement, word, count=1)
        if changed:
            forms += [stem + ending for ending in endings]
    return forms


def likeliest_base(form: str, words: list[str], language: str) -> str:
    """Which of `words`, all with its stem, `form` is an inflection of."""

    def fit(word: str) -> tuple[bool, int, int]:
        shared = sum(form.startswith(word[:end]) for end in range(1, len(word) + 1))
        return form in inflections(word, language), shared, -len(word)

    return max(words, key=fit)
