// The concept lattice of the clusters: which of them share which terms.

import { count, fill, h, number } from "../dom.js";
import { diagram } from "../drawing/diagram.js";
import { lineDiagram, nameOf, termsOf } from "../drawing/line-diagram.js";
import { completion } from "../parts/completion.js";
import {
  backButton,
  chips,
  field,
  filterChip,
  form,
  hint,
  section,
  sidePanel,
  slider,
  workspace,
} from "../parts/controls.js";
import { clusterRows, memberList, termChips } from "../parts/lists.js";
import { changed, go, ids, link, remember } from "../route.js";

// How many nodes read well on one screen, with their clusters' labels and without, and how many
// are drawn at most.
const [FEW, READABLE, MOST] = [30, 64, 400];
const INDEXED = 120;
const RESET = { node: null, focus: null, support: null };

export async function latticeView(context) {
  const { run, params } = context;
  const only = ids(params.clusters);
  const lattice = await run.lattice({ cluster: only, branch: params.branch, theta: params.theta });
  const focus = lattice.nodes[params.focus];
  const within = focus && relatives(lattice, focus);
  const offered = lattice.nodes.filter((node) => !focus || within.has(node.id));
  const least = Math.max(lattice.min_support, supportFor(offered, MOST));
  const usual = offered.length <= FEW ? Number(Boolean(focus)) : supportFor(offered, READABLE) || 1;
  const support = Math.max(least, Number(params.support ?? usual) || 0);
  const nodes = offered.filter((node) => !node.id || node.support >= support);

  const panel = sidePanel();
  let [chosen, drawing] = [lattice.nodes[params.node], null];
  const light = () =>
    drawing.light(chosen === focus ? null : chosen && relatives(lattice, chosen), chosen?.id);
  const describe = () => {
    fill(
      panel,
      chosen ? nodePanel(run, lattice, chosen, chosen === focus, back) : overview(context, lattice),
    );
    panel.scrollTop = 0;
  };
  function choose(node) {
    chosen = node === chosen ? undefined : node;
    remember({ node: chosen?.id });
    light();
    describe();
  }
  const back = () => (focus ? go(changed(RESET)) : choose(chosen));
  function draw(width) {
    drawing = lineDiagram(lattice, nodes, width, choose);
    light();
    return drawing.content;
  }
  describe();

  const highest = Math.max(support, offered[1]?.support ?? 1);
  const help = "Show the nodes with at least this many clusters";
  const tools = [
    slider("Support", { min: least, max: highest, value: support, help }, (to) =>
      go(changed({ support: to })),
    ),
    run.isLive && thetaSlider(run, params),
    only.length > 0 && filter(count(only.length, "cluster"), { clusters: null }),
    params.branch &&
      filter(`Branch: ${params.name ?? params.branch}`, { branch: null, name: null }),
    focus && filter(`Around ${nameOf(lattice, focus)}`, {}),
    h("small.end", `${number(nodes.length)} of ${count(lattice.nodes.length, "node")}`),
  ];
  const caption = [
    "A node's clusters have every term on the way up from it. Its number counts them. ",
    nodes.length > FEW && "A dotted stub leads to the top or the bottom.",
  ];
  return workspace(tools, diagram("Lattice", draw, { zoomable: true, caption }), panel);
}

/** The lowest support at which there are at most `most` nodes. They come by falling support. */
const supportFor = (nodes, most) => (nodes.length > most ? nodes[most].support + 1 : 0);

/** The ids of a node and of all that are above or below it. */
function relatives({ nodes }, node) {
  const [up, down] = [new Set([node.id]), new Set([node.id])];
  for (const id of up) for (const upper of nodes[id].above) up.add(upper);
  for (const other of nodes) if (other.above.some((id) => down.has(id))) down.add(other.id);
  return new Set([...up, ...down]);
}

const filter = (text, removal) => filterChip(text, changed({ ...RESET, ...removal }));

function thetaSlider(run, params) {
  const heaviest = d3.max(run.clusters, (one) => d3.max(one.concepts, (term) => term.weight)) ?? 0;
  const min = params.branch ? 0 : Math.floor(run.theta * 100) / 100;
  const help = "Keep the terms that weigh more than this in a cluster";
  const range = { min, max: heaviest, step: 0.01, value: params.theta ?? min, help };
  return slider("Theta", range, (to) => go(changed({ ...RESET, theta: to > min ? to : null })));
}

function overview({ run, params, findConcepts }, lattice) {
  const terms = lattice.nodes
    .filter((node) => node.id && node.support)
    .flatMap((node) => termsOf(lattice, node.own_attributes).map((label) => ({ label, node })));
  const entry = ({ label, node }) => {
    const href = changed({ ...RESET, focus: node.id, node: node.id });
    return h("a.chip", { href }, label, h("small", node.support));
  };
  const index = h("div");
  function list(text) {
    const fits = ({ label, node }) =>
      text ? label.toLowerCase().includes(text) : node.support > 1;
    const found = terms
      .filter(fits)
      .slice(0, INDEXED)
      .sort((a, b) => a.label.localeCompare(b.label));
    const none = text
      ? "No such term describes a cluster."
      : "No term sets a group of clusters apart.";
    fill(index, found.length ? chips(found.map(entry)) : hint(none));
  }
  const oninput = () => list(finder.value.trim().toLowerCase());
  const finder = h("input.grows", {
    type: "search",
    placeholder: "Find a term",
    "aria-label": "Find a term",
    oninput,
  });
  list("");
  const takeBranch = ({ concept, label }) =>
    go(changed({ ...RESET, theta: null, branch: concept, name: label }));
  const box = { name: "branch", placeholder: "Type a concept" };
  return [
    h("h2", "What clusters share"),
    hint("Choose a term to see what lies under it."),
    h("div.actions", finder),
    index,
    run.isLive &&
      section(
        "Narrow the lattice",
        run.ontology &&
          field("To a branch of the ontology", completion(box, findConcepts, takeBranch)),
        clusterChooser(run, ids(params.clusters)),
      ),
  ];
}

function clusterChooser(run, only) {
  const box = ({ id, label }) =>
    h(
      "label.check",
      h("input", { type: "checkbox", value: id, checked: only.includes(id) }),
      label,
    );
  const apply = (controls) => {
    const clusters = [...controls].filter((one) => one.checked).map((one) => one.value);
    go(changed({ ...RESET, clusters: clusters.join() }));
  };
  const boxes = h("div.scrolls", run.clusters.map(box));
  return h(
    "details",
    h("summary", "To some clusters"),
    form(apply, boxes, h("button", "Show their lattice")),
  );
}

function nodePanel(run, lattice, node, isOpen, back) {
  const clusters = node.extent.map((at) => run.clusters[lattice.objects[at].key]);
  const size = d3.sum(clusters, (one) => one.size);
  const terms = node.intent.map((at) => lattice.attributes[at]);
  const around = changed({ ...RESET, focus: node.id, node: node.id });
  const own = link("lattice", { clusters: clusters.map((one) => one.id).join() });
  return [
    backButton("All terms", back),
    h("h2", nameOf(lattice, node)),
    hint(`${count(clusters.length, "cluster")}, ${count(size, "document")}`),
    h(
      "div.actions",
      !isOpen && h("a.button.primary", { href: around }, "Show all that is under it"),
      run.isLive &&
        clusters.length > 1 &&
        h("a.button", { href: own }, "Lattice of these clusters"),
    ),
    terms.length > 0 &&
      section("Shared terms", termChips(terms.map(({ key, label }) => ({ concept: key, label })))),
    clusters.length > 0 && [
      section("Clusters", h("div.scrolls", clusterRows(clusters))),
      section("Documents", memberList(run, clusters)),
    ],
  ];
}
