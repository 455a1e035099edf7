"""The words in an identifier: the CamelCase and digit rule, and the ids that hold no words."""

from urllib.parse import unquote

import regex

from ontodex.ontology.namespaces import OBO

_BOUNDARY = regex.compile(
    r"""[_\s]+
    | (?<=\p{Ll}) (?<!\b\p{Ll}|Mc) (?=\p{Lu})     # Aerial|Vehicle, but not mRNA or McDonald
    | (?<=\p{Lu}) (?=\p{Lu}\p{Ll}) (?!.s(?!\p{Ll}))   # HTTP|Server, but not UAVs
    | (?<=\p{L}) (?=\d)                           # Boeing|747
    | (?<=\d) (?=\p{Lu}\p{Ll})                    # 747|Freighter, but not 3D
    """,
    regex.VERBOSE,
)
_CAPITALISED = regex.compile(r"\b(?:Mc)?\p{Lu}\p{Ll}+\b")
_CAMEL_CASE = regex.compile(r"(?!Ma?c\p{Lu})[\p{Lu}\d][\p{L}\d]+\p{Lu}\p{Ll}{2}[\p{L}\d]*")
_OPAQUE = regex.compile(
    r"""^\P{L}*$
    | ^(?:[a-zQ]|(?i:id|concept|class|term|node|item|topic|category|entity))[-_.]?\d+$ (?<!^.-\d\d?)
    | ^(?:\p{Ll}+|\p{Lu}+)[_:]\d                  # c_12, DOID_162
    | (?<!\d)0\d | \d{5}                          # a padded or long serial number
    | (?<!\p{Lu}\p{Ll}{2,}_?)\d{4}                # p1234, but not Mirage2000
    | (?:\d+\p{L}+[-_]?){2}\d | ^\p{L}?_?(?=.*\d)[\da-f]{6,}$   # hashes and random keys
    | [?=&]
    """,
    regex.VERBOSE,
)


def local_name(iri: str) -> str:
    """What follows the namespace."""
    return unquote(iri[_name_start(iri) :].rstrip("/"))


def namespace(iri: str) -> str:
    """What the IRIs of one vocabulary share. OBO ontologies differ only in their id prefix."""
    return iri.partition("_")[0] if iri.startswith(OBO) else iri[: _name_start(iri)]


def is_opaque(name: str) -> bool:
    """Whether a local name is a serial number or a key, which no document would use as a word."""
    return _OPAQUE.search(name) is not None


def is_camel_case(label: str) -> bool:
    """Whether a label is several capitalised words run together."""
    return _CAMEL_CASE.fullmatch(label) is not None


def words(identifier: str) -> str:
    """Spell an identifier out, in lower case except for its acronyms.

    This is the rule of Breaux and Reed (section 3), except that a run of capitals stays whole.
    """
    spaced = _BOUNDARY.sub(" ", identifier).strip()
    return _CAPITALISED.sub(lambda word: word[0].lower(), spaced)


def squeezed(name: str) -> str:
    """A form in which "locatedIn", "located-in" and "Located in" are equal."""
    return "".join(filter(str.isalnum, name.casefold()))


def _name_start(iri: str) -> int:
    # After a hash, a slash is part of the name, as in "#F/A-22".
    return iri.find("#") + 1 or iri.rstrip("/").rfind("/") + 1 or iri.rfind(":") + 1
