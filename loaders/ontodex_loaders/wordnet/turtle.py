"""WordNet's nouns and verbs as SKOS concepts and OntoLex entries, in Turtle."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from pyoxigraph import Literal

from ontodex_loaders.wordnet.database import Database, Entry, Synset

_PREFIXES = {
    "wn": "urn:ontodex:wordnet:",
    "odx": "urn:ontodex:",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "lexinfo": "http://www.lexinfo.net/ontology/3.0/lexinfo#",
}
_PROPERTIES = {
    "skos:broader": ("hypernyms", "instance_hypernyms"),
    "odx:instanceOf": ("instance_hypernyms",),
    "odx:partOf": ("part_holonyms",),
    "odx:memberOf": ("member_holonyms",),
    "odx:substanceOf": ("substance_holonyms",),
}
_TOTALS = {"adj": "odx:adjectiveCount", "adv": "odx:adverbCount"}
_LOCAL_NAME = re.compile(r"\w[\w.-]*", re.ASCII)
_UNSAFE_IN_IRI = re.compile(r"[^\w.~!$&'()*+,;=:@/-]")


def turtle_lines(database: Database, *, glosses: bool) -> Iterator[str]:
    """The licence, then a line per synset and a line per entry, in a fixed order."""
    yield from (f"# {line}".rstrip() for line in database.notice)
    yield from (f"@prefix {prefix}: <{iri}> ." for prefix, iri in _PREFIXES.items())
    for synsets in database.synsets.values():
        for synset in sorted(synsets, key=lambda synset: synset.name):
            yield _statement(_iri(synset.name), _concept(synset, glosses))
    for part in database.synsets:
        forms = defaultdict(list)
        for form, lemmas in database.irregular[part].items():
            for lemma in set(lemmas) - {form}:
                forms[lemma].append(form)
        for word, entry in database.entries[part].items():
            properties = _entry(word, part, entry, forms[word]) | _totals(database, word, part)
            yield _statement("[]", properties)


def _concept(synset: Synset, glosses: bool) -> dict[str, list[str]]:
    preferred, *others = map(_text, synset.labels)
    return {
        "a": ["skos:Concept"],
        "skos:prefLabel": [preferred],
        "skos:altLabel": others,
        **{
            name: [_iri(target) for link in links for target in synset.links[link]]
            for name, links in _PROPERTIES.items()
        },
        "skos:definition": [_text(synset.gloss)] if glosses and synset.gloss else [],
    }


def _entry(word: str, part: str, entry: Entry, forms: list[str]) -> dict[str, list[str]]:
    return {
        "lexinfo:partOfSpeech": [f"lexinfo:{part}"],
        "ontolex:canonicalForm": [_form(word)],
        "ontolex:otherForm": [_form(form) for form in forms],
        "ontolex:sense": [
            _sense(number, synset, count)
            for number, (synset, count) in enumerate(entry.senses.items(), 1)
        ],
    }


def _totals(database: Database, word: str, part: str) -> dict[str, list[str]]:
    """A word's counts as adjective and adverb, stated once: on its noun entry if it has one."""
    if part == "verb" and word in database.entries["noun"]:
        return {}
    return {
        name: [str(database.entries[other][word].count)]
        for other, name in _TOTALS.items()
        if word in database.entries[other]
    }


def _form(word: str) -> str:
    return f"[ontolex:writtenRep {_text(word)}]"


def _sense(number: int, synset: str, count: int) -> str:
    tagged = f"; odx:taggedCount {count}" if count else ""
    return f"[ontolex:isLexicalizedSenseOf {_iri(synset)}; odx:senseNumber {number}{tagged}]"


def _statement(subject: str, properties: dict[str, list[str]]) -> str:
    pairs = (f"{name} {', '.join(values)}" for name, values in properties.items() if values)
    return f"{subject} {'; '.join(pairs)} ."


def _text(text: str) -> str:
    return str(Literal(text, language="en"))


def _iri(name: str) -> str:
    if _LOCAL_NAME.fullmatch(name):
        return f"wn:{name}"
    return f"<{_PREFIXES['wn']}{_UNSAFE_IN_IRI.sub(lambda match: quote(match[0]), name)}>"
