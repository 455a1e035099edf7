"""A graph as integer columns, read out of the store in one pass."""

import io
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np
from pyoxigraph import QueryResultsFormat, QuerySolutions, Store

from ontodex.compute import Bools, Ints
from ontodex.errors import InvalidInput
from ontodex.ontology.identifiers import local_name, squeezed
from ontodex.ontology.links import Pairs, joined
from ontodex.ontology.namespaces import RDF, RDFS
from ontodex.text.interning import Table, as_lines

_ESCAPE = re.compile(r"\\(.)")
_BLOCK = 1 << 20


@dataclass(frozen=True)
class Triples:
    """Nodes are numbered. IRIs come first and in order, so the lowest number breaks a tie."""

    iris: list[str]
    terms: list[str]  # every node, as Turtle writes it
    stated: dict[int, Pairs]  # each predicate's subjects and objects
    entailed: dict[int, Pairs]  # the same, with what follows from the axioms

    @property
    def size(self) -> int:
        return len(self.terms)

    @property
    def named(self) -> Bools:
        return np.arange(self.size) < len(self.iris)

    def node(self, iri: str) -> int:
        """The IRI's number, or -1 if the graph does not use it."""
        place = bisect_left(self.iris, iri)
        return place if self.iris[place : place + 1] == [iri] else -1

    def links(self, *predicates: str, inverse: Iterable[str] = ()) -> Pairs:
        """The subjects and objects of `predicates`, and those of `inverse` turned round."""
        forward = (self.entailed.get(self.node(iri), joined()) for iri in predicates)
        return joined(*forward, *(self.links(iri)[:, ::-1] for iri in inverse))

    def called(self, *names: str) -> list[str]:
        """The predicates of any namespace whose squeezed local name is one of `names`."""
        iris = (self.iris[node] for node in self.entailed if node < len(self.iris))
        return [iri for iri in iris if squeezed(local_name(iri)) in names]

    def mask(self, *nodes: Ints) -> Bools:
        chosen = np.zeros(self.size, np.bool_)
        for part in nodes:
            chosen[part] = True
        return chosen

    def these(self, *iris: str) -> Bools:
        nodes = np.array([self.node(iri) for iri in iris], np.int32)
        return self.mask(nodes[nodes >= 0])

    def within(self, namespaces: Iterable[str]) -> Bools:
        chosen = self.mask()
        for start in namespaces:
            end = start + "\U0010ffff"
            chosen[bisect_left(self.iris, start) : bisect_left(self.iris, end)] = True
        return chosen

    def instances(self, classes: Bools) -> Bools:
        types = self.links(RDF + "type")
        return self.mask(types[classes[types[:, 1]], 0])

    def subjects(self, predicates: Iterable[str], accept: Callable[[str], bool]) -> Bools:
        """The subjects that have an acceptable literal or local name as a value, in lower case."""
        pairs = self.links(*predicates)
        values = np.unique(pairs[:, 1]).tolist()
        names = (
            local_name(self.iris[v]) if v < len(self.iris) else self.text(v)[0] for v in values
        )
        accepted = [v for v, name in zip(values, names, strict=True) if accept(name.lower())]
        return self.mask(pairs[np.isin(pairs[:, 1], accepted), 0])

    def text(self, node: int) -> tuple[str, str]:
        """A literal's text, with plain spacing, and its language tag. Other nodes have neither."""
        term = self.terms[node]
        if term[0] != '"':
            return "" if term[0] in "<_" else term, ""
        text, _, suffix = term[1:].rpartition('"')
        if "\\" in text:
            text = _ESCAPE.sub(lambda escape: " " if escape[1] in "tnr" else escape[1], text)
        return normalize("NFC", " ".join(text.split())), suffix[1:] if suffix[:1] == "@" else ""

    def adding(self, links: Iterable[tuple[int, Pairs]]) -> "Triples":
        """The graph with more entailed links, given by predicate."""
        parts = defaultdict(list)
        for predicate, pairs in links:
            parts[predicate].append(pairs)
        more = {p: joined(self.entailed.get(p, joined()), *new) for p, new in parts.items()}
        return replace(self, entailed=self.entailed | more)


def read_triples(store: Store) -> Triples:
    """Read the default graph. Splitting its text is far cheaper than an object for each term."""
    solutions = store.query("SELECT ?s ?p ?o { ?s ?p ?o }")
    assert isinstance(solutions, QuerySolutions)
    rows_text, table = io.BytesIO(), Table()
    solutions.serialize(rows_text, QueryResultsFormat.TSV)
    rows_text.seek(0)
    rows_text.readline()
    table.add_lines(as_lines([f"<{RDFS}subClassOf>"]))  # it can be entailed without being stated
    blocks = [np.empty(0, np.int32)]
    while block := rows_text.read(_BLOCK) + rows_text.readline():
        blocks.append(table.add_lines(np.frombuffer(block.replace(b"\t", b"\n"), np.uint8)))
        if len(blocks[-1]) != 3 * np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")):
            raise InvalidInput("An IRI in the ontology holds a tab or a line break. Remove it.")
    terms, starts = table.words(), table.line_starts[:-1]
    opens = table.lines == ord("<")
    named = np.flatnonzero(opens[starts] & ~opens[starts + 1])
    iris = [terms[node][1:-1] for node in named.tolist()]
    ranked = sorted(range(len(iris)), key=iris.__getitem__)
    first = named[ranked]
    order = np.concatenate([first, np.delete(np.arange(len(terms)), first)])
    rows = np.argsort(order).astype(np.int32)[np.concatenate(blocks)].reshape(-1, 3)
    rows = rows[np.argsort(rows[:, 1], kind="stable")]
    predicates, firsts = np.unique(rows[:, 1], return_index=True)
    stated = dict(zip(predicates.tolist(), np.split(rows[:, ::2], firsts)[1:], strict=True))
    return Triples(
        [iris[at] for at in ranked], [terms[node] for node in order.tolist()], stated, stated
    )
