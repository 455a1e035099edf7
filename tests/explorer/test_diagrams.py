"""What the diagrams show, and how they are worked."""

import random
from itertools import combinations
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import ontodex
from browsers import label_faults, open_tab, saved, settle

DIAGRAMS = "Clusters", "Lattice", "Map", "Dendrogram", "Compare"
MARKUP = "<img src=x onerror=alert(1)></svg>&amp;"


def test_a_lattice_node_lights_what_is_above_and_below_it(page, stories, visit):
    lattice = stories.clustering().lattice
    visit("stories/lattice")
    assert page.locator(".node").count() == len(lattice)
    assert page.locator("path.line").count() == len(lattice.edges)
    for node in lattice:
        page.locator(".node circle").nth(node.id).click()
        own = set(node.extent)
        related = [own <= set(other.extent) or own >= set(other.extent) for other in lattice]
        lit = page.locator(".node").evaluate_all("(all) => all.map((n) => n.matches('.lit'))")
        assert lit == related


def test_the_lattice_narrows_by_support_theta_branch_and_map_selection(page, stories, visit):
    run, nodes = stories.clustering(), page.locator(".node")
    narrowed = [
        run.lattice_of(min_support=2),
        run.lattice_of(theta=0.7),
        run.lattice_of(branch="grain"),
        run.lattice_of([0, 1]),
    ]
    assert all(len(one) < len(run.lattice) for one in narrowed)
    visit("stories/lattice")
    page.get_by_role("slider", name="Support").fill("2")
    settle(page)  # Two lattices may be of one size, so a count does not show that it was redrawn.
    expect(nodes).to_have_count(len(narrowed[0]))
    page.get_by_role("slider", name="Theta").fill("0.7")
    settle(page)
    expect(nodes).to_have_count(len(narrowed[1]))
    page.get_by_label("To a branch").fill("grain")
    page.locator("[role=option]").first.click()
    expect(page.get_by_role("link", name="Branch: grain")).to_be_visible()
    expect(nodes).to_have_count(len(narrowed[2]))
    open_tab(page, "Map")
    for cluster in (0, 1):
        page.locator(f".place[data-cluster='{cluster}'] circle").click()
    page.get_by_role("link", name="Open their lattice").click()
    settle(page)
    expect(nodes).to_have_count(len(narrowed[3]))
    page.go_back()
    expect(page.locator(".place[aria-pressed=true]")).to_have_count(2)


def test_the_keyboard_moves_chooses_and_zooms_and_the_address_keeps_it(page, stories, visit):
    visit("stories/lattice")
    page.get_by_role("slider", name="Theta").focus()
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    chosen = page.locator(".node[aria-pressed=true]")
    name, width = chosen.get_attribute("aria-label"), chosen.bounding_box()["width"]
    assert name != page.locator(".node").first.get_attribute("aria-label")
    page.keyboard.press("+")
    assert chosen.bounding_box()["width"] > 1.3 * width
    page.reload()
    expect(chosen).to_have_attribute("aria-label", name)
    page.get_by_role("slider", name="Support").press("ArrowRight")
    page.wait_for_url("**support=1")
    settle(page)
    expect(page.get_by_role("slider", name="Support")).to_be_focused()


def test_a_shuffled_tree_is_laid_out_without_a_crossing(page, visit):
    chance = random.Random(0)
    parents = [None] + [chance.randrange(at) for at in range(1, 40)]
    boxes = [
        {"id": at, "above": [] if up is None else [up], "width": chance.randint(20, 100)}
        for at, up in enumerate(parents)
    ]
    visit("")
    lines = page.evaluate(
        """async (boxes) => {
          const { layOut } = await import("./explorer/drawing/layers.js");
          return layOut(boxes.map((box) => ({ ...box, over: 10, under: 10 })), 800);
        }""",
        boxes,
    )
    assert len(lines) == 39
    for (a, b), (c, d) in combinations([line["points"] for line in lines], 2):
        assert a["y"] < b["y"]
        if a["y"] == c["y"]:
            assert (a["x"] - c["x"]) * (b["x"] - d["x"]) >= 0
            assert abs(b["x"] - d["x"]) >= (b["width"] + d["width"]) / 2


def test_a_dendrogram_of_documents_is_folded_coloured_and_entered(page, stories, visit):
    stories.cluster(6, method="agglomerative")
    visit("stories/dendrogram?leaves=90")
    page.get_by_label("Colour by").select_option("commodity")
    page.wait_for_url("**field=commodity")
    assert label_faults(page) == []
    colours = page.locator(".leaf").evaluate_all(
        "(all) => all.map((leaf) => [leaf.ariaLabel, leaf.style.cssText])"
    )
    truth = {f"{d.title}: 1 document": d.metadata["commodity"] for d in stories.documents().items}
    assert len(colours) == 90
    assert len({(truth[label], colour) for label, colour in colours}) == 6
    assert len({colour for _, colour in colours}) == 6
    page.get_by_label("Shape").select_option("rectangular")
    settle(page)
    page.get_by_role("slider", name="Leaves").fill("6")
    expect(page.locator(".leaf path")).to_have_count(6)
    page.locator(".leaf path").first.click()
    size = int(page.locator(".panel .hint").inner_text().split()[0])
    page.get_by_role("link", name="Open this branch").click()
    expect(page.locator(".leaf circle")).to_have_count(size)


@pytest.mark.parametrize("settings", [{"k": 1}, {"k": 2, "ontology": None}, {"threshold": 0.05}])
def test_unusual_clusterings_are_drawn(page, stories, visit, settings):
    run = stories.cluster(**settings)
    visit(f"stories/clusters?run={run.id}")
    assert page.locator(".tile").count() == len(run.clusters)
    for title in DIAGRAMS:
        open_tab(page, title)
        assert label_faults(page) == [], title


def test_markup_stays_text_in_every_view_and_in_saved_files(page, service, visit, tmp_path):
    terms = tmp_path / "marked.csv"
    terms.write_text(f"term,broader\n{MARKUP},\nship,{MARKUP}\ntrain,{MARKUP}\nplane,\n")
    marked = service.index.collection("marked", ontology=ontodex.load_ontology(terms))
    marked.add(
        {"id": f"{MARKUP}{at}", "title": MARKUP, "text": f"{word} {MARKUP}", MARKUP: MARKUP}
        for at, word in enumerate(["ship", "train", "plane"] * 3)
    )
    marked.cluster(2, name=MARKUP)
    marked.cluster(3).update(labels=dict.fromkeys(range(3), MARKUP + "\x01"))
    visit("marked/clusters")
    for title in (*DIAGRAMS, "Ontology", "Search", "SPARQL", "Set up"):
        open_tab(page, title)
        if title == "SPARQL":
            page.get_by_role("button", name="Run").click()
            expect(page.locator("tbody tr")).to_have_count(3)
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("main img").count() == 0
        if title in DIAGRAMS:
            picture = ElementTree.fromstring(saved(page, "Save SVG"))
            assert MARKUP in "".join(picture.itertext())
            assert not [element for element in picture.iter() if element.tag.endswith("img")]
            assert "var(" not in ElementTree.tostring(picture, "unicode")
    visit("marked/search")
    page.locator(".hit a").first.click()
    expect(page.locator(".document h2")).to_have_text(MARKUP)
    assert page.locator("dialog img").count() == 0


def test_all_of_reuters_is_legible_and_has_coffee_and_cocoa_under_beverage(
    page, service, visit, data
):
    reuters = service.index.collection("reuters")
    reuters.add(next((data / "corpora").glob("reuters-21578*")), minimal=True)
    reuters.cluster(60)
    visit("reuters/clusters")
    for title in DIAGRAMS[:4]:
        open_tab(page, title)
        assert label_faults(page) == [], title
        assert "urn:" not in page.inner_text("main")
    open_tab(page, "Lattice")
    page.get_by_label("Find a term").click()
    page.keyboard.type("beverage")
    page.get_by_role("link", name="beverage").first.click()
    expect(page.get_by_role("heading", name="beverage")).to_be_visible()
    settle(page)
    # Where one cluster has both, they are terms of beverage's own node.
    below = " ".join(page.locator(".node .term, .panel .chip").all_text_contents())
    assert "coffee" in below
    assert "cocoa" in below
