"""The text layer of a PDF."""

import re
import threading
import unicodedata
from contextlib import closing
from typing import Any

from ontodex_loaders.documents.document import Document, NoText
from ontodex_loaders.documents.titles import stated_title
from ontodex_loaders.documents.values import check_length
from ontodex_loaders.errors import LoadError
from ontodex_loaders.source import Source

# PDFium is not thread-safe, even across documents. Its objects are closed under the lock too.
_PDFIUM = threading.Lock()

# PDFium puts U+0002 or U+FFFE where it takes a hyphen to end a line.
_BROKEN_WORD = re.compile(r"\b(\w+)(?:[\x02\ufffe\xad]\n?|-\n)(?=(\w+))")
_WORD = re.compile(r"\w+(?:-\w+)*")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_MARKS = {0x00: None, 0x02: "-", 0xFFFE: "-", 0xAD: None}


def read_pdf(source: Source) -> Document:
    with _PDFIUM:
        title, pages = _extract(source.data)
    if not any(pages):
        raise NoText("the PDF has no text layer; it may be a scan. Run OCR on it first.")
    metadata: dict[str, Any] = {"pages": len(pages)}
    if blank := pages.count(""):
        metadata["pages_without_text"] = blank
    text = re.sub("\r\n?", "\n", "\n\n".join(filter(None, pages))).translate(_LIGATURES)
    return Document(source.name, stated_title(title), mend_hyphens(text), metadata)


def mend_hyphens(text: str) -> str:
    """Join words broken at a line end. The hyphen stays where the rest of the text supports it."""
    # The underscore keeps the second half of a broken word from counting as a word.
    words = set(_WORD.findall(_BROKEN_WORD.sub("_", text).lower()))

    def mend(broken: re.Match[str]) -> str:
        left, right = broken[1].lower(), broken[2].lower()
        is_compound = left + right not in words and (
            f"{left}-{right}" in words
            or (left in words and right in words and min(len(left), len(right)) > 2)
            or not (left[-1] + right[0]).isalpha()
            or (broken[2][0].isupper() and not broken[1].isupper())
        )
        return broken[1] + "-" * is_compound

    return _BROKEN_WORD.sub(mend, text).translate(_MARKS)


def _extract(data: bytes) -> tuple[str, list[str]]:
    import pypdfium2

    pages, length = [], 0
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            for number in range(len(pdf)):
                with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
                    pages.append(layer.get_text_range().strip())
                length += len(pages[-1])
                check_length(length)
            try:
                return pdf.get_metadata_value("Title"), pages
            except UnicodeDecodeError:
                return "", pages
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise NoText("the PDF is encrypted. Save a copy with no password.") from error
        raise LoadError("it is cut off, damaged or not a PDF. Get a fresh copy.") from error
