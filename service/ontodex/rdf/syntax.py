"""A query's tokens. Only Oxigraph's parser decides what a query means and whether it is safe."""

import re

_TOKEN = re.compile(
    r"""
    \#[^\r\n]*+
    | (
        (?: \"\"\"(?:[^"\\]|\\.|"(?!""))*+(?:\"\"\")? | '''(?:[^'\\]|\\.|'(?!''))*+(?:''')?
          | "(?:[^"\\]|\\.)*+"? | '(?:[^'\\]|\\.)*+'?
        ) (?:@[\w-]++)?
        | <[^<>"{}|^`\x00-\x20]*+>
        | [?$]\w++
        | [\w:] (?:\.*+(?:[\w:%-]|\\.))*+
        | \^\^
        | \S
    )
    """,
    re.VERBOSE | re.DOTALL,
)


def tokens(query: str) -> list[str]:
    """Strings, IRIs, variables, names and punctuation, without comments."""
    return [token for token in _TOKEN.findall(query) if token]
