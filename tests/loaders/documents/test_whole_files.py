from concurrent.futures import ThreadPoolExecutor

import docx
import pytest

from loaders.documents.samples import pdf, read, saved, zipped
from ontodex_loaders.documents.document import Document
from ontodex_loaders.documents.pdf import mend_hyphens
from ontodex_loaders.errors import LoadError, TooLarge


def one(name, data):
    (document,) = read(name, data).documents
    return document


def test_text_is_kept_as_written_with_one_kind_of_line_end():
    assert one("x/a.txt", "<b>é\r\nb".encode("cp1252")) == Document("x/a.txt", "", "<b>é\nb")


def test_html_gives_what_a_reader_sees():
    page = (
        "<title>R&amp;D\n news</title><style>p {}</style><nav>Home<script>x</script></nav>"
        "<h1>Oil</h1><p>Tan<b>kers</b>\n wait<br>here<!-- no --><p hidden>no</p>"
        "<table><tr><td>a</td><td>b</td></tr></table><script>alert(1)</script>&lt;end&gt;"
    )
    text = "Oil\n\nTankers wait\nhere\n\na\n\nb\n\n<end>"
    assert one("a.html", page) == Document("a.html", "R&D news", text)


def test_html_that_is_deep_is_refused_and_html_that_is_long_is_not():
    with pytest.raises(TooLarge, match=r"a\.html: its tags nest"):
        one("a.html", "<div></span>" * 6_000)
    assert one("a.html", "<div><p>a<br></div>" * 6_000).text.count("a") == 6_000


def test_markdown_loses_its_marks_and_link_targets():
    body = "# Oil\n\n*Tankers* [wait](https://example.org/coffee).\n"
    assert one("a.md", body) == Document("a.md", "Oil", "Oil\n\nTankers wait.")
    document = one("a.md", f'---\ntitle: "Ports"\ndesk: energy\n---\n{body}')
    assert document == Document("a.md", "Ports", "Oil\n\nTankers wait.", {"desk": "energy"})


def test_a_pdf_gives_its_pages_with_broken_words_mended():
    data = pdf(["The inter-", "national café"], [], ["Page three"], title="Trade")
    text = "The international café\n\nPage three"
    assert one("a.bin", data) == Document(
        "a.bin", "Trade", text, {"pages": 3, "pages_without_text": 1}
    )
    assert one("a.pdf", pdf(["a"], title="Microsoft Word - draft3")).title == ""


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("agri-\ncul\ufffeture", "agriculture"),
        ("anti-\naircraft, anti-aircraft", "anti-aircraft, anti-aircraft"),
        ("sea\x02level, the level of the sea", "sea-level, the level of the sea"),
        ("air-\ncraft: air, craft, aircraft", "aircraft: air, craft, aircraft"),
        ("F-\n16 and Franco-\nGerman", "F-16 and Franco-German"),
        ("a dash -\nstays", "a dash -\nstays"),
    ],
)
def test_a_hyphen_at_a_line_end_stays_only_in_a_compound(broken, mended):
    assert mend_hyphens(broken) == mended


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf([]), "no text layer"),
        (pdf(["a"], locked=True), "encrypted"),
        (pdf(["a"])[:90], "cut off"),
    ],
)
def test_a_pdf_that_cannot_be_read_is_reported_by_name(data, cause):
    with pytest.raises(LoadError, match=rf"^2024/a\.pdf: .*{cause}"):
        read("2024/a.pdf", data)


def test_pdfs_can_be_read_from_many_threads():
    texts = [f"Report {number}" for number in range(100)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text: one("a.pdf", pdf([text])).text, texts)) == texts


def test_docx_gives_paragraphs_and_tables_in_order():
    word = docx.Document()
    word.core_properties.title = "Trade"
    word.add_paragraph("Tan").add_run("kers\twait").bold = True
    left, right = word.add_table(1, 2).rows[0].cells
    left.text = "café"
    right.add_table(1, 1).cell(0, 0).text = "nested"
    word.add_paragraph("End")
    text = "Tankers\twait\n\ncafé\n\nnested\n\nEnd"
    assert one("a.docx", saved(word.save)) == Document("a.docx", "Trade", text)


def test_docx_gives_the_text_as_revised_with_its_notes():
    body = (
        "<w:p><w:ins><w:t>new</w:t></w:ins><w:del><w:delText>old</w:delText></w:del>"
        "<mc:Choice><w:p><w:t>box</w:t></w:p></mc:Choice>"
        "<mc:Fallback><w:p><w:t>box</w:t></w:p></mc:Fallback></w:p>"
    )
    parts = {
        "[Content_Types].xml": "",
        "word/document.xml": body,
        "word/footnotes.xml": "<w:p><w:t>note</w:t></w:p>",
    }
    assert one("a.docx", zipped(parts)).text == "new\n\nbox\n\nnote"
    with pytest.raises(LoadError, match=r"a\.docx: it is damaged.*DTD"):
        one("a.docx", zipped({**parts, "word/document.xml": "<!DOCTYPE a []>" + body}))
