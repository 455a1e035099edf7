"""Keeps queries off the network. Oxigraph follows SERVICE and has no switch for it; FROM only
selects graphs of the store, and LOAD is an update, which is never run.
"""

import re
import secrets
import string

from pyoxigraph import Store

from ontodex.errors import InvalidInput
from ontodex.rdf.syntax import tokens
from ontodex.rdf.vocabulary import PREFIXES

_SERVICE = re.compile("service", re.IGNORECASE | re.ASCII)
_FORMS = {"SELECT", "ASK", "CONSTRUCT", "DESCRIBE"}
_UPDATES = {"INSERT", "DELETE", "LOAD", "CLEAR", "CREATE", "DROP", "COPY", "MOVE", "ADD", "WITH"}


def check_is_local(query: str) -> None:
    """Raise SyntaxError if `query` has a SERVICE clause.

    Another parser could read the text differently, so Oxigraph's own is asked. With the word
    replaced by nonsense, a literal, IRI, name or variable still parses, and the keyword does not.
    """
    masks = {
        spelling: "z" + "".join(secrets.choice(string.ascii_lowercase) for _ in spelling[1:])
        for spelling in set(_SERVICE.findall(query))
    }
    if masks:
        Store().query(_SERVICE.sub(lambda match: masks[match[0]], query), prefixes=PREFIXES)


def refusal(query: str, error: SyntaxError) -> InvalidInput:
    """Say why a query that did not parse is refused."""
    words = [token.upper() for token in tokens(query)]
    if next((word for word in words if word in _FORMS | _UPDATES), None) in _UPDATES:
        return InvalidInput(
            "This endpoint is read-only: it answers SELECT, ASK, CONSTRUCT and DESCRIBE. "
            "Change a collection by posting or deleting documents."
        )
    if "SERVICE" in words:
        return InvalidInput(
            "SERVICE is not allowed, because queries reach no network. "
            "Load the other data as an ontology, or federate from your own SPARQL engine."
        )
    # The parser goes on to list every character class that could have come next.
    reason = str(error).partition(", [")[0][:300]
    return InvalidInput(f"The query is not valid SPARQL: {reason}")
