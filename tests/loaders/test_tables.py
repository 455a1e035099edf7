import csv
import io
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from loaders.documents.samples import saved, xlsx, zipped
from ontodex_loaders.errors import LoadError, TooLarge
from ontodex_loaders.source import Source
from ontodex_loaders.tables import read_tables

CLEAN = [{"term": "café", "broader": "drink, hot"}, {"term": "drink"}]


def tables(data, names=("term", "broader", "text")):
    return read_tables(Source("t.csv", data.encode() if isinstance(data, str) else data), names)


def values(data, **options):
    (table,) = tables(data, **options)
    assert not any(row.fault for row in table.rows)
    return [row.values for row in table.rows]


@pytest.mark.parametrize(
    "data",
    [
        'term,broader\ncafé,"drink, hot"\ndrink,\n',
        'term, broader\rcafé, "drink, hot"\rdrink',
        "term;broader\r\ncafé;drink, hot\r\ndrink;\r\n".encode("cp1252"),
        "term\tbroader\r\ncafé\tdrink, hot\r\ndrink\t\r\n".encode("utf-16"),
        '"term"\t"broader"\n"café"\t"drink, hot"\n"drink"\t""\n',
        "term|broader\ncafé|drink, hot\ndrink|\n",
        "sep=:\nterm:broader\ncafé:drink, hot\ndrink:\n",
        "Our terms, 2024\n\nterm;broader\n\ncafé;drink, hot\n;\ndrink;\n\n",
        "Title:;Drinks\nterm;broader\ncafé;drink, hot\nterm;broader\ndrink;\n",
        ";term;;broader;\n;café;;drink, hot;\n;drink;;;\n",
        '```csv\nterm,broader\ncafé,"drink, hot"\ndrink,\n```\n',
        xlsx(
            a=[
                [],
                [None, "Terms"],
                [None, "term", "broader"],
                [None, *CLEAN[0].values()],
                [None, "drink"],
            ]
        ),
    ],
)
def test_tables_read_as_the_clean_file_however_they_are_saved(data):
    assert values(data) == CLEAN
    assert tables(data)[0].columns == ["term", "broader"]


CELLS = st.text('ab é,;|\t"\n', min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1), st.sampled_from(",;\t|"))
def test_whatever_the_csv_module_writes_is_read_back(rows, delimiter):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows([("term", "text"), *rows])
    assert [tuple(row.values()) for row in values(buffer.getvalue())] == rows


def test_rows_carry_the_line_on_which_they_start():
    (table,) = tables('sep=,\nTitle\nterm,text\na,"1\n2"\n\nb,3\n')
    assert [row.line for row in table.rows] == [4, 7]
    (sheet,) = tables(xlsx(a=[[], ["term"], [], ["a"]]))
    assert [row.line for row in sheet.rows] == [4]


def test_one_column_keeps_its_commas_and_a_field_can_be_long():
    assert values("text\na, b; c\n" + "d" * 200_000) == [
        {"text": "a, b; c"},
        {"text": "d" * 200_000},
    ]


def test_a_header_of_unknown_names_is_found_by_its_width():
    assert values("Export\nnr;art;wort\n1;text;x\n2;bild;y\n")[0] == {
        "nr": "1",
        "art": "text",
        "wort": "x",
    }


def test_repeated_and_missing_names_lose_no_column():
    assert values(",term,term\n0,a,b\n") == [{"column 1": "0", "term": "a", "term 2": "b"}]


def test_unquoted_tsv_keeps_its_quotes():
    assert values('term\ttext\na\t"Yes" she said\nb\t"open\n') == [
        {"term": "a", "text": '"Yes" she said'},
        {"term": "b", "text": '"open'},
    ]


def test_stray_delimiters_and_quotes_are_faults_of_their_rows():
    (table,) = tables('term,text\na,b,c\nd,e\nf,"open\ng,h\n')
    assert [(row.line, row.fault[:14]) for row in table.rows] == [
        (2, "it has 3 field"),
        (3, ""),
        (4, "a quoted field"),
    ]


def test_visible_sheets_are_tables_with_typed_cells():
    rows = [["term", "n", "day"], [17.0, 1.5, date(2024, 1, 31)]]
    first, second = tables(xlsx(a=rows, empty=[], hidden=rows, b=rows))
    assert (first.where, second.where) == ("t.csv, sheet 'a'", "t.csv, sheet 'b'")
    assert list(map(repr, first.rows[0].values.values())) == ["17", "1.5", "'2024-01-31'"]


def ods(*rows):
    """Each row is a text, with how many times it repeats down and across."""
    xml = "".join(
        f'<table:table-row table:number-rows-repeated="{down}">'
        f'<table:table-cell table:number-columns-repeated="{across}"'
        + (f' office:value-type="string"><text:p>{text}</text:p>' if text else ">")
        + "</table:table-cell></table:table-row>"
        for text, down, across in rows
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="a">{xml}</table:table>',
        }
    )


def test_an_opendocument_sheet_is_read_without_its_empty_padding():
    data = ods(("term", 1, 1), ("tea", 2, 1), ("", 1_000_000, 1024))
    assert values(data) == [{"term": "tea"}] * 2


def test_repeats_that_would_fill_memory_are_refused():
    cells = '<c t="s"><v>0</v></c>' * 2_000
    text = f"<si><t>{'x' * 100_000}</t></si>"
    shared = zipped({"xl/workbook.xml": "", "xl/sharedStrings.xml": text, "xl/a.xml": cells})
    for data in (shared, ods(("x", 1_000_000, 90)), ods(("x" * 100_000, 2_000, 1))):
        with pytest.raises(TooLarge):
            tables(data)


def test_a_far_off_cell_is_refused_before_memory_is_spent():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD5000"] = "term"
    with pytest.raises(TooLarge, match="column 16,384 and row 5,000"):
        tables(saved(workbook.save))


@pytest.mark.parametrize(
    "data", [xlsx(a=[["term"]])[:900], b"\0\1\2", zipped({"xl/workbook.xml": "<"})]
)
def test_what_is_not_a_table_is_refused_by_name(data):
    with pytest.raises(LoadError, match=r"^t\.csv "):
        tables(data)
