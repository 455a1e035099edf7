"""Ontology files to one graph.

A valid file with absolute IRIs goes straight from Oxigraph's parser to its store. Any other is
parsed leniently and repaired triple by triple.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain

from pyoxigraph import Quad, RdfFormat, Store, parse

from ontodex_loaders.archives import unpack
from ontodex_loaders.decoding import decode
from ontodex_loaders.errors import LoadError
from ontodex_loaders.rdf import rdfxml, turtle
from ontodex_loaders.rdf.extended import standard, standardise
from ontodex_loaders.rdf.formats import SUPPORTED, Format, NotAnOntology, detect
from ontodex_loaders.rdf.jsonld import jsonld_quads
from ontodex_loaders.rdf.obo import obo_quads
from ontodex_loaders.rdf.table import table_quads, term_tables
from ontodex_loaders.rdf.terms import BASE, ONTOLOGY_SUFFIX, repaired
from ontodex_loaders.source import Source
from ontodex_loaders.tables import is_workbook

_LEGACY_XML = re.compile(rb"""<\?xml[^>]*encoding=["'](?!utf)([\w-]+)""", re.IGNORECASE)
_PAPERWORK = re.compile(r"(^|/)(readme|licen[cs]e|copying|notice|change(s|log))[^/]*$", re.I)


@dataclass(frozen=True)
class Parsed:
    store: Store  # in memory, with everything in the default graph
    acyclic: bool  # a file is in the extended RDFS, which forbids cycles


@dataclass
class _Input:
    name: str
    format: Format
    careful: Callable[[], Iterator[Quad]]
    direct: tuple[str, RdfFormat] | None = None  # what is safe to try on the strict parser


def read_ontology(sources: Sequence[Source]) -> Parsed:
    """Merge files and archives of any supported format. Raises `LoadError` or `TooLarge`."""
    *others, merged = sorted(map(_load, _inputs(sources)), key=len)
    merged.extend(chain.from_iterable(others))
    return Parsed(merged, standardise(merged))


def read_quads(sources: Sequence[Source]) -> Iterator[Quad]:
    """The triples of `read_ontology`, one at a time. One that is stated twice comes twice."""
    for file in _inputs(sources):
        with _syntax_errors(file):
            yield from map(standard, _stream(file))


def _load(file: _Input) -> Store:
    store = Store()
    if file.direct:
        with suppress(SyntaxError):  # The load is a transaction, so a failure leaves nothing.
            store.load(*file.direct)
    if next(iter(store), None) is None:
        with _syntax_errors(file):
            store.extend(_some(file, file.careful()))
    return store


def _stream(file: _Input) -> Iterator[Quad]:
    if file.direct:
        with suppress(SyntaxError):
            deque(parse(*file.direct), maxlen=0)  # What has been yielded cannot be taken back.
            return _some(file, parse(*file.direct, rename_blank_nodes=True))
    return _some(file, file.careful())


def _some(file: _Input, quads: Iterator[Quad]) -> Iterator[Quad]:
    if (first := next(quads, None)) is None:
        raise LoadError(f"{file.name} holds no triples. Check that it is the complete file.")
    return chain([first], quads)


@contextmanager
def _syntax_errors(file: _Input) -> Iterator[None]:
    try:
        yield
    except SyntaxError as error:
        raise LoadError(
            f"{file.name} is not valid {file.format}: {error.msg[:300]}. "
            "Correct it, or download it again if it is cut off."
        ) from error


def _inputs(sources: Sequence[Source]) -> Iterator[_Input]:
    if not sources:
        raise LoadError(f"No ontology file was given. {SUPPORTED}")
    for source in sources:
        members = unpack(source)
        passed_over = 0
        for member in members:
            optional = len(members) > 1 and not ONTOLOGY_SUFFIX.search(member.name)
            try:
                if optional and _PAPERWORK.search(member.name):
                    raise NotAnOntology(member.name)
                yield _open(member)
            except NotAnOntology:
                if not optional:
                    raise
                passed_over += 1
        if passed_over == len(members):
            raise LoadError(f"{source.name} holds no ontology file. {SUPPORTED}")


def _open(source: Source) -> _Input:
    name = source.name
    text = "" if (workbook := is_workbook(source)) else _text(source)
    found = Format.TABLE if workbook else detect(name, text)
    if found is Format.TABLE:
        tables = term_tables(source)
        return _Input(name, found, lambda: table_quads(tables))
    if found is Format.OBO:
        return _Input(name, found, lambda: obo_quads(name, text))
    if found is Format.JSON_LD:
        return _Input(name, found, lambda: jsonld_quads(name, text))
    return _open_xml(name, text) if found is Format.RDF_XML else _open_turtle(name, text, found)


def _open_xml(name: str, text: str) -> _Input:
    text, plain = rdfxml.checked(name, text)
    return _Input(
        name,
        Format.RDF_XML,
        lambda: _leniently(rdfxml.rewritten(text), RdfFormat.RDF_XML),
        (text, RdfFormat.RDF_XML) if plain else None,
    )


def _open_turtle(name: str, text: str, guess: Format) -> _Input:
    def careful() -> Iterator[Quad]:
        mended, file.format = turtle.mended(text, guess)
        return _leniently(mended, turtle.SYNTAXES[file.format])

    turtle.check_depth(name, text)
    direct = None if guess is Format.N_QUADS else (text, turtle.SYNTAXES[guess])
    file = _Input(name, guess, careful, direct)
    return file


def _leniently(text: str, syntax: RdfFormat) -> Iterator[Quad]:
    return repaired(parse(text, syntax, base_iri=BASE, lenient=True, rename_blank_nodes=True))


def _text(source: Source) -> str:
    """The file's characters, with Unix line ends so that multi-line literals do not vary."""
    declared = _LEGACY_XML.match(source.data)
    try:
        text = source.data.decode(declared[1].decode()) if declared else decode(source.data)
    except (LookupError, ValueError) as error:
        kind = LoadError if declared or b"rdf" in source.data[:1000] else NotAnOntology
        raise kind(
            f"{source.name} cannot be read as text. Save it as UTF-8. {SUPPORTED}"
        ) from error
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
