"""The query language: text to tokens, and tokens to a tree of AND, OR and NOT."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ontodex.errors import InvalidInput, LimitExceeded

MAX_CHARACTERS = 4_000
MAX_NESTING = 20

_QUOTED = r'["“„](?:[^"“”\\]|\\.)*["“”]'
_FIELD = rf"(?:[^\W\d][\w.-]*|{_QUOTED})"
_TOKEN = re.compile(
    rf"""(?P<bracket>[()])
    | <(?P<iri>[^<>\s]+)>
    | (?P<field>{_FIELD}) (?P<relation>:?[<>]=?|:(?=\S))
      (?P<value>{_QUOTED}|\[[^\[\]]*\]|[^\s()"“„]*)
    | (?P<phrase>{_QUOTED})
    | (?P<word>[^\s()"“„<][^\s()"“„]*)
    | (?P<stray>\S)""",
    re.VERBOSE | re.DOTALL,
)
# What other search engines accept, and this one reads as plain words.
_SPACED_FILTER = re.compile(rf"{_FIELD}(?::\s|\s+(?::|>(?!>)))\s*\S")
_WILDCARD = re.compile(r"\w\*|\*\w|\w\?\w")
_SURROGATE = re.compile("[\ud800-\udfff]")
_OPERATORS = ("AND", "OR", "NOT")
_SIGNS = (*_OPERATORS, "(", ")")


class Token(NamedTuple):
    kind: str  # a bracket, an operator, "word", "phrase", "iri" or "filter"
    start: int
    text: str  # as typed
    value: str = ""
    field: str = ""  # a filter's value and field keep their quotes
    relation: str = ""


@dataclass(frozen=True)
class Branch:
    operator: str
    operands: tuple["Node", ...]


Node = Branch | int  # a number is a term's place among the query's terms


def fault(position: int, problem: str) -> InvalidInput:
    return InvalidInput(f"The query cannot be read at character {position + 1}: {problem}")


def unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text.startswith(('"', "“", "„")) else text


def is_term(token: Token) -> bool:
    return token.kind not in _SIGNS


def scan(query: str) -> list[Token]:
    if not isinstance(query, str):
        raise InvalidInput(f"A query is a string, not a {type(query).__name__}.")
    if len(query) > MAX_CHARACTERS:
        raise LimitExceeded(f"The query is longer than {MAX_CHARACTERS:,} characters. Shorten it.")
    if half := _SURROGATE.search(query):
        raise fault(half.start(), "this is half of a Unicode character. Remove it.")
    return [_token(found) for found in _TOKEN.finditer(query)]


def slip_in(query: str, tokens: Sequence[Token]) -> str | None:
    """A note if the tokens of one term were probably meant as something else."""
    for token in tokens:
        if token.kind != "filter" and _SPACED_FILTER.match(query, token.start):
            return "This was not read as a filter. Write one without spaces: year:2020, year:>2020."
        if token.kind != "iri" and _WILDCARD.search(token.text):
            return "There are no wildcards. Write whole words or values, joined by OR."
    return None


def _token(found: re.Match[str]) -> Token:
    start, text = found.start(), found[0]
    if found["stray"] == "<":
        raise fault(start, "an IRI needs a closing > and has no spaces.")
    if found["stray"]:
        raise fault(start, "this quotation mark is never closed.")
    if found["bracket"] or text in _OPERATORS:
        return Token(text, start, text)
    if found["iri"]:
        return Token("iri", start, text, found["iri"])
    if found["phrase"]:
        return Token("phrase", start, text, unquoted(text))
    if found["word"]:
        if text[0] == "-" and text[1:2].isalpha():
            raise fault(start, f"to leave something out, write NOT {text[1:]}.")
        return Token("word", start, text, text)
    if not found["value"]:
        raise fault(start, f'{text} needs a value, such as 2020, wheat or "two words".')
    if found["value"].startswith("//") or found["field"] == "urn":
        raise fault(start, f"put an IRI in angle brackets: <{text}>.")
    relation = found["relation"].lstrip(":")
    return Token("filter", start, text, found["value"], found["field"], relation)


def parse(tokens: Sequence[Token]) -> Node:
    """NOT binds tightest, then AND, then OR. No tokens give an empty AND, which is always true."""
    if not tokens:
        return Branch("AND", ())
    parser = _Parser(tokens)
    tree = parser.any_of(0)
    if parser.next.kind == ")":
        raise fault(parser.next.start, "this bracket was never opened.")
    return tree


def negated_terms(node: Node, negated: bool = False) -> list[bool]:
    """For each term, whether it is under an odd number of NOTs."""
    if isinstance(node, int):
        return [negated]
    negated ^= node.operator == "NOT"
    return [flag for operand in node.operands for flag in negated_terms(operand, negated)]


class _Parser:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._waiting = [Token("end", tokens[-1].start + len(tokens[-1].text), ""), *tokens[::-1]]
        self._terms = 0

    @property
    def next(self) -> Token:
        return self._waiting[-1]

    def any_of(self, depth: int) -> Node:
        operands = [self._all_of(depth)]
        while self._take("OR"):
            operands.append(self._all_of(depth))
        return Branch("OR", tuple(operands)) if len(operands) > 1 else operands[0]

    def _all_of(self, depth: int) -> Node:
        operands = [self._operand(depth)]
        while self._take("AND") or self.next.kind not in ("OR", ")", "end"):
            operands.append(self._operand(depth))
        return Branch("AND", tuple(operands)) if len(operands) > 1 else operands[0]

    def _operand(self, depth: int) -> Node:
        token = self._waiting.pop()
        if depth > MAX_NESTING:
            raise LimitExceeded(
                f"The query is nested more than {MAX_NESTING} deep at character "
                f"{token.start + 1}. Use fewer brackets and NOTs."
            )
        if token.kind == "NOT":
            return Branch("NOT", (self._operand(depth + 1),))
        if token.kind == "(":
            inner = self.any_of(depth + 1)
            if not self._take(")"):
                raise fault(token.start, "this bracket is never closed.")
            return inner
        if token.kind == "end":
            raise fault(token.start, "it ends where a word, phrase, IRI or filter should follow.")
        if not is_term(token):
            raise fault(token.start, f"put a word, phrase, IRI or filter before {token.text}.")
        self._terms += 1
        return self._terms - 1

    def _take(self, kind: str) -> bool:
        return self.next.kind == kind and bool(self._waiting.pop())
