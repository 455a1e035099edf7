"""The text of a Word (docx) file: paragraphs, tables, text boxes and notes."""

import re
from xml.parsers import expat

from ontodex_loaders.archives import package_parts
from ontodex_loaders.documents.document import Document
from ontodex_loaders.documents.titles import stated_title
from ontodex_loaders.errors import LoadError
from ontodex_loaders.source import Source

BODY = re.compile(r"word/document\d*\.xml")

_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_CHARACTERS = {"p": "\0", "tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Second copies of text boxes and of moved text, and tab stops.
_IGNORED = {"Fallback", "moveFrom", "tabs"}


def read_docx(source: Source) -> Document:
    parts = {part.name: part.data for part in package_parts(source)}
    body = next(filter(BODY.fullmatch, parts), None)
    if body is None:
        raise LoadError("it is not a docx file, or has a password. Save it again as plain docx.")
    try:
        text = "".join(_text(parts[name], "t") for name in (body, *_NOTES) if name in parts)
        title = _text(parts.get("docProps/core.xml", b"<none/>"), "title")
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise LoadError(f"it is damaged ({error}). Save it again from Word.") from error
    paragraphs = filter(None, map(str.strip, text.split("\0")))
    return Document(source.name, stated_title(title), "\n\n".join(paragraphs))


def _text(xml: bytes, holder: str) -> str:
    """What the elements called `holder` say, with a NUL at each end of a paragraph.

    A stream of events, unlike an object model, also reaches tracked insertions, content controls
    and nested tables, and needs no memory for the far larger formatting.
    """
    pieces: list[str] = []
    current, ignoring = "", 0

    def start(tag: str, _attributes: object) -> None:
        nonlocal current, ignoring
        current = tag.rpartition(":")[2]
        ignoring += current in _IGNORED
        if current in _CHARACTERS and not ignoring:
            pieces.append(_CHARACTERS[current])

    def end(tag: str) -> None:
        nonlocal current, ignoring
        current, name = "", tag.rpartition(":")[2]
        ignoring -= name in _IGNORED
        if name == "p" and not ignoring:
            pieces.append("\0")

    def characters(data: str) -> None:
        if current == holder and not ignoring:
            pieces.append(data)

    def doctype(*_declaration: object) -> None:
        raise ValueError("it declares a DTD, which the format forbids")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = characters, doctype
    parser.Parse(xml, True)
    return "".join(pieces)
