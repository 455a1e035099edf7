"""Results as one page, in a notebook, and as pandas tables."""

import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

import ontodex
from browsers import STORIES, label_faults, open_tab, saved, watched
from ontodex.cli.main import main

CLOSING = "</script><!--<script>\"'"


@pytest.fixture(scope="module")
def result():
    return ontodex.cluster(ontodex.read_documents(STORIES), k=6, ontology="commodities")


def test_the_command_line_writes_one_page_that_needs_nothing_else(browser, tmp_path):
    report = tmp_path / "report.html"
    options = ["--ontology", "vehicles", "-k", "3", "--preset", "breaux", "--format", "html"]
    outcome = CliRunner().invoke(main, ["cluster", str(STORIES), *options, "-o", str(report)])
    assert outcome.exit_code == 0, outcome.output
    with watched(browser, report.as_uri(), offline=True, color_scheme="dark") as page:
        page.goto(report.as_uri())
        expect(page.locator(".tile")).to_have_count(3)
        page.locator(".typical a").first.click()
        page.wait_for_url(lambda url: "doc=" in url)
        [story] = [d for d in ontodex.read_documents(STORIES) if f"doc={d.id}" in page.url]
        expect(page.locator(".document .text")).to_contain_text(story.text[:200])
        page.keyboard.press("Escape")
        for title in ("Lattice", "Map", "Dendrogram"):
            open_tab(page, title)
            assert label_faults(page) == [], title
        page.get_by_label("Colour by").select_option("vehicle")
        expect(page.locator(".room")).to_contain_text("landcraft")
        assert "Coffee lost as island crossing fails" in report.read_text("utf-8")
        assert saved(page, "Save SVG").startswith("<svg")


def test_results_show_themselves_in_a_notebook(browser, stories, tmp_path):
    texts = [f"{CLOSING} {word}" for word in ("ship", "ferry", "truck", "bus")]
    stories.clustering().update(labels={0: CLOSING})
    shown = ontodex.cluster(texts, k=2, ontology="vehicles"), stories.clustering()
    notebook = tmp_path / "notebook.html"
    cells = "".join(one._repr_html_() for one in shown)
    notebook.write_text(f"<meta charset=utf-8>{cells}", "utf-8")
    with watched(browser, notebook.as_uri()) as page:
        page.goto(notebook.as_uri())
        for at, one in enumerate(shown):
            cell = page.frame_locator("iframe").nth(at)
            expect(cell.locator(".tile")).to_have_count(len(one.clusters))
            expect(cell.locator(".panel")).to_contain_text(CLOSING)
            cell.get_by_role("link", name="Lattice").click()
            expect(cell.locator(".node")).to_have_count(len(one.lattice))
        assert page.url == notebook.as_uri()


def test_a_result_is_a_table_of_documents_or_of_clusters(result):
    documents, clusters = result.to_frame(), result.to_frame("clusters")
    assert documents["title"].tolist() == [one.title for one in ontodex.read_documents(STORIES)]
    assert documents["cluster"].tolist() == result.labels.tolist()
    assert documents.groupby("label").size().to_dict() == dict(
        zip(clusters["label"], clusters["size"], strict=True)
    )
    with pytest.raises(ontodex.InvalidInput, match="'documents' or of 'clusters'"):
        result.to_frame("rows")
    with pytest.raises(ontodex.InvalidInput, match="the 90 documents"):
        result.to_html([])


def test_a_stored_table_follows_renames_arrivals_and_deletions(stories):
    run = stories.clustering()
    run.update(labels={0: "Mine"})
    stories.remove("story-01")
    stories.add([{"id": "late", "text": "More coffee."}])
    table, wanted = run.to_frame().set_index("id"), run.assignments().items
    assert table["cluster"].to_dict() == {one.id: one.cluster for one in wanted}
    assert set(table[table["cluster"] == 0]["label"]) == {"Mine"}


def test_the_map_has_the_cosines_of_the_clusters_mean_vectors():
    result = ontodex.cluster(ontodex.read_documents(STORIES), k=6)
    vectors = result.corpus.weighted.vectors
    sums = np.array([vectors[result.row_labels == at].sum(axis=0) for at in range(6)])
    units = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    assert result.model.similarities == pytest.approx(units @ units.T, abs=1e-3)
