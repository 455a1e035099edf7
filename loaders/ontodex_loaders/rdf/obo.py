"""OBO flat files, by the mapping to OWL in version 1.4 of the format."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from ontodex_loaders.errors import LoadError
from ontodex_loaders.rdf.terms import OWL, RDF, RDFS, SKOS, named_node

Stanza = defaultdict[str, list[str]]  # tag -> values, without comments and qualifiers
Pair = tuple[str, NamedNode | BlankNode | Literal]

OBO = "http://purl.obolibrary.org/obo/"
IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"

_TYPES = {"Term": "Class", "Typedef": "ObjectProperty", "Instance": "NamedIndividual"}
_TEXTS = {
    "name": RDFS + "label",
    "def": OBO + "IAO_0000115",
    "comment": RDFS + "comment",
    "namespace": IN_OWL + "hasOBONamespace",
    "alt_id": IN_OWL + "hasAlternativeId",
    "consider": IN_OWL + "consider",
}
_LINKS = {
    "instance_of": RDF + "type",
    "equivalent_to": OWL + "equivalentClass",
    "disjoint_from": OWL + "disjointWith",
    "inverse_of": OWL + "inverseOf",
    "replaced_by": OBO + "IAO_0100001",
    "subset": IN_OWL + "inSubset",
}
_SCOPES = ("exact", "broad", "narrow", "related")
_SETS = {"intersection_of": OWL + "intersectionOf", "union_of": OWL + "unionOf"}
_VALUE = re.compile(r'(?:[^\\"!{]++|\\.|"(?:[^\\"]++|\\.)*+"|"|(?<=\S)[!{]|\{(?![^={]*=))*+')
_QUOTED = re.compile(r'"((?:[^\\"]++|\\.)*+)"\s*(\w*)')
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_TRUE = Literal(True)


def obo_quads(name: str, text: str) -> Iterator[Quad]:
    (_, header), *stanzas = _stanzas(name, text)
    if not stanzas:
        raise LoadError(f"{name} has no [Term]. Check that it is the complete file.")
    return _Mapping(header, stanzas).quads()


def _stanzas(name: str, text: str) -> list[tuple[str, Stanza]]:
    stanzas: list[tuple[str, Stanza]] = [("header", defaultdict(list))]
    starts = [1]
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith(("!", "#")):
            continue
        if opening := re.match(r"\[(\w+)\]", line):
            stanzas.append((opening[1], defaultdict(list)))
            starts.append(number)
            continue
        tag, colon, rest = line.partition(":")
        found = _VALUE.match(rest)
        value = found[0].strip() if found else ""
        quoted = tag == "def" or tag.endswith("synonym")
        if not colon or (quoted and value.startswith('"') and not _QUOTED.match(value)):
            raise LoadError(f"{name}, line {number} is cut off, or is not OBO's `tag: value`.")
        if value:
            stanzas[-1][1][tag.strip()].append(value)
    for (kind, stanza), number in zip(stanzas, starts, strict=True):
        if kind in _TYPES and not stanza["id"]:
            raise LoadError(f"{name}, line {number}: this [{kind}] has no id. Give it one.")
    return stanzas


def _unescaped(value: str) -> Literal:
    return Literal(re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value))


class _Mapping:
    def __init__(self, header: Stanza, stanzas: list[tuple[str, Stanza]]) -> None:
        self.header, self.stanzas = header, stanzas
        self.ontology = next(iter(header["ontology"]), "TEMP")
        self.spaces = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "skos": SKOS}
        self.spaces |= {row[0]: row[1] for row in map(str.split, header["idspace"]) if row[1:]}
        # A relation with a bare name stands for its cross-reference. Older files give none.
        self.aliases = {"part_of": "BFO:0000050", "has_part": "BFO:0000051"}
        for kind, stanza in stanzas:
            if kind == "Typedef" and ":" not in stanza["id"][0]:
                for xref in stanza["xref"]:
                    if xref.startswith(("BFO:", "RO:")):
                        self.aliases[stanza["id"][0]] = xref.split()[0]
        self.node = cache(self._node)
        self.property = cache(NamedNode)
        self.anonymous: list[tuple[BlankNode, list[Pair]]] = []

    def quads(self) -> Iterator[Quad]:
        ontology = self.ontology if "://" in self.ontology else f"{OBO}{self.ontology}.owl"
        about: list[Pair] = [(RDF + "type", NamedNode(OWL + "Ontology"))]
        about += [(OWL + "imports", named_node(iri)) for iri in self.header["import"]]
        about += [(OWL + "versionInfo", Literal(text)) for text in self.header["data-version"]]
        yield from self._about(named_node(ontology), about)
        for kind, stanza in self.stanzas:
            if kind in _TYPES:
                pairs = [*self._annotations(stanza), *self._axioms(kind, stanza)]
                yield from self._about(self.node(stanza["id"][0]), pairs)
            while self.anonymous:
                yield from self._about(*self.anonymous.pop())

    def _about(self, subject: NamedNode | BlankNode, pairs: list[Pair]) -> Iterator[Quad]:
        return (Quad(subject, self.property(iri), value) for iri, value in pairs)

    def _node(self, identifier: str) -> NamedNode:
        prefix, colon, local = self.aliases.get(identifier, identifier).partition(":")
        if not colon:
            return named_node(f"{OBO}{self.ontology}#{identifier}")
        if local.startswith("//") or prefix == "urn":
            return named_node(identifier)
        return named_node(self.spaces.get(prefix, f"{OBO}{prefix}_") + local)

    def _annotations(self, stanza: Stanza) -> Iterator[Pair]:
        yield IN_OWL + "id", Literal(stanza["id"][0])
        for tag, values in stanza.items():
            for value in values:
                quoted = _QUOTED.match(value)
                if tag in _TEXTS:
                    yield _TEXTS[tag], _unescaped(quoted[1] if quoted and tag == "def" else value)
                elif tag.endswith("synonym"):  # Version 1.0 has the scope in the tag.
                    stated = {tag.partition("_")[0], quoted[2].lower() if quoted else ""}
                    scope = next((scope for scope in _SCOPES if scope in stated), "related")
                    text = _unescaped(quoted[1] if quoted else value)
                    yield f"{IN_OWL}has{scope.title()}Synonym", text
                elif tag == "xref":
                    yield IN_OWL + "hasDbXref", _unescaped(value.split()[0])
                elif tag == "is_obsolete" and value == "true":
                    yield OWL + "deprecated", _TRUE
                elif tag == "property_value" and len(words := value.split(None, 1)) == 2:
                    literal = _QUOTED.match(words[1])
                    target = _unescaped(literal[1]) if literal else self.node(words[1].split()[0])
                    yield self.node(words[0]).value, target

    def _axioms(self, kind: str, stanza: Stanza) -> Iterator[Pair]:
        yield RDF + "type", NamedNode(OWL + _TYPES[kind])
        if stanza["is_transitive"] == ["true"]:
            yield RDF + "type", NamedNode(OWL + "TransitiveProperty")
        is_a = RDFS + ("subPropertyOf" if kind == "Typedef" else "subClassOf")
        for tag, iri in {"is_a": is_a, **_LINKS}.items():
            yield from ((iri, self.node(value.split()[0])) for value in stanza[tag])
        for value in stanza["relationship"]:
            if len(words := value.split()) < 2:
                raise SyntaxError(f"a relationship of {stanza['id'][0]} has no target")
            if kind == "Term":
                yield is_a, self._expression(value)
            else:
                yield self.node(words[0]).value, self.node(words[1])
        for tag, operator in _SETS.items():
            if stanza[tag] and kind == "Term":
                members: NamedNode | BlankNode = NamedNode(RDF + "nil")
                for value in reversed(stanza[tag]):
                    first = self._expression(value)
                    members = self._blank((RDF + "first", first), (RDF + "rest", members))
                kind_of = (RDF + "type", NamedNode(OWL + "Class"))
                yield OWL + "equivalentClass", self._blank(kind_of, (operator, members))

    def _expression(self, value: str) -> NamedNode | BlankNode:
        """A class, or `relation class` as an existential restriction."""
        first, *rest = map(self.node, value.split())
        if not rest:
            return first
        return self._blank(
            (RDF + "type", NamedNode(OWL + "Restriction")),
            (OWL + "onProperty", first),
            (OWL + "someValuesFrom", rest[0]),
        )

    def _blank(self, *pairs: Pair) -> BlankNode:
        self.anonymous.append((node := BlankNode(), list(pairs)))
        return node
