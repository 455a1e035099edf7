"""Stable IRIs for the things in one collection."""

from collections.abc import Mapping
from urllib.parse import quote

from pyoxigraph import NamedNode

from ontodex.errors import InvalidInput

DEFAULT_BASE = "urn:ontodex:"


def is_iri(value: str) -> bool:
    """Whether `value` is an absolute IRI."""
    try:
        NamedNode(value)
    except ValueError:
        return False
    return True


def checked_base(base: str) -> str:
    """`base`, ending in a separator."""
    base += "" if base.endswith(("/", "#", ":")) else "/"
    if not is_iri(f"{base}collections/"):
        raise InvalidInput(
            f"The base {base!r} is not an absolute IRI. Give one such as https://example.org/api/."
        )
    return base


def segment(name: str) -> str:
    """Any text as one segment of an IRI's path. Different texts give different segments."""
    if name in (".", ".."):  # A client would resolve these away.
        return "%2E" * len(name)
    return quote(name, safe="", errors="surrogatepass")


class Names:
    """The IRIs mirror the routes of the HTTP API."""

    def __init__(self, base: str, collection: str) -> None:
        self.root = f"{checked_base(base)}collections/{segment(collection)}/"

    def document(self, id: str, metadata: Mapping[str, object]) -> str:
        own = metadata.get("iri")
        # IRIs under the root are minted here, so that a document cannot pose as a cluster.
        if isinstance(own, str) and not own.startswith(self.root) and is_iri(own):
            return own
        return f"{self.root}documents/{segment(id)}"

    def clustering(self, id: str) -> str:
        return f"{self.root}clusterings/{segment(id)}"

    def cluster(self, clustering: str, number: int) -> str:
        return f"{self.clustering(clustering)}/clusters/{number}"

    def word(self, word: str) -> str:
        return f"{self.root}words/{segment(word)}"
