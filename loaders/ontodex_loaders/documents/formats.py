"""The document formats, and which one a file is in."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from ontodex_loaders.archives import part_names
from ontodex_loaders.documents.columns import text_columns
from ontodex_loaders.documents.document import DEFAULT_FIELDS, Document, Fields, NoText, Skipped
from ontodex_loaders.documents.markup import read_html, read_markdown, read_text
from ontodex_loaders.documents.pdf import read_pdf
from ontodex_loaders.documents.records import Records
from ontodex_loaders.documents.structured import read_json, read_parquet, read_table
from ontodex_loaders.documents.word import BODY, read_docx
from ontodex_loaders.errors import LoadError
from ontodex_loaders.source import Source
from ontodex_loaders.tables import is_workbook

Reader = Callable[[Source, Fields], Iterable[Records | Skipped]]

# Input under these names has no path, so its id is a hash and one post never replaces another.
REQUEST_BODY = "(request body)"
STANDARD_INPUT = "(standard input)"


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    media_types: tuple[str, ...]
    read: Reader


def _whole(read: Callable[[Source], Document]) -> Reader:
    """The reader of a format in which a file is one document."""

    def records(source: Source, _fields: Fields) -> list[Records]:
        document = read(source)
        if source.name.startswith((REQUEST_BODY, STANDARD_INPUT)):
            document = replace(document, id="")
        return [Records(source.name, [document], whole_file=True)]

    return records


_OFFICE = "application/vnd.openxmlformats-officedocument."

FORMATS = {
    "JSON": Format((".json",), ("application/json",), read_json),
    "JSON Lines": Format(
        (".jsonl", ".ndjson"),
        ("application/x-ndjson", "application/ndjson", "application/jsonl"),
        read_json,
    ),
    "CSV": Format((".csv",), ("text/csv", "application/csv"), read_table),
    "TSV": Format((".tsv", ".tab"), ("text/tab-separated-values",), read_table),
    "xlsx": Format((".xlsx", ".xlsm", ".xlsb"), (_OFFICE + "spreadsheetml.sheet",), read_table),
    "xls": Format((".xls",), ("application/vnd.ms-excel",), read_table),
    "ods": Format((".ods",), ("application/vnd.oasis.opendocument.spreadsheet",), read_table),
    "Parquet": Format((".parquet",), ("application/vnd.apache.parquet",), read_parquet),
    "text": Format((".txt", ".text", ".rst"), ("text/plain",), _whole(read_text)),
    "Markdown": Format((".md", ".markdown"), ("text/markdown",), _whole(read_markdown)),
    "HTML": Format(
        (".html", ".htm", ".xhtml"), ("text/html", "application/xhtml+xml"), _whole(read_html)
    ),
    "PDF": Format((".pdf",), ("application/pdf",), _whole(read_pdf)),
    "docx": Format((".docx",), (_OFFICE + "wordprocessingml.document",), _whole(read_docx)),
}

_BY_SUFFIX = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}
_SUFFIX = re.compile(r"\.\d?[a-z][a-z0-9]{0,7}$")
_JSON_START = re.compile(r'\s*(\{\s*["\'}]|\[\s*[{"\]]|\{\s*\w*\s*(:|$))')
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)


def body_name(media_type: str | None) -> str:
    """A name under which to read a request's body. With an unknown type the content decides."""
    essence = (media_type or "").partition(";")[0].strip().lower()
    suffixes = (format.suffixes[0] for format in FORMATS.values() if essence in format.media_types)
    return REQUEST_BODY + next(suffixes, "")


def format_of(source: Source, fields: Fields) -> Format:
    """Binary formats are told by content, text formats by suffix, and by content if it has none."""
    suffix = _SUFFIX.search(source.name.lower())
    name = _binary_format(source) or (_BY_SUFFIX.get(suffix[0]) if suffix else _guess(source))
    if name is None:
        raise NoText(f"its format is not supported. Convert it to one of: {', '.join(FORMATS)}.")
    # Excel saves tab-separated tables as .txt.
    if name == "text" and _has_header(source, fields, "\t" if suffix else "[\t,;]"):
        name = "TSV"
    return FORMATS[name]


def is_json(source: Source) -> bool:
    """Whether the file will be read as JSON or JSON Lines, as it is."""
    if not source.data[:4096].lstrip().startswith((b"{", b"[")):
        return False
    try:
        return format_of(source, DEFAULT_FIELDS).read is read_json
    except LoadError:
        return False


def _binary_format(source: Source) -> str | None:
    if source.data.startswith(b"%PDF-"):
        return "PDF"
    if source.data.startswith(b"PAR1") and source.data.endswith(b"PAR1"):
        return "Parquet"
    if any(map(BODY.fullmatch, part_names(source))):
        return "docx"
    return "xlsx" if is_workbook(source) else None


def _guess(source: Source) -> str | None:
    if b"\0" in source.data and not source.data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return None
    start = _start(source)
    return "JSON" if _JSON_START.match(start) else "HTML" if _HTML_START.match(start) else "text"


def _has_header(source: Source, fields: Fields, delimiter: str) -> bool:
    cells = re.split(delimiter, _start(source).strip().partition("\n")[0])
    is_terse = all(len(cell.split()) <= 3 for cell in cells)
    return len(cells) > 1 and is_terse and bool(text_columns(cells, fields))


def _start(source: Source) -> str:
    """The ASCII characters at the start, which are the same in every supported encoding."""
    return source.data[:4096].replace(b"\0", b"").decode("ascii", "ignore")
