"""What a person does in the explorer, checked against the Python API."""

import csv
import io
import json
import re

from playwright.sync_api import expect

from browsers import STORIES, label_faults, open_tab, press, saved, settle, watched
from servers import serving

DRINKS = "term,broader\ndrink,\ncoffee,drink\ncocoa,drink\ncereal,\nrice,cereal\nwheat,cereal\n"


def upload(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_from_an_empty_service_through_every_view_a_swap_and_a_query(page, service, visit):
    visit("")
    page.get_by_label("Collection name").fill("my news")
    page.get_by_label("Documents", exact=True).set_input_files(STORIES)
    page.locator("select[name=ontology]").select_option("vehicles")
    page.locator("[name=k]").fill("3")
    press(page, "Cluster the documents")
    expect(page.locator(".tile")).to_have_count(3)
    news = service.index.collection("my news")
    first = news.clustering().info()
    assert (first.ontology, first.document_count) == ("vehicles", 90)
    assert set(page.locator(".entry .title").all_inner_texts()) == {c.label for c in first.clusters}

    open_tab(page, "Compare")
    expect(page.get_by_text("There is only one clustering")).to_be_visible()
    open_tab(page, "Set up")
    page.locator("select[name=ontology]").select_option("commodities")
    press(page, "Swap")
    expect(page.locator(".tile")).to_have_count(3)
    assert news.info().ontology == "commodities"

    for title in ("Clusters", "Lattice", "Map", "Dendrogram", "Compare"):
        open_tab(page, title)
        assert label_faults(page) == [], title
    comparison = news.clustering().compare(first.id)
    expect(page.locator(".figure b").first).to_have_text(f"{comparison.gamma.value:.2f}")
    assert page.locator(".band").count() == len(comparison.flows)
    page.locator(".end rect").first.click()
    page.locator(".panel summary").first.click()
    expect(page.locator(".panel [data-document]").first).to_be_visible()

    open_tab(page, "Ontology")
    expect(page.locator(".figure b").nth(1)).to_have_text(str(news.coverage().used))

    open_tab(page, "Search")
    page.get_by_role("combobox", name="Query").fill("bever")
    page.get_by_role("option", name="beverage crop").click()
    expect(page.locator("b[role=status]")).to_have_text("30 documents")
    page.locator(".tally").get_by_role("link", name="cocoa", exact=True).first.click()
    expect(page.locator("b[role=status]")).to_have_text("15 documents")

    open_tab(page, "SPARQL")
    for title in page.locator(".chips a").all_inner_texts():
        page.get_by_role("link", name=title).click()
        settle(page)
        expect(page.locator(".actions b")).to_have_text(re.compile(r"^[1-9].* rows?|A graph"))
    page.get_by_label("Query").fill("SELECT ?c ?size { ?c a odx:Cluster ; odx:size ?size }")
    page.keyboard.press("Control+Enter")
    expect(page.locator("tbody tr")).to_have_count(3)
    clusters = news.clustering().clusters
    assert set(page.locator("td:first-child").all_inner_texts()) == {c.label for c in clusters}
    rows = csv.DictReader(io.StringIO(saved(page, "CSV")))
    assert sorted(int(row["size"]) for row in rows) == sorted(c.size for c in clusters)


def test_an_uploaded_ontology_is_previewed_replaced_and_rolled_back(page, service, visit):
    visit("")
    page.get_by_label("Collection name").fill("pantry")
    records = [json.loads(line) for line in STORIES.read_text().splitlines()]
    dropped = page.evaluate_handle(
        """(records) => {
          const transfer = new DataTransfer();
          for (const { id, text } of records) transfer.items.add(new File([text], `${id}.txt`));
          return transfer;
        }""",
        records[:30],
    )
    page.locator(".drop").first.dispatch_event("drop", {"dataTransfer": dropped})
    page.locator("select[name=ontology]").select_option(label="Upload your own…")
    page.get_by_label("Ontology files", exact=True).set_input_files(upload("food.csv", DRINKS))
    press(page, "Cluster the documents")
    expect(page.locator(".tile").first).to_be_visible()
    pantry = service.index.collection("pantry")
    assert (len(pantry), pantry.info().ontology) == (30, "food")

    open_tab(page, "Ontology")
    newer = upload("food.csv", DRINKS + "copper,\n")
    page.get_by_label("Ontology files", exact=True).set_input_files(newer)
    press(page, "Preview the changes")
    expect(page.get_by_text("copper, under no parent")).to_be_visible()
    assert pantry.info().ontology_version == 1
    press(page, "Use this version")
    expect(page.get_by_text("2 (active)")).to_be_visible()
    press(page, "Roll back to version 1")
    expect(page.get_by_text("1 (active)")).to_be_visible()
    assert pantry.info().ontology_version == 1

    missing = page.locator("button.chip").first
    word = missing.evaluate("(chip) => chip.firstChild.textContent")
    missing.click()
    page.keyboard.type("cereal")
    page.get_by_role("option", name="cereal").click()
    expect(page.get_by_text(f"“{word}” matches cereal")).to_be_visible()
    assert [match.label for match in pantry.ontology.annotate(word)] == ["cereal"]


def test_clusters_are_joined_entered_renamed_and_split(page, stories, visit):
    visit("stories/clusters")
    page.get_by_role("slider", name="Level").fill("2")
    expect(page.locator(".tile")).to_have_count(2)
    page.locator(".tile:not([data-cluster])").first.click()
    expect(page.locator(".tile:not([data-cluster])")).to_have_count(0)
    expect(page.locator(".tile").first).to_be_visible()  # The view is blank between drawings.
    assert 1 < page.locator(".tile").count() < 6
    id = int(page.locator(".tile").first.get_attribute("data-cluster"))
    page.locator(".tile").first.click()
    page.get_by_role("textbox", name="Name").fill("Mine")
    press(page, "Rename")
    expect(page.get_by_role("heading", name="Mine")).to_be_visible()
    assert stories.clustering().clusters[id].label == "Mine"
    press(page, "Split in two")
    expect(page.locator(".tile")).to_have_count(7)


def test_a_search_says_why_a_term_finds_nothing(page, stories, visit):
    visit("stories/search?q=coff*")
    expect(page.locator("p.note")).to_contain_text("There are no wildcards")


def test_a_document_shows_its_matches_and_takes_verdicts(page, stories, visit):
    stories.add([{"id": "a/b ?#", "text": "🙂🙂 𝒜 Arabica and 🙂 durum sold well."}])
    visit("stories/search?q=sold+well+arabica+durum")
    assert {"Arabica", "durum"} <= set(page.locator(".hit mark").all_inner_texts())
    page.locator(".hit a").click()
    expect(page.locator(".text .match")).to_have_text(["Arabica", "durum"])
    page.locator(".text .match").first.click()
    expect(page.locator(".ancestry")).to_contain_text("arabica → coffee → beverage crop")
    press(page, "Accept arabica")
    expect(page.get_by_role("button", name="Undo arabica")).to_be_visible()
    press(page, "Reject durum")
    expect(page.locator(".document s")).to_have_text("durum")
    assert [(s.label, s.accepted) for s in stories.get("a/b ?#").subjects] == [("arabica", True)]
    press(page, "Undo durum")
    expect(page.get_by_role("button", name="Reject durum")).to_be_visible()
    page.get_by_text("Add a subject").click()
    page.get_by_role("combobox", name="Concept").fill("gold")
    page.locator("[role=option]").first.click()
    expect(page.get_by_role("button", name="Undo gold")).to_be_visible()
    page.keyboard.press("Escape")
    page.wait_for_url(lambda url: "doc=" not in url)
    page.locator(".hit a").click()
    page.locator(".text .match").first.click()
    page.locator(".ancestry").get_by_role("link", name="coffee").click()
    expect(page.locator(".concept h2")).to_have_text("coffee")


def test_the_tabs_leave_a_clustering_once_it_is_deleted(page, stories, visit):
    other = stories.cluster(2, publish=False)
    visit(f"stories/setup?run={other.id}")
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("row", name="2 clusters").get_by_role("button", name="Delete").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    open_tab(page, "Clusters")
    expect(page.locator(".tile")).to_have_count(6)


def test_a_slow_answer_does_not_replace_that_of_a_later_query(page, stories, visit):
    held = []
    page.route(re.compile("/api/.*/sparql"), lambda route: held.append(route), times=1)
    visit("stories/sparql?query=ASK{}")
    page.get_by_label("Query").fill("SELECT ?size { ?c odx:size ?size }")
    press(page, "Run")
    expect(page.locator(".actions b")).to_have_text("6 rows")
    with page.expect_request_finished():
        held[0].continue_()
    settle(page)
    assert page.inner_text(".actions b") == "6 rows"


def test_errors_say_what_to_do_and_keep_what_was_entered(browser, service):
    with watched(browser, service.url, expected=["status of 400"]) as page:
        page.goto(f"{service.url}/#/nowhere/map")
        page.get_by_role("link", name="See those that there are").click()
        page.get_by_label("Collection name").fill("faulty")
        page.locator("select[name=ontology]").select_option("vehicles")
        press(page, "Cluster the documents")
        expect(page.get_by_role("alert")).to_contain_text("Choose some documents")
        page.get_by_label("Documents", exact=True).set_input_files(upload("cut.json", '[{"text":'))
        press(page, "Cluster the documents")
        expect(page.get_by_role("alert")).to_contain_text("cut.json")
        expect(page.get_by_label("Collection name")).to_have_value("faulty")
        page.goto(f"{service.url}/#/faulty/lattice")
        expect(page.get_by_text("has no clustering yet")).to_be_visible()
        page.goto(f"{service.url}/#/faulty/search?q=(ship")
        expect(page.locator("main [role=alert]")).to_contain_text("never closed")


def test_a_read_only_token_under_a_prefix_shows_all_and_offers_no_change(browser, tmp_path):
    settings = {"prefix": "/tools/odx", "token": "may-write", "read_token": "may-read"}
    with serving(tmp_path, **settings) as service:
        news = service.index.collection("news", ontology="commodities")
        news.add(STORIES, minimal=True)
        news.correct(action="synonym", label="joe", concept="coffee")
        news.cluster(3)
        news.cluster(6)
        with watched(browser, service.url, expected=["status of 401"]) as page:
            addresses = []
            page.on("request", lambda request: addresses.append(request.url))
            page.goto(service.url)
            for token, heading in (("mistyped", "needs a token"), ("may-read", "is wrong")):
                expect(page.get_by_role("heading", name=heading)).to_be_visible()
                page.locator("[type=password]").fill(token)
                press(page, "Continue")
            page.get_by_role("link", name="news").click()
            page.locator(".tile").first.click()
            page.locator(".panel [data-document]").first.click()
            expect(page.locator(".document .row").first).to_be_visible()
            buttons = set(page.locator("button").all_inner_texts())
            press(page, "Close")
            for title in page.locator("nav a").all_inner_texts():
                open_tab(page, title)
                if title == "Ontology":  # Its coverage and corrections arrive after the view.
                    expect(page.get_by_text("Frequent terms that it lacks")).to_be_visible()
                    expect(page.get_by_text("“joe” matches coffee")).to_be_visible()
                    assert not page.locator("button.chip").count()
                buttons |= set(page.locator("button").all_inner_texts())
            assert {"Save SVG", "Run", "Turtle"} <= buttons
            changes = {"Rename", "Split in two", "Accept", "Swap", "Cluster", "Delete", "Add"}
            assert not buttons & (changes | {"Preview the changes", "Cluster and compare", "Undo"})
            assert len(saved(page, "JSON Lines, with subjects and clusters").splitlines()) == 90
            assert not [address for address in addresses if "may-read" in address]
