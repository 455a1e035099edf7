"""What a graph calls its nodes: stated labels by language, or else the words of an identifier."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import repeat
from string import digits

from ontodex.compute import Bools
from ontodex.ontology.identifiers import is_camel_case, is_opaque, local_name, namespace, words
from ontodex.ontology.links import Pairs, chained, joined
from ontodex.ontology.namespaces import FOAF, OBO, OBOINOWL, RDFS, SKOS, SKOSXL
from ontodex.ontology.triples import Triples

# Fewer CamelCase labels than this are more likely brand names than a habit of the publisher.
_HABIT = 5
# "B52" may be a name. With this many IRIs that differ only in their number, it is a serial number.
_SERIES = 20
# Norwegian's two written forms, and the three-letter codes that library catalogues use.
_CODES = (
    "da dan,de deu ger,en eng,es spa,fi fin,fr fra fre,it ita,nl nld dut,no nb nn nor nob nno,"
    "pt por,ru rus,sv swe,tr tur"
)
_SAME_LANGUAGE = {code: row[:2] for row in _CODES.split(",") for code in row.split()}
_SCHEMA = ("http://schema.org/", "https://schema.org/")


class Role(IntEnum):
    """How a text names a node, the fittest to show first."""

    PREFERRED = 0
    LABEL = 1
    NAME = 2
    IDENTIFIER = 3
    SYNONYM = 4
    HIDDEN = 5
    LOOSE = 6


# The role, how far the language tag is from the one asked for, and the text. The best sorts first.
Name = tuple[Role, int, str]
Stated = dict[int, list[tuple[Role, str, str]]]  # each node's labels: role, language tag, text


def stated_labels(graph: Triples, nodes: Bools) -> Stated:
    labels: Stated = defaultdict(list)
    for role, pairs in _sources(graph):
        for node, literal in zip(*pairs[nodes[pairs[:, 0]]].T.tolist(), strict=True):
            text, tag = graph.text(literal)
            if text:
                labels[node].append((role, tag, text))
    return dict(labels)


@cache
def language_distance(tag: str, language: str) -> int | None:
    """0 for the same tag, 1 for another of that language, 2 for no tag, and None for the rest."""
    language = language.lower().replace("_", "-")
    if tag in ("", "und", "mul", "zxx"):
        return 2
    ours, theirs = (
        _SAME_LANGUAGE.get(code := one.partition("-")[0], code) for one in (language, tag)
    )
    return int(tag != language) if ours == theirs else None


def names_in(graph: Triples, stated: Stated, nodes: list[int], language: str) -> list[list[Name]]:
    """Each node's names in one language, best first."""
    found = [
        [
            (role, distance, text)
            for role, tag, text in stated.get(node, ())
            if (distance := language_distance(tag, language)) is not None
        ]
        for node in nodes
    ]
    for names in found:
        names.sort()
    lacking = [at for at, names in enumerate(found) if not names or names[0][0] > Role.PREFERRED]
    if not lacking:
        return found
    iris = [graph.iris[node] for node in nodes]
    habitual = _camel_case_namespaces(iris, found)
    stems = Counter(map(str.rstrip, iris, repeat(digits)))
    for at in lacking:
        iri = iris[at]
        serial = iri[-1] in digits and stems[iri.rstrip(digits)] >= _SERIES
        found[at] = sorted(_spelled_out(iri, found[at], habitual, serial))
    return found


def _spelled_out(iri: str, names: list[Name], habitual: set[str], serial: bool) -> Iterator[Name]:
    """A stated label always stays, since "YouTube" looks just like "BookStore"."""
    identifier = local_name(iri)
    if all(role > Role.IDENTIFIER for role, _, _ in names) and not (
        serial or is_opaque(identifier)
    ):
        yield Role.IDENTIFIER, 0, words(identifier)
    for role, distance, text in names:
        if role == Role.LABEL and is_camel_case(text) and namespace(iri) in habitual:
            yield role, distance, words(text)
            role = Role.HIDDEN
        elif role == Role.LABEL and text == identifier and " " in words(text):
            yield Role.HIDDEN, distance, words(text)
        yield role, distance, text


def _camel_case_namespaces(iris: list[str], found: list[list[Name]]) -> set[str]:
    """Where labels of several words are run together more often than not."""
    camel: Counter[str] = Counter()
    spaced: Counter[str] = Counter()
    for iri, names in zip(iris, found, strict=True):
        for role, _, text in names:
            if role == Role.LABEL and (" " in text or is_camel_case(text)):
                (spaced if " " in text else camel)[namespace(iri)] += 1
    return {space for space, count in camel.items() if count >= max(_HABIT, spaced[space])}


def _sources(graph: Triples) -> Iterator[tuple[Role, Pairs]]:
    forms = graph.links(SKOSXL + "literalForm")
    for role, name in (
        (Role.PREFERRED, "prefLabel"),
        (Role.SYNONYM, "altLabel"),
        (Role.HIDDEN, "hiddenLabel"),
    ):
        yield role, graph.links(SKOS + name)
        if len(forms):
            yield role, chained(graph.links(SKOSXL + name), forms, graph.size)
    # Sub-properties of rdfs:label, such as acronyms, rank below it. They follow its stated links.
    labels = graph.stated.get(graph.node(RDFS + "label"), joined())
    yield Role.LABEL, labels
    yield Role.NAME, graph.links(RDFS + "label")[len(labels) :]
    yield Role.NAME, graph.links(FOAF + "name", *(schema + "name" for schema in _SCHEMA))
    synonyms = (OBOINOWL + "hasExactSynonym", OBO + "IAO_0000118")
    yield Role.SYNONYM, graph.links(*synonyms, *(schema + "alternateName" for schema in _SCHEMA))
    scopes = ("Related", "Broad", "Narrow", "")
    yield Role.LOOSE, graph.links(*(f"{OBOINOWL}has{scope}Synonym" for scope in scopes))
