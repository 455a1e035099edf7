import re

from hypothesis import given

from lattice.contexts import contexts, named
from ontodex.lattice.context import Context
from ontodex.lattice.export import to_cxt, to_dot
from ontodex.lattice.lattice import build_lattice
from ontodex_loaders.cxt import read_cxt
from ontodex_loaders.source import Source


def read_back(context):
    return read_cxt(Source("out.cxt", to_cxt(context).encode()))


def test_cxt_has_burmeisters_layout():
    assert to_cxt(named([[1, 0, 1], [0, 0, 1]])) == "B\n\n2\n3\n\ng0\ng1\nm0\nm1\nm2\nX.X\n..X\n"


@given(contexts())
def test_cxt_reads_back(context):
    assert read_back(context) == (context.objects, context.attributes, context.incidence.tolist())


def test_odd_names_do_not_shift_the_lines_of_cxt():
    context = Context(["", "two\r\nlines", "7"], ["X.", ""], [[1, 0], [0, 1], [1, 1]])
    assert read_back(context) == (["", "two lines", "7"], ["X.", ""], context.incidence.tolist())


def test_dot_has_reduced_labels_and_upward_edges():
    dot = to_dot(build_lattice(Context(["tea", "mocha"], ["drink", "coffee"], [[1, 0], [1, 1]])))
    labels = re.findall(r'(\d) \[label="(.*)"\]', dot.replace('" + "', ""))
    assert labels == [("0", r"drink\n[tea]"), ("1", r"coffee\n[mocha]")]
    assert re.findall(r"\d -> \d", dot) == ["1 -> 0"]
    assert "Iceberg" not in dot


def test_dot_says_when_it_shows_an_iceberg():
    assert "at least 2 objects" in to_dot(build_lattice(named([[1], [0]]), min_support=2))


def test_names_stay_text_in_dot():
    dot = to_dot(build_lattice(Context([], ['"]; 9 -> 9\n<b>&lt; \\N\\'], [])))
    assert r'0 [label="\"]; 9 -> 9 <b>&amp;lt; \\N\\"];' in dot
