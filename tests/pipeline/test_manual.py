"""The pages on ontologies and subjects say what the product does."""

import re
from pathlib import Path

import pytest

import ontodex
from text.small_ontologies import concepts, load

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    found = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("page", ["ontologies.md", "subjects.md"])
def test_the_python_examples_run(page):
    for block in blocks(page, "python"):
        exec(block, {})


@pytest.mark.parametrize(
    ("language", "text", "parent"), [("xml", "drones", "aircraft"), ("csv", "mocha", "drink")]
)
def test_the_sample_files_load(tmp_path, language, text, parent):
    (path := tmp_path / "sample").write_text(blocks("ontologies.md", language)[0])
    ontology = ontodex.load_ontology(path)
    [match] = ontology.annotate(text)
    assert list(map(ontology.label, ontology.broader(match.concept))) == [parent]


def test_the_table_of_matches_is_true():
    page = (DOCS / "subjects.md").read_text(encoding="utf-8")
    rows = page.split("| Does not match |\n")[1].split("\n\n")[0].splitlines()[1:]
    assert rows
    for row in rows:
        labels, matching, others = (cell.strip().split("; ") for cell in row.split("|")[1:4])
        ontology = load(concepts(labels))
        assert all(ontology.annotate(f"Of the {text} we know.") for text in matching), row
        assert not any(ontology.annotate(f"Of the {text} we know.") for text in others), row
