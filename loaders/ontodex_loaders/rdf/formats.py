"""Which format a file is in, told by its content."""

import re
from enum import StrEnum

from ontodex_loaders.errors import LoadError


class Format(StrEnum):
    RDF_XML = "RDF/XML"
    TURTLE = "Turtle"
    N_TRIPLES = "N-Triples"
    N_QUADS = "N-Quads"
    TRIG = "TriG"
    JSON_LD = "JSON-LD"
    OBO = "OBO"
    TABLE = "term table"


class NotAnOntology(LoadError):
    """The file is something else, as opposed to an ontology with a fault."""


SUPPORTED = (
    "Ontodex reads RDF/XML, Turtle, N-Triples, N-Quads, TriG, JSON-LD, OBO, and tables "
    "(CSV, TSV, xlsx) with the columns term, broader and synonyms."
)
# The prolog, then the first start tag.
XML_ROOT = re.compile(
    r"""(?:\s++|<\?.*?\?>|<!--.*?-->|\]\s*>|%[\w.-]+;|<!(?:[^<>"'\[]++|"[^"]*"|'[^']*')*+[>\[])*+"""
    r"<(?P<name>[^\W\d][\w.-]*+(?::[\w.-]++)?)(?P<attributes>\s[^<]*+|/?>|$)",
    re.DOTALL,
)
_COMMENTS = re.compile(r"(?:\s++|[#!][^\n]*+)*+")
_HTML = re.compile(r"<!doctype\s+html|<(html|head|body)[\s>]", re.IGNORECASE)
_NODE = r"(?:<[^<>\n]*+>|_:[^\s<]++)[ \t]*+"
_LINE = rf'{_NODE}{_NODE}(?:{_NODE}|"(?:[^"\\\n]++|\\.)*+"(?:@[\w-]++|\^\^<[^>]*+>)?[ \t]*+)'
_PATTERNS = {
    Format.N_QUADS: rf"{_LINE}{_NODE}\.",
    Format.N_TRIPLES: rf"{_LINE}\.",
    Format.OBO: r"format-version:|(?:(?:[\w-]+:|!)[^\n]*+\s++)*+\[(?:Term|Typedef|Instance)\]",
    Format.TURTLE: r"@(?:prefix|base|version)\b|(?i:prefix\s+\S*:\s*<|base\s*<|graph\s*<)|_:|<<"
    r"|<[^<>\n]*>\s*(?:a\s|<[^/]|\{|[\w-]*:)|[\[{]\s*(?:\]\s*)?<|[\w-]*:\S+\s+(?:a|\w*:\w+)\s",
    Format.JSON_LD: r'(?s:(?:\[\s*)*+\{.*?"@(?:context|id|graph)")',
}
_OWL_TEXT = re.compile(r"(Prefix|Ontology)(\s*\(|:\s+(\S*:\s*)?<)")


def detect(name: str, text: str) -> Format:
    """Judge by how the text starts. Anything unknown is tried as a table."""
    if not text or text.isspace():
        raise NotAnOntology(f"{name} is empty. Download or save it again.")
    if root := XML_ROOT.match(text):
        tag, attributes = root["name"].rpartition(":")[2], root["attributes"]
        if tag == "Ontology" and not re.search(r"\w:(about|ID)\s*=|^\s*xmlns:rdf\S+>", attributes):
            raise _save_as_rdf(name, "OWL/XML")
        if tag == "RDF" or re.search(r"\srdf:(about|ID|nodeID)\s*=", attributes):
            return Format.RDF_XML
    comments = _COMMENTS.match(text)
    start = comments.end() if comments else 0
    if (root or text.startswith("<!", start)) and _HTML.search(text, 0, 4096):
        raise NotAnOntology(
            f"{name} is an HTML page, perhaps an error or download page. Get the raw RDF file."
        )
    if _OWL_TEXT.match(text, start):
        raise _save_as_rdf(name, "OWL's functional or Manchester syntax")
    if text.startswith(("<?", "<!"), start) or (root and "xmlns" in root["attributes"]):
        if root:
            raise NotAnOntology(f"{name} is XML with the root <{root['name']}>. {SUPPORTED}")
        raise LoadError(f"{name} is cut off or damaged before its first XML element.")
    for found, pattern in _PATTERNS.items():
        if re.compile(pattern).match(text, start):
            return found
    if "\0" in text or text.startswith("%PDF"):
        raise NotAnOntology(f"{name} is binary, or text with NUL bytes. {SUPPORTED}")
    if re.compile(r'[\[{]\s*["{]').match(text, start):
        raise NotAnOntology(f"{name} is JSON, but not JSON-LD: it has no @context. {SUPPORTED}")
    return Format.TABLE


def _save_as_rdf(name: str, syntax: str) -> LoadError:
    return LoadError(
        f"{name} is in {syntax}, which is not RDF. Open it in Protégé and choose "
        "File > Save as > RDF/XML, or run `robot convert --format owl`."
    )
