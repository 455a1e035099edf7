// The tree above the clusters, or above the documents.

import { count, fill, h, number, s } from "../dom.js";
import { diagram } from "../drawing/diagram.js";
import { Hierarchy, colour } from "../drawing/hierarchy.js";
import { shorten, widthOf } from "../drawing/lettering.js";
import { rectangular, unrooted } from "../drawing/trees.js";
import {
  backButton,
  choice,
  filterChip,
  hint,
  section,
  sidePanel,
  slider,
  workspace,
} from "../parts/controls.js";
import { clusterRows, documentLink, memberList } from "../parts/lists.js";
import { changed, go, link, remember } from "../route.js";

const [USUAL_LEAVES, MOST_LEAVES, KEYS] = [64, 200, 10];
const SHAPES = { unrooted, rectangular };

export async function dendrogramView({ run, params }) {
  const usual = run.document_count <= MOST_LEAVES ? "documents" : "clusters";
  const byDocument = run.has_document_tree && (params.of ?? usual) === "documents";
  const shape = params.shape === "rectangular" ? params.shape : "unrooted";
  const [data, fields] = await Promise.all([run.tree(byDocument), run.fields ?? fieldsOf(run)]);
  const tree = new Hierarchy(data, run.clusters);
  const under = tree.nodes[params.under];
  const tops = under
    ? [under]
    : tree.roots.toSorted((a, b) => b.size - a.size).slice(0, USUAL_LEAVES);
  const most = Math.min(
    d3.sum(tops, (top) => tree.leaves(top).length),
    MOST_LEAVES,
  );
  const level = Math.min(Number(params.leaves) || USUAL_LEAVES, most);
  const tips = tree.level(level, tops);
  const votes = await votesOf(run, params.field, byDocument);
  const keys = new Map(tips.map((tip) => [tip, commonest(tree.leaves(tip).flatMap(votes))]));
  const legend = ranked([...keys.values()].filter(Boolean).map((key) => [key, 1]));

  function twigOf(node, namesAbove = []) {
    const label = tree.name(node);
    if (keys.has(node)) {
      return {
        node,
        label,
        isFolded: node.children.length > 0,
        colour: colour(legend.indexOf(keys.get(node))),
      };
    }
    const term = tree.sharedTerm(node, namesAbove);
    const children = node.children.map((id) => twigOf(tree.nodes[id], [...namesAbove, term]));
    const own = children.every((one) => one.colour === children[0].colour)
      ? children[0].colour
      : colour(-1);
    return { node, label, children, name: term, colour: own };
  }
  const panel = sidePanel();
  let chosen = tree.nodes[params.node];
  function show(node) {
    chosen = node;
    remember({ node: node?.id });
    for (const one of picture.querySelectorAll(".item")) {
      one.ariaPressed = String(one.dataset.node === String(node?.id));
    }
    describe();
  }
  const describe = () =>
    fill(panel, chosen ? branchPanel(run, tree, chosen, () => show()) : advice(tree, tops));
  function draw(width, height) {
    const twigs = tops.map((top) => twigOf(top));
    const key = legendOf(legend, width);
    const root = twigs.length > 1 ? { children: twigs } : twigs[0];
    const body = SHAPES[shape](root, width, height - key.height, ({ node }) => show(node));
    const box = d3.extent(d3.layout.hierarchy()(root), (twig) => twig.y);
    const place = shape === "unrooted" ? `${-key.width / 2} ${box[0] - key.height - 10}` : "0 0";
    const drawn = s(
      "g",
      { transform: `translate(0 ${shape === "unrooted" ? 0 : key.height})` },
      body,
    );
    drawn.querySelector(`[data-node="${chosen?.id}"]`)?.setAttribute("aria-pressed", "true");
    return [s("g", { transform: `translate(${place})` }, key.content), drawn];
  }
  const scale =
    shape === "unrooted"
      ? "Lengths are not to scale."
      : "The further left a join, the less alike its parts.";
  const caption = `A triangle is a folded branch. ${scale}`;
  const picture = diagram("Dendrogram", draw, { zoomable: shape === "unrooted", caption });
  describe();

  const colourings = [["", "ontology branch"], ...fields.map((name) => [name, `field: ${name}`])];
  const tools = [
    choice(
      "Shape",
      Object.keys(SHAPES).map((name) => [name, name]),
      shape,
      (to) => go(changed({ shape: to })),
    ),
    choice("Colour by", colourings, params.field ?? "", (to) => go(changed({ field: to }))),
    run.has_document_tree &&
      choice(
        "Down to",
        [
          ["clusters", "clusters"],
          ["documents", "documents"],
        ],
        byDocument ? "documents" : "clusters",
        (to) => go(changed({ of: to, under: null, node: null, leaves: null })),
      ),
    slider("Leaves", { min: Math.max(tops.length, 2), max: most, value: level }, (to) =>
      go(changed({ leaves: to })),
    ),
    under && filterChip("One branch", changed({ under: null, leaves: null })),
  ];
  return workspace(tools, picture, panel);
}

/** The metadata fields whose values repeat, so that they can be told by colour. */
async function fieldsOf(run) {
  const entries = (await run.sample()).flatMap((one) => Object.entries(one.metadata));
  const repeats = ([, own]) =>
    new Set(own.map(([, value]) => classOf(value))).size <= own.length / 2;
  return [...Map.groupBy(entries, ([name]) => name)].filter(repeats).map(([name]) => name);
}

const classOf = (value) => String([value].flat()[0] ?? "");

/** Gives, for a leaf of the whole tree, pairs of a colour's key and its number of documents. */
async function votesOf(run, field, byDocument) {
  if (!field) {
    const branches = ontologyBranches(run.clusters);
    return (leaf) => [[branches.get(leaf.cluster), leaf.size]];
  }
  if (byDocument) {
    const values = new Map((await run.documents()).map((one) => [one.id, one.metadata[field]]));
    return (leaf) => [[classOf(values.get(leaf.document)), 1]];
  }
  const classes = Object.entries(await run.classes(field));
  return (leaf) => classes.map(([key, counts]) => [key, counts[leaf.cluster]]);
}

/** A concept for each cluster. Those that describe the most clusters, up to half, go first. */
function ontologyBranches(clusters) {
  const uses = clusters.flatMap(({ id, concepts }) => concepts.map((term) => ({ id, ...term })));
  const groups = [
    ...Map.groupBy(
      uses.filter((use) => use.concept),
      (use) => use.concept,
    ).values(),
  ];
  const reach = (group) => (group.length > clusters.length / 2 ? 0 : group.length);
  const weight = (group) => d3.sum(group, (use) => use.weight);
  groups.sort((a, b) => reach(a) - reach(b) || weight(a) - weight(b));
  return new Map(groups.flatMap((group) => group.map((use) => [use.id, group[0].label])));
}

function ranked(votes) {
  const totals = new Map();
  for (const [key, value] of votes)
    if (key && value) totals.set(key, (totals.get(key) ?? 0) + value);
  return [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a));
}

const commonest = (votes) => ranked(votes)[0];

/** The legend is part of the drawing, so that a saved file has it. */
function legendOf(keys, room) {
  const names = [...keys.slice(0, KEYS), ...(keys.length > KEYS ? ["others"] : [])];
  let [x, y, width] = [0, 6, 0];
  const content = names.map((name, at) => {
    const text = shorten(name, 200);
    const own = widthOf(text) + 34;
    if (x + own > room) [x, y] = [0, y + 20];
    const key = s("rect", {
      x,
      y: y - 6,
      width: 12,
      height: 12,
      rx: 3,
      style: `fill: ${colour(at)}`,
    });
    const parts = [key, s("text", { x: x + 17, y: y + 4 }, text)];
    x += own;
    width = Math.max(width, x);
    return parts;
  });
  return { content, width, height: y + 26 };
}

function advice(tree, tops) {
  const main = tree
    .level(8, tops)
    .sort((a, b) => b.size - a.size)
    .slice(0, 20);
  const row = (node) =>
    h(
      "li.row",
      h("a", { href: changed({ node: node.id }) }, tree.name(node)),
      h("small", number(node.size)),
    );
  return [
    h("h2", "How the clusters join"),
    hint(
      "A branch is named after a term that many of its clusters share. Choose one to see what is in it.",
    ),
    tops.length > 1 &&
      tops.length < tree.roots.length &&
      h("p.note", `These are the largest ${tops.length} of ${count(tree.roots.length, "tree")}.`),
    section("Main branches", h("ul.list", main.map(row))),
  ];
}

function branchPanel(run, tree, node, back) {
  const clusters = tree.clustersOf(node);
  const documents = tree
    .leaves(node)
    .filter((leaf) => leaf.document)
    .slice(0, 50);
  const lattice = link("lattice", { clusters: clusters.map((one) => one.id).join() });
  const entry = (leaf) => h("li", documentLink({ id: leaf.document, title: leaf.label }));
  return [
    backButton("Main branches", back),
    h("h2", tree.name(node)),
    hint(count(node.size, "document")),
    h(
      "div.actions",
      node.children.length > 0 &&
        h("a.button", { href: changed({ under: node.id, leaves: null }) }, "Open this branch"),
      run.isLive &&
        clusters.length > 1 &&
        h("a.button", { href: lattice }, "Lattice of these clusters"),
    ),
    clusters.length > 0 && [
      section("Clusters", h("div.scrolls", clusterRows(clusters))),
      section(
        "Documents",
        documents.length ? h("ul.list", documents.map(entry)) : memberList(run, clusters),
      ),
    ],
  ];
}
