"""RDF/XML: the checks that Oxigraph leaves out, and a rewrite of what it would refuse."""

import re
from collections import Counter
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from ontodex_loaders.errors import LoadError, TooLarge
from ontodex_loaders.rdf.formats import XML_ROOT
from ontodex_loaders.rdf.terms import OWL, RDF, RDFS, SCHEME, SKOS, in_namespace

MAX_DEPTH = 1000  # Oxigraph's time grows with the square of the depth.
MAX_ENTITY = 10_000  # characters
MAX_ENTITIES = 1000
MAX_GROWTH = 10  # through entities, beyond the first million characters

_DECLARATION = re.compile(r"\A(\s*)<\?xml\s[^>]*>")
_REFERENCE = re.compile(r"&([^\s&;#]+);")
_PREDEFINED = dict.fromkeys(("amp", "lt", "gt", "quot", "apos"), 1)
_USUAL = {"xmlns:rdf": RDF, "xmlns:rdfs": RDFS, "xmlns:owl": OWL, "xmlns:skos": SKOS, "xmlns": "#"}
_SYNTAX = {"about", "resource", "ID", "nodeID", "parseType", "datatype"}
_OPAQUE_BASE = re.compile(r"""xml:base\s*=\s*["'](urn:[^"'#]*)""")


def checked(name: str, text: str) -> tuple[str, bool]:
    """A well-formed document of bounded size, and whether Oxigraph can be given it as it is."""
    # The text is already decoded, so its declaration could only mislead.
    text = _DECLARATION.sub(r"\1", text, count=1)
    root = XML_ROOT.match(text)
    if root and root["name"].rpartition(":")[2] != "RDF":
        start = root.start("name") - 1
        text = f"{text[:start]}<rdf:RDF>{text[start:]}</rdf:RDF>"
    guard = _Guard(name, text)
    guard.run()
    return text, not (guard.has_doctype or _OPAQUE_BASE.search(text))


def rewritten(text: str) -> str:
    """A checked document with its entities expanded and its common slips put right."""
    return _Rewriter(text).run()


class _Guard:
    """Oxigraph accepts a file that is cut off, and expands entities without bound."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text
        self.sizes = dict(_PREDEFINED)
        self.depth = 0
        self.has_doctype = False

    def run(self) -> None:
        parser = expat.ParserCreate(intern=None)
        parser.ordered_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.EntityDeclHandler, parser.EndDoctypeDeclHandler = self.entity, self.end_doctype
        try:
            parser.Parse(self.text, True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            if "amplification" in cause:
                raise self.too_many_entities() from error
            if cause.startswith(("no element", "unclosed")):
                raise LoadError(
                    f"{self.name} is cut off at line {error.lineno}. Download it again."
                ) from error
            raise LoadError(
                f"{self.name}, line {error.lineno}: not well-formed XML ({cause})."
            ) from error

    def start(self, tag: str, attributes: object) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooLarge(f"{self.name} nests elements more than {MAX_DEPTH} deep. Flatten it.")

    def end(self, tag: str) -> None:
        self.depth -= 1

    def entity(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or is_parameter:
            raise self.unknown_entity(name)
        size = self.sizes[name] = len(value) + self.growth(value)
        if size > MAX_ENTITY or len(self.sizes) > MAX_ENTITIES:
            raise self.too_many_entities()

    def end_doctype(self) -> None:
        self.has_doctype = True
        uses = Counter(_REFERENCE.findall(self.text))
        growth = sum(size * uses[name] for name, size in self.sizes.items())
        if growth > MAX_GROWTH * len(self.text) + 1_000_000:
            raise self.too_many_entities()

    def growth(self, value: str) -> int:
        try:
            return sum(self.sizes[name] for name in _REFERENCE.findall(value))
        except KeyError as error:
            raise self.unknown_entity(error.args[0]) from error

    def unknown_entity(self, name: str) -> LoadError:
        return LoadError(
            f"{self.name} needs the XML entity {name!r}, which is external, a parameter, or "
            "declared after its use. Write its text in place."
        )

    def too_many_entities(self) -> TooLarge:
        return TooLarge(f"{self.name} has XML entities that expand too far. Save it without them.")


class _Rewriter:
    def __init__(self, text: str) -> None:
        self.text = text
        self.out: list[str] = []
        # What each open element holds: "nodes", "properties" or "markup" (an XML literal).
        self.holds: list[str] = []
        self.bases = [""]
        self.prefixes = {"", "rdf"}  # of the rdf: namespace; early RDF left its attributes bare

    def run(self) -> str:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = lambda text: self.out.append(escape(text))
        parser.SkippedEntityHandler = self.skipped
        parser.Parse(self.text, True)
        return "".join(self.out)

    def skipped(self, name: str, is_parameter: bool) -> None:
        raise SyntaxError(f"the entity {name!r} is not declared in the file")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        role = self.holds[-1] if self.holds else "root"
        if role == "markup":
            self.holds.append(role)
            return
        self.bases.append(attributes.get("xml:base", self.bases[-1]))
        self.prefixes.update(key[6:] for key, value in attributes.items() if value == RDF)
        mended = dict(self.attribute(key, value, role) for key, value in attributes.items())
        parse_type = mended.get("rdf:parseType", "Collection")
        if role == "root":
            own = self.bases[-1].partition("#")[0] + "#"
            mended = _USUAL | {"xmlns": own} | mended
        if parse_type not in ("Collection", "Resource", "Triple"):
            # Oxigraph refuses an empty XML literal, and only the words are of use to us.
            del mended["rdf:parseType"]
            self.holds.append("markup")
        else:
            is_node = role == "nodes" or parse_type == "Resource"
            self.holds.append("properties" if is_node else "nodes")
        pairs = "".join(f" {key}={quoteattr(value)}" for key, value in mended.items())
        self.out.append(f"<{tag}{pairs}>")

    def end(self, tag: str) -> None:
        self.holds.pop()
        if self.holds[-1:] != ["markup"]:
            self.bases.pop()
            self.out.append(f"</{tag}>")

    def attribute(self, key: str, value: str, role: str) -> tuple[str, str]:
        prefix, _, name = key.rpartition(":")
        if prefix not in self.prefixes or name not in _SYNTAX:
            return key, value
        value = value.strip()
        if name == "ID" and role == "nodes":  # Unlike an ID, this may repeat, or be `747`.
            name, value = "about", "#" + value.removeprefix("#")
        elif name == "nodeID":
            value = "n" + value.encode().hex()
        base = self.bases[-1]
        if name in ("about", "resource") and base.startswith("urn:") and not SCHEME.match(value):
            value = in_namespace(base.partition("#")[0], value)
        return f"rdf:{name}", value
