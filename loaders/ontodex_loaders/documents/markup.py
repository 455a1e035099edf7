"""The title and readable text of plain text, HTML and Markdown."""

import re
from collections import Counter

from ontodex_loaders.decoding import decode
from ontodex_loaders.documents.document import Document
from ontodex_loaders.documents.values import check_length
from ontodex_loaders.errors import LoadError, TooLarge
from ontodex_loaders.source import Source

MAX_OPEN_TAGS = 5_000

_UNSEEN = "script, style, template, noscript, iframe, svg, nav, select, [hidden]"
_BLOCKS = (
    "address, article, aside, blockquote, button, caption, dd, details, div, dl, dt, fieldset, "
    "figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, ol, "
    "p, pre, section, summary, table, td, th, tr, ul"
)
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*)")
_NEEDS_NO_END = re.compile(
    "area|base|br|col|dd|dt|embed|hr|img|input|li|link|meta|option|p|param|source|td|th|tr|track|"
    "wbr|path|circle|ellipse|line|polygon|polyline|rect|stop|use"
)
_LINE, _PARAGRAPH = "\u2028", "\u2029"
_FRONT_MATTER = re.compile(r"---[ \t]*\n(\w[\w-]*:.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_SETTING = re.compile(r"^(\w[\w-]*):[ \t]+([^\s|>].*)$", re.MULTILINE)


def read_text(source: Source) -> Document:
    return Document(source.name, "", _decoded(source))


def read_html(source: Source) -> Document:
    return Document(source.name, *_title_and_text(_decoded(source)))


def read_markdown(source: Source) -> Document:
    from markdown_it import MarkdownIt

    text = _decoded(source)
    check_length(len(text))
    metadata = {}
    if front := _FRONT_MATTER.match(text):
        metadata = {key: value.strip().strip("\"'") for key, value in _SETTING.findall(front[1])}
        text = text[front.end() :]
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    heading, text = _title_and_text(html)
    return Document(source.name, metadata.pop("title", heading), text, metadata)


def _decoded(source: Source) -> str:
    text = decode(source.data, source.name)
    if "\0" in text:
        raise LoadError("it holds NUL bytes, so it is not plain text. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _title_and_text(html: str) -> tuple[str, str]:
    from selectolax.lexbor import LexborHTMLParser

    _check_nesting(html)
    page = LexborHTMLParser(html)
    # Inner ones first, since removing an element frees everything inside it.
    for node in reversed(page.css(_UNSEEN)):
        node.decompose()
    # Without these marks the words of neighbouring cells and paragraphs would run together.
    for node in page.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    for node in page.css("br"):
        node.insert_after(_LINE)
    titles = (" ".join(node.text().split()) for node in page.css("title, h1"))
    paragraphs = (page.body.text() if page.body else "").split(_PARAGRAPH)
    tidy = (
        "\n".join(" ".join(line.split()) for line in paragraph.split(_LINE)).strip()
        for paragraph in paragraphs
    )
    return next(filter(None, titles), ""), "\n\n".join(filter(None, tidy))


def _check_nesting(html: str) -> None:
    """HTML's parsing rules take time quadratic in the number of open elements."""
    if html.count("<") <= MAX_OPEN_TAGS:
        return
    unclosed: Counter[str] = Counter()
    depth = 0
    for tag in _TAG.finditer(html):
        name = tag[2].lower()
        if _NEEDS_NO_END.fullmatch(name) or (tag[1] and not unclosed[name]):
            continue
        step = -1 if tag[1] else 1
        unclosed[name] += step
        depth += step
        if depth > MAX_OPEN_TAGS:
            raise TooLarge(f"its tags nest more than {MAX_OPEN_TAGS:,} deep. Save it as text.")
