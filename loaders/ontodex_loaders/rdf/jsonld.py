"""JSON-LD, with every context in the file."""

from collections.abc import Iterator
from typing import Any

import orjson
from pyoxigraph import Quad, RdfFormat, parse

from ontodex_loaders.errors import LoadError, TooLarge
from ontodex_loaders.rdf.terms import BASE, SCHEME, repaired

# Oxigraph recurses over nested values, and over terms that are defined through other terms.
MAX_DEPTH = 100
MAX_CHAINED_TERMS = 200


def jsonld_quads(name: str, text: str) -> Iterator[Quad]:
    _check(name, text)
    # The strict parser drops a statement with a slightly invalid IRI or tag, and says nothing.
    quads = parse(text, RdfFormat.JSON_LD, base_iri=BASE, lenient=True, rename_blank_nodes=True)
    # The lenient one keeps keys that the context does not define, which are not properties.
    return repaired(quad for quad in quads if SCHEME.match(quad.predicate.value))


def _check(name: str, text: str) -> None:
    too_deep = TooLarge(f"{name} nests values more than {MAX_DEPTH} deep. Flatten it.")
    try:
        level = [orjson.loads(text)]
    except orjson.JSONDecodeError as error:
        if "depth" in error.msg or "recursion" in error.msg:
            raise too_deep from error
        raise LoadError(
            f"{name}, line {error.lineno}: the JSON is cut off or broken ({error.msg})."
        ) from error
    for _ in range(MAX_DEPTH):
        for value in level:
            if isinstance(value, dict) and "@context" in value:
                _check_context(name, value["@context"])
        members = (value.values() if isinstance(value, dict) else value for value in level)
        level = [inner for values in members for inner in values if isinstance(inner, dict | list)]
    if level:
        raise too_deep


def _check_context(name: str, contexts: Any) -> None:
    for context in contexts if isinstance(contexts, list) else [contexts]:
        remote = context.get("@import") if isinstance(context, dict) else context
        if remote:
            raise LoadError(
                f"{name} uses the remote JSON-LD context {remote!r}, and nothing is downloaded. "
                "Paste the context into the file, or use the publisher's Turtle or RDF/XML."
            )
        if isinstance(context, dict) and len(_needed_terms(context)) > MAX_CHAINED_TERMS:
            raise TooLarge(
                f"{name} defines more than {MAX_CHAINED_TERMS} terms of a context through one "
                "another. Define them by full IRIs."
            )


def _needed_terms(context: dict[str, Any]) -> set[str]:
    """The terms that both need another term and are needed by one: a bound on any chain."""
    needs = {}
    for term, definition in context.items():
        values = definition.values() if isinstance(definition, dict) else [definition]
        names = [value for value in (term, *values) if isinstance(value, str)]
        found = {part for value in names for part in (value, value.partition(":")[0])}
        needs[term] = {other for other in found if other in context and other != term}
    return {other for others in needs.values() for other in others if needs[other]}
