"""Turtle and its relatives: N-Triples, N-Quads and TriG."""

import re
from collections import deque

from pyoxigraph import RdfFormat, parse

from ontodex_loaders.errors import TooLarge
from ontodex_loaders.rdf.formats import Format
from ontodex_loaders.rdf.terms import BASE

MAX_DEPTH = 50  # of triple terms, over which Oxigraph recurses. Brackets cost it no stack.

SYNTAXES = {
    Format.TURTLE: RdfFormat.TURTLE,
    Format.N_TRIPLES: RdfFormat.N_TRIPLES,
    Format.N_QUADS: RdfFormat.N_QUADS,
    Format.TRIG: RdfFormat.TRIG,
}
# A string that is never closed ends the token, so that no quote is scanned from twice.
_STRING = "|".join(
    [rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q * 2}))*+(?:{q * 3})?" for q in "\"'"]
    + [rf"{q}(?:[^{q}\\]++|\\.)*+{q}?" for q in "\"'"]
)
_TOKEN = re.compile(
    rf"(?:{_STRING})(?P<tag>@\w[\w-]*+)?|(?P<open><<|\{{\|)|(?P<close>>>|\|\}})"
    r"|(?P<iri><[^>]*+>?)|#[^\n]*+|\\.",
    re.DOTALL,
)


def check_depth(name: str, text: str) -> None:
    if text.count("<<") + text.count("{|") <= MAX_DEPTH:
        return
    depth = 0
    for token in _TOKEN.finditer(text):
        depth = max(0, depth + bool(token["open"]) - bool(token["close"]))
        if depth > MAX_DEPTH:
            raise TooLarge(f"{name} nests triple terms more than {MAX_DEPTH} deep. Flatten it.")


def mended(text: str, guess: Format) -> tuple[str, Format]:
    """The text as a lenient parser accepts it, and its syntax, which may show only late in it."""
    text = _TOKEN.sub(_mend, text)
    errors = []
    for candidate in dict.fromkeys([guess, Format.TURTLE, Format.TRIG, Format.N_QUADS]):
        try:
            deque(parse(text, SYNTAXES[candidate], base_iri=BASE, lenient=True), maxlen=0)
        except SyntaxError as error:
            errors.append(error)
        else:
            return text, candidate
    raise max(errors, key=lambda error: (error.lineno or 0, error.offset or 0))


def _mend(token: re.Match[str]) -> str:
    if tag := token["tag"]:
        return token[0].removesuffix(tag) + tag.replace("_", "-").rstrip("-")
    # A lenient parser would run on to the next IRI's end, and swallow what lies between.
    if token["iri"] and re.search(r"\n|\s<", token["iri"]):
        line = token.string.count("\n", 0, token.start()) + 1
        raise SyntaxError(f"an IRI at line {line} lacks its closing >")
    return token[0]
