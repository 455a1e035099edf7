import pytest

from ontodex_loaders.cxt import read_cxt
from ontodex_loaders.errors import LoadError
from ontodex_loaders.source import Source

CLEAN = "B\n\n2\n3\n\n1\ncafé au lait\nhot\nsweet\nmilk\nX..\nX.X\n"
READ = ["1", "café au lait"], ["hot", "sweet", "milk"], [[True, False, False], [True, False, True]]
SAVED = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r").encode(),
    "DOS end mark": CLEAN.encode() + b"\x1a",
    "no last line end": CLEAN.strip().encode(),
    "blank lines around": f"\n\n{CLEAN}\n\n".encode(),
    "double spaced": CLEAN.replace("\n", "\n\n").encode(),
    "padded": CLEAN.replace("\n", " \t\n ").encode(),
    "small x": CLEAN.replace("X", "x").encode(),
    "spaced marks": CLEAN.replace("X.X", "X . X").encode(),
    "named": CLEAN.replace("B\n", "B\nDrinks").encode(),
    "named by a number": CLEAN.replace("B\n", "B\n2024").encode(),
    "no name line": CLEAN.replace("B\n", "B").encode(),
    "no blank after the counts": CLEAN.replace("3\n\n", "3\n").encode(),
    "no blank lines": CLEAN.replace("\n\n", "\n").encode(),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(saved):
    assert read_cxt(Source("drinks.cxt", saved)) == READ


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "first line must be B"),
        ("<html>Not found</html>", "first line must be B"),
        ("B\n", "lacks its counts"),
        ("B\n\n2\nthree\n", "lacks its counts"),
        ("B\n\n2\n3", "needs 7 lines"),
        ("B\n\n999999999999\n3\n\na\n", "999,999,999,999 objects"),
        (CLEAN.removesuffix("X.X\n"), "has 6"),
        (CLEAN + "XXX\n", "has 8"),
        (CLEAN.replace("X..", "X."), "line 11: the row has 2 marks"),
        (CLEAN.replace("X.X", "X?X"), "line 12: .* not '\\?'"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(LoadError, match=f"drinks.cxt.*{cause}"):
        read_cxt(Source("drinks.cxt", text.encode()))
