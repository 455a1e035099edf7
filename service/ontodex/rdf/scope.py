"""Whether a query can be answered before the documents' triples are in the store.

This reads only the common part of SPARQL. Whatever it does not follow needs the documents, so a
gap here costs time, never an answer.
"""

import re
from dataclasses import dataclass

from ontodex.rdf.syntax import tokens
from ontodex.rdf.vocabulary import PREFIXES, Odx, expand

_TYPE = expand("rdf:type")
_DOCUMENT_PREDICATES = {
    _TYPE,
    *map(expand, ("dcterms:identifier", "dcterms:title", "dcterms:subject")),
    *map(expand, (Odx.mentions, Odx.inCluster, Odx.weight, Odx.term, Odx.value)),
    *map(expand, (Odx.correction, Odx.action, Odx.origin, Odx.label)),
    *map(expand, ("prov:generatedAtTime", "dcterms:creator")),
}
# A node with one of these types or predicates belongs to a clustering, so it is no document.
_RESULT_TYPES = set(map(expand, (Odx.Cluster, Odx.Clustering, Odx.LatticeNode, Odx.TreeNode)))
_RESULT_PREDICATES = set(
    map(expand, (Odx.inClustering, Odx.size, Odx.describedBy, Odx.cohesion, Odx.ontology))
)
_TO_BLANK_NODE = set(map(expand, (Odx.weight, Odx.settings, Odx.quality)))
_PLAIN_IRI = re.compile(r"<[A-Za-z][\w+.-]*:[^'\\]*>")
_MAX_TOKENS = 2000


def needs_documents(query: str) -> bool:
    """False only if the answer is the same with and without documents and memberships."""
    words = tokens(query)
    if len(words) > _MAX_TOKENS or any(_is_doubtful(word) for word in words):
        return True
    try:
        _Reader(words).query()
    except (_MayNeedDocuments, LookupError, RecursionError):
        return True
    return False


def _is_doubtful(word: str) -> bool:
    if word.startswith("<") and word.endswith(">"):
        return not _PLAIN_IRI.fullmatch(word)  # It may be two comparisons, as in ?a<1&&?b>2.
    return "\\" in word and word[0] not in "\"'"


class _MayNeedDocuments(Exception):
    pass


@dataclass(frozen=True)
class _Pattern:
    subject: str
    path: list[str]  # its IRIs and operators, or one variable
    may_be_empty: bool  # A path of no steps matches every node of the graph, documents included.
    object: str

    @property
    def predicate(self) -> str | None:
        return self.path[0] if len(self.path) == 1 else None


def _check(patterns: list[_Pattern]) -> None:
    """Raise unless the join of `patterns` is free of document triples."""
    results = {
        pattern.subject
        for pattern in patterns
        if pattern.predicate in _RESULT_PREDICATES
        or (pattern.predicate == _TYPE and pattern.object in _RESULT_TYPES)
    }
    results |= {
        p.object for p in patterns if p.subject in results and p.predicate in _TO_BLANK_NODE
    }
    bound = {end for p in patterns if not p.may_be_empty for end in (p.subject, p.object)}
    for pattern in patterns:
        if pattern.predicate and pattern.subject in results:
            continue
        if pattern.predicate == _TYPE and pattern.object[0] not in "?_":
            independent = pattern.object not in map(expand, (Odx.Document, Odx.Correction))
        else:
            independent = not any(map(_may_be_of_documents, pattern.path))
        if not independent or (
            pattern.may_be_empty and not bound & {pattern.subject, pattern.object}
        ):
            raise _MayNeedDocuments


def _may_be_of_documents(step: str) -> bool:
    is_variable = step.startswith("?") and len(step) > 1
    return is_variable or step in _DOCUMENT_PREDICATES or step.startswith(PREFIXES["meta"])


class _Reader:
    """Finds the triple patterns of each group, and checks each group by itself."""

    def __init__(self, words: list[str]) -> None:
        self._left = words[::-1]
        self._prefixes = dict(PREFIXES)

    def query(self) -> None:
        while self._take("PREFIX"):
            prefix = self._left.pop().removesuffix(":")
            self._prefixes[prefix] = self._left.pop()[1:-1]
        self._expect("SELECT", "ASK", "CONSTRUCT")
        self._left.insert(0, "}")
        self._clauses(until="}")
        if self._left:
            raise _MayNeedDocuments

    def _take(self, *words: str) -> str:
        return self._left.pop() if self._left[-1].upper() in words else ""

    def _clauses(self, until: str) -> None:
        """Pass over expressions and modifiers, in which only a nested group reads the graph."""
        while not self._take(until):
            word = self._left.pop()
            if word == "{":
                self._group()
            elif word == "(":
                self._clauses(until=")")
            elif word.upper() == "VALUES":
                self._values()

    def _values(self) -> None:
        while self._left.pop() != "}":
            pass

    def _group(self) -> None:
        if self._take("SELECT"):
            self._clauses(until="}")
            return
        patterns: list[_Pattern] = []
        while not self._take("}"):
            if self._take("{"):
                self._group()
            elif self._take("GRAPH"):
                self._node(patterns)
            elif self._take("VALUES"):
                self._values()
            elif self._take("FILTER", "BIND"):
                while self._left[-1] not in ("(", "{"):
                    self._left.pop()
                if self._take("("):
                    self._clauses(until=")")
            elif not self._take(".", "OPTIONAL", "UNION", "MINUS"):
                self._properties(self._node(patterns), patterns)
        _check(patterns)

    def _properties(self, subject: str, patterns: list[_Pattern]) -> None:
        while self._left[-1][0] in "?$<^(" or self._left[-1] == "a" or ":" in self._left[-1]:
            is_variable = self._left[-1][0] in "?$"
            path, empty = ([self._node(patterns)], False) if is_variable else self._path()
            patterns.append(_Pattern(subject, path, empty, self._node(patterns)))
            while self._take(","):
                patterns.append(_Pattern(subject, path, empty, self._node(patterns)))
            if not self._take(";"):
                return

    def _path(self) -> tuple[list[str], bool]:
        """A path's IRIs and operators, and whether it can match with no step."""
        steps: list[str] = []
        branches = [True]
        while True:
            inverse = self._take("^")
            if self._take("("):
                part, empty = self._path()
                self._expect(")")
            else:
                part, empty = [self._iri()], False
            modifier = self._take("*", "+", "?")
            steps += filter(None, (inverse, *part, modifier))
            branches[-1] &= empty or modifier in ("*", "?")
            if self._take("|"):
                branches.append(True)
            elif not self._take("/"):
                return steps, any(branches)

    def _node(self, patterns: list[_Pattern]) -> str:
        if self._take("["):
            node = f"_:{len(self._left)}"
            self._properties(node, patterns)
            self._expect("]")
            return node
        word = self._left[-1]
        if word[0] in "?$" and len(word) > 1:
            return f"?{self._left.pop()[1:]}"
        if word[0] in "\"'" or word.isdecimal():
            return self._left.pop() + (self._take("^^") and self._iri())
        return self._iri()

    def _iri(self) -> str:
        word = self._left.pop()
        if word == "a":
            return _TYPE
        if _PLAIN_IRI.fullmatch(word):
            return word[1:-1]
        prefix, colon, local = word.partition(":")
        if not colon:
            raise _MayNeedDocuments
        return self._prefixes[prefix] + local

    def _expect(self, *words: str) -> None:
        if not self._take(*words):
            raise _MayNeedDocuments
