"""The lines of a CSV or TSV file, whatever its delimiter."""

import csv
import re
from collections.abc import Iterator, Set
from io import StringIO
from itertools import islice

from ontodex_loaders.archives import MAX_BYTES
from ontodex_loaders.tables.header import SEARCHED_ROWS, Line, count_known, find_header

_DELIMITERS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_SAMPLE = 1 << 20


def read_lines(text: str, known: Set[str]) -> list[Line]:
    """The non-empty lines, each numbered by where it starts in the file."""
    # The csv module's only limit is process-wide, and its default is below a long report's size.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    if stated := _SEP_LINE.match(text):
        delimiter, text = stated[1], text[stated.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda mark: _fit(text[:_SAMPLE], mark, known))
    lines = list(_split(text, delimiter))
    # Two stray quotes join the rows between them into one field, with their tabs.
    if delimiter == "\t" and any(
        line.fault or any("\t" in cell and "\n" in cell for cell in map(str, line.cells))
        for line in lines
    ):
        # Spreadsheets quote TSV fields. Databases do not, and then a quote is just a character.
        plain = list(_split(text, delimiter, quoted=False))
        if len({len(line.cells) for line in plain[find_header(plain, known) :]}) == 1:
            return plain
    return lines


def _fit(sample: str, delimiter: str, known: Set[str]) -> tuple[int, bool, float, int]:
    """The right delimiter lays bare the column names and gives rows as wide as the header."""
    lines = list(islice(_split(sample, delimiter), SEARCHED_ROWS))
    if not lines:
        return 0, False, 0, 0
    table = lines[find_header(lines, known) :]
    width = len(table[0].cells)
    regular = sum(len(line.cells) == width for line in table) / len(table)
    return count_known(table[0], known), width > 1 and regular > 0.5, regular, width


def _split(text: str, delimiter: str, *, quoted: bool = True) -> Iterator[Line]:
    reader = csv.reader(
        StringIO(text, newline=None),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,  # Otherwise one unclosed quote swallows the rest of the file.
    )
    while True:
        number = reader.line_num + 1
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            fault = (
                f"a quoted field is not closed properly by line {reader.line_num}. "
                'Close it, and double each quote inside it ("")'
            )
            yield Line(number, [], fault)
        else:
            if any(cells) and cells != ["```"]:  # the end of a table pasted from Markdown
                yield Line(number, cells)
