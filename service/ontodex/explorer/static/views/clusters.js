// The clusters as a treemap and a list, at any level of their tree.

import { count, fill, h, number, percent } from "../dom.js";
import { diagram } from "../drawing/diagram.js";
import { Hierarchy, colour } from "../drawing/hierarchy.js";
import { treemap } from "../drawing/treemap.js";
import {
  backButton,
  button,
  filterChip,
  form,
  hint,
  section,
  sidePanel,
  slider,
  swatch,
  workspace,
} from "../parts/controls.js";
import { clusterRows, documentLink, memberList, termChips } from "../parts/lists.js";
import { changed, go, link, remember } from "../route.js";

const [USUAL_TILES, MOST_TILES] = [80, 300];
const UNPLACED = -1;

export async function clustersView(context) {
  const { run, params, mayWrite } = context;
  const tree = new Hierarchy(await run.tree(), run.clusters);
  const under = tree.nodes[params.under];
  const available = under ? tree.leaves(under).length : run.clusters.length;
  const [fewest, most] = [
    under ? 2 : Math.max(2, tree.roots.length),
    Math.min(available, MOST_TILES),
  ];
  const level = Math.min(Number(params.level) || USUAL_TILES, most);
  const families = tree.families();
  const tiles = tree
    .level(level, under && [under])
    .sort((a, b) => b.size - a.size || a.id - b.id)
    .slice(0, MOST_TILES)
    .map((node) => {
      const clusters = tree.clustersOf(node);
      const family = families[clusters[0].id];
      return { node, clusters, family, label: tree.name(node), size: node.size };
    });

  const panel = sidePanel();
  let chosen = params.cluster === undefined ? null : Number(params.cluster);
  function show(id) {
    chosen = id;
    const back = backButton("All clusters", () => pick(null));
    if (id === UNPLACED) fill(panel, back, unplacedPanel(run));
    else if (run.clusters[id]) fill(panel, back, clusterPanel(context, run.clusters[id]));
    else
      fill(
        panel,
        listPanel(run, tiles, open, () => pick(UNPLACED)),
      );
    for (const tile of picture.querySelectorAll(".tile")) {
      tile.ariaPressed = String(tile.dataset.cluster === String(id));
    }
  }
  function pick(id) {
    const hadFocus = panel.contains(document.activeElement);
    remember({ cluster: id });
    show(id);
    panel.scrollTop = 0;
    if (hadFocus) panel.querySelector("button")?.focus();
  }
  function open({ node }) {
    if (node.children.length) go(changed({ under: node.id, level: null, cluster: null }));
    else pick(node.cluster === chosen ? null : node.cluster);
  }
  const caption = "Area is the number of documents. One colour is one branch of the tree.";
  const draw = (width, height) => treemap(tiles, width, height, chosen, open);
  const picture = diagram("Clusters", draw, { caption });
  show(chosen);

  const help = "Fewer tiles join related clusters. Choose a joined tile to look inside it.";
  const shown = d3.sum(tiles, (tile) => tile.size);
  const joined = d3.sum(tiles, (tile) => tile.clusters.length);
  const tools = [
    slider("Level", { min: fewest, max: most, value: level, help }, (to) =>
      go(changed({ level: to })),
    ),
    mayWrite && !under && level < most && button("Keep this level", () => run.cut(level)),
    under && filterChip(`Inside ${tree.name(under)}`, link("clusters")),
    h("small.end", `${count(shown, "document")} in ${count(joined, "cluster")}`),
  ];
  return workspace(tools, picture, panel);
}

function listPanel(run, tiles, open, openUnplaced) {
  const entry = (tile) => {
    const [first] = tile.clusters;
    const title = button([swatch(colour(tile.family)), tile.label], () => open(tile), {
      class: "title",
    });
    return h(
      "li.entry",
      h("div.row", title, h("small", number(tile.size))),
      tile.clusters.length > 1
        ? hint(count(tile.clusters.length, "cluster"))
        : termChips(first.concepts.slice(0, 5)),
      first.typical.slice(0, 2).map((one) => h("div.typical", documentLink(one))),
    );
  };
  const arrived = run.drift?.arrived;
  return [
    run.notes.map((note) => h("p.note", note)),
    arrived > 0 &&
      h(
        "p.note",
        `${count(arrived, "document")} came after this run, and joined the nearest cluster.`,
      ),
    h("ul.list", tiles.map(entry)),
    run.unplaced > 0 && button(`${count(run.unplaced, "document")} in no cluster`, openUnplaced),
  ];
}

const unplacedPanel = (run) => [
  h("h2", "In no cluster"),
  hint("These have no term that the clustering uses. A wider ontology may place them."),
  memberList(run, [{ id: UNPLACED }]),
];

function clusterPanel({ run, mayWrite }, cluster) {
  const { id, size, definition, similar } = cluster;
  const inLattice = link("lattice", { focus: cluster.lattice_node, node: cluster.lattice_node });
  return [
    h("h2", cluster.label),
    hint(`${count(size, "document")}, cohesion ${cluster.cohesion.toFixed(2)}`),
    cluster.mixed && h("p.note", "It seems to hold more than one topic."),
    h(
      "div.actions",
      h("a.button", { href: inLattice }, "Show in the lattice"),
      mayWrite && size > 1 && button("Split in two", () => run.split(id)),
    ),
    mayWrite && renaming(run, cluster),
    section("Described by", termChips(cluster.concepts)),
    definition?.terms.length > 0 &&
      hint(
        h("b", definition.terms.map((term) => term.label).join(" + ")),
        ` finds ${percent(definition.recall)} of its documents, and ${percent(definition.precision)} of what that finds is here.`,
      ),
    similar.length > 0 &&
      section("Similar clusters", clusterRows(similar.map((at) => run.clusters[at]))),
    section("Documents, most typical first", memberList(run, [cluster])),
  ];
}

function renaming(run, { id, label, automatic_label: placeholder }) {
  const rename = async (controls) => {
    await run.rename(id, controls.label.value);
    go();
  };
  const box = { name: "label", "aria-label": "Name", value: label, placeholder, maxlength: 200 };
  return form(rename, h("div.actions", h("input.grows", box), h("button", "Rename")));
}
