import gzip
import json
import sys
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

from loaders.documents.samples import pdf, read, saved, xlsx, zipped
from ontodex_loaders.documents.document import Document, Fields
from ontodex_loaders.documents.formats import FORMATS, body_name
from ontodex_loaders.documents.read import read_documents
from ontodex_loaders.errors import LoadError, TooLarge
from ontodex_loaders.files import read_paths
from ontodex_loaders.source import Source

RECORDS = [
    {"id": 17, "title": "Café", "text": "Prices rose, again", "desk": "food"},
    {"id": 18, "title": "Oil", "text": "", "desk": "energy"},
]
DOCUMENTS = [
    Document("17", "Café", "Prices rose, again", {"desk": "food"}),
    Document("18", "Oil", "", {"desk": "energy"}),
]
ROWS = [list(RECORDS[0]), *(list(record.values()) for record in RECORDS)]
LINES = "\r\n\r\n".join(map(json.dumps, RECORDS))
TSV = "\n".join("\t".join(map(str, row)) for row in ROWS)
PARQUET = saved(lambda to: pyarrow.parquet.write_table(pyarrow.Table.from_pylist(RECORDS), to))
SAVED = {
    "a.json": json.dumps(RECORDS, indent=2),
    "wrapper.JSON": json.dumps({"documents": RECORDS}).encode("utf-16"),
    "a.jsonl": LINES.encode("utf-8-sig"),
    "lines.json": LINES,
    "array.jsonl": json.dumps(RECORDS, indent=2),
    "a.jsonl.gz": gzip.compress(LINES.encode()),
    "windows.csv": (
        "Stories;;;\r\n;;;\r\nID;Title;Text;desk\r\n17;Café;Prices rose, again;food\r\n"
        ";;;\r\n18;Oil;;energy\r\n"
    ).encode("cp1252"),
    "a.tsv": TSV,
    "excel.txt": TSV.encode("utf-16"),
    "a.xlsx": xlsx(a=ROWS),
    "workbook.csv": xlsx(a=ROWS[:2], b=[ROWS[0], ROWS[2]]),
    "a.parquet": PARQUET,
}


def wheres(batch):
    return [entry.where for entry in batch.skipped]


@pytest.mark.parametrize("name", SAVED)
def test_every_record_format_gives_the_same_documents(name):
    assert read(name, SAVED[name]).documents == DOCUMENTS


@pytest.mark.parametrize("name", sorted(SAVED.keys() - {"windows.csv"}))
def test_a_body_of_unknown_type_is_told_by_content(name):
    assert read(body_name("application/x-www-form-urlencoded"), SAVED[name]).documents == DOCUMENTS


def test_one_text_body_does_not_replace_another():
    name = body_name("Text/Plain; charset=utf-8")
    first, again, other = (read(name, text).documents[0] for text in ("{a}", "{a}", "b"))
    assert first.text == "{a}"
    assert first.id == again.id != other.id


def test_broken_json_of_unknown_type_is_not_taken_for_text():
    with pytest.raises(LoadError, match="not valid JSON at line 1"):
        read(body_name(None), '{"text": "cut')


def test_json_lines_split_at_line_feeds_only():
    text = "a\u2028b\x85c"
    line = json.dumps({"text": text}, ensure_ascii=False)
    assert [d.text for d in read("a.jsonl", f'{line}\n"d"\n').documents] == [text, "d"]


def test_json_as_python_writes_it_is_read():
    record = {"id": 10**22 + 1, "text": "cut \ud83d", "score": float("nan")}
    expected = Document(str(10**22 + 1), "", "cut \ufffd", {"score": None})
    assert read("a.json", json.dumps(record)).documents == [expected]
    assert (
        read("a.json", json.dumps([{**record, "text": "", "score": 1}])).documents[0].id
        == expected.id
    )


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": "b\n{"text": "c"}', "not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n\n{"id": 2}\n{"text": "c"}', "'text' is missing"),
        ("a.csv", "id,text\n1,a\n2,b,b\n3,c\n", "3 fields and the header has 2"),
        ("a.csv", "id,text\n1,a\n1,b\n3,c\n", "already used by a.csv, line 2"),
    ],
)
def test_one_bad_record_is_named_by_line_or_skipped(name, data, cause):
    with pytest.raises(LoadError, match=f"^{name}, line 3: .*{cause}"):
        read(name, data)
    batch = read(name, data, skip_bad=True)
    assert [document.text for document in batch.documents] == ["a", "c"]
    assert wheres(batch) == [f"{name}, line 3"]


def test_deep_json_is_refused():
    with pytest.raises(TooLarge, match="nested more than 32"):
        read("a.json", '{"text": "", "x": ' + "[" * 100_000 + "]" * 100_000 + "}")


def test_several_text_columns_need_a_choice():
    table = "summary,body\na,b\n"
    with pytest.raises(LoadError, match=r"^a\.csv: .*'summary', 'body'.*--text-field"):
        read("a.csv", table)
    assert read("a.csv", table, fields=Fields(text="body")).documents[0].metadata == {
        "summary": "a"
    }


def test_a_table_of_titles_uses_them_as_its_text():
    assert read("a.csv", "id,title\n1,Bronze axes\n").documents == [
        Document("1", "", "Bronze axes")
    ]


def test_a_table_with_no_header_does_not_lose_its_first_row():
    with pytest.raises(LoadError, match="Add a header row"):
        read("a.csv", "1,Coffee prices rose again today\n2,Oil prices fell again today\n")


def test_totals_units_and_sheets_of_notes_are_listed_as_skipped():
    rows = [["id", "text", "cost"], [None, None, "$"], [1, "a", 5], ["Total", None, 5]]
    batch = read(
        "a.xlsx", xlsx(notes=[["Read me"], ["This was exported by the desk today"]], b=rows)
    )
    assert [document.id for document in batch.documents] == ["1"]
    assert wheres(batch) == [
        "a.xlsx, sheet 'notes'",
        "a.xlsx, sheet 'b', line 2",
        "a.xlsx, sheet 'b', line 4",
    ]


def test_a_folder_and_its_archive_give_the_same_ids_and_list_what_was_left_out(tmp_path):
    files = {
        "2023/report.pdf": pdf(["Old"]),
        "2024/photo.png": b"\x89PNG\0",
        "2024/report.pdf": pdf(["New"]),
        "2024/scan.pdf": pdf([]),
        "README": b"Plain",
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    batch = read_documents(read_paths([tmp_path]))
    assert batch == read("all.zip", zipped(files))
    assert {document.id: document.text for document in batch.documents} == {
        "2023/report.pdf": "Old",
        "2024/report.pdf": "New",
        "README": "Plain",
    }
    assert wheres(batch) == ["2024/photo.png", "2024/scan.pdf"]


def test_members_of_two_archives_stay_apart():
    batch = read_documents([Source(name, zipped({"a.txt": name})) for name in ("x.zip", "y.zip")])
    assert [document.id for document in batch.documents] == ["x.zip/a.txt", "y.zip/a.txt"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.png", b"\x89PNG", "not supported.*PDF"),
        ("a.json", b" ", "empty"),
        ("a.csv", b"id,text\n", "no rows"),
        ("a.zip", zipped({}), "no files"),
        ("a.txt", b"\0\1", "not plain text"),
        ("a.docx", b"words", "not a docx"),
        ("a.parquet", PARQUET[:-20], "not a readable Parquet"),
    ],
)
def test_a_file_that_gives_nothing_is_refused_by_name(name, data, cause):
    with pytest.raises(LoadError, match=f"^{name}: .*{cause}"):
        read(name, data)
    assert wheres(read(name, data, skip_bad=True)) == [name]


def test_parquet_without_its_package_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(LoadError, match="pip install pyarrow"):
        read("a.parquet", PARQUET)


def test_the_reference_page_lists_every_suffix_and_media_type():
    page = (Path(__file__).parents[3] / "docs" / "documents.md").read_text(encoding="utf-8")
    names = [name for row in FORMATS.values() for name in row.suffixes + row.media_types]
    assert [name for name in names if f"`{name}`" not in page] == []


def test_reuters_reads_as_the_standard_library_reads_it(data):
    path = data / "corpora" / "reuters-21578.jsonl.gz"
    records = map(json.loads, gzip.decompress(path.read_bytes()).rstrip().split(b"\n"))
    expected = [Document(str(r.pop("id")), r.pop("title"), r.pop("text"), r) for r in records]
    assert len(expected) == 21_578
    assert read_documents(read_paths([path])).documents == expected
