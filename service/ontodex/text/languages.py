"""The languages that text can be in, each with its stemmer and stop words."""

from collections.abc import Container, Iterable, Sequence
from functools import cache
from typing import cast

import numpy as np
import Stemmer
import stopwords

from ontodex.compute import Bools
from ontodex.text.tokens import Tokens, tokenize, without_accents

NAMES = {
    "da": "Danish",
    "de": "German",
    "en": "English",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "it": "Italian",
    "nl": "Dutch",
    "no": "Norwegian",
    "pt": "Portuguese",
    "ru": "Russian",
    "sv": "Swedish",
    "tr": "Turkish",
}
# Accents are often left off in these, above all on capitals. Elsewhere they make other letters.
_OPTIONAL_ACCENTS = {"es", "fr", "it", "pt"}
# Snowball lists these as forms of verbs, but they are far more often nouns.
_NOUNS = frozenset({"avions", "estados", "sentidos"})


def read_words(texts: Sequence[str], language: str, *, spans: bool = False) -> Tokens:
    return tokenize(texts, accents=language != "en", dotless=language == "tr", spans=spans)


def stem(words: list[str], language: str, stemmer: str = "snowball") -> list[str]:
    """Porter's stemmer knows English alone, so other languages always get Snowball's."""
    if stemmer == "porter" and language == "en":
        from nltk.stem.porter import PorterStemmer

        porter = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)
        return [porter.stem(word) if word.isalpha() else word for word in words]
    stems = cast(list[str], Stemmer.Stemmer(NAMES[language].lower(), 0).stemWords(words))
    return list(map(without_accents, stems)) if language in _OPTIONAL_ACCENTS else stems


@cache
def stop_words(language: str) -> frozenset[str]:
    """Function words alone, since a stop word never matches a label.

    bm25s carries Snowball's lists, but none for Finnish. The `stopwords` lists for the other
    languages hold words such as "empleo" and "état", which thesauri use.
    """
    if language in ("en", "fi"):
        return fold_words(tuple(stopwords.get_stopwords(language)), language)
    import bm25s.stopwords

    listed = getattr(bm25s.stopwords, f"STOPWORDS_{NAMES[language].upper()}")
    return fold_words(listed, language) - _NOUNS


def each_in(words: Iterable[str], listed: Container[str]) -> Bools:
    """Per word: whether it is listed."""
    return np.fromiter(map(listed.__contains__, words), np.bool_)


def fold_words(words: Iterable[str], language: str) -> frozenset[str]:
    """`words` as they appear in `Tokens.words`."""
    return frozenset(read_words(list(words), language).words)
