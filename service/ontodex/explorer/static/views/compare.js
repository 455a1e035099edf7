// The same documents in two clusterings, and where each cluster's documents went.

import { get, job } from "../api.js";
import { count, fill, h, number, ontologyName, percent } from "../dom.js";
import { diagram } from "../drawing/diagram.js";
import { flowDiagram } from "../drawing/flows.js";
import {
  backButton,
  choice,
  empty,
  figure,
  form,
  hint,
  pagedList,
  section,
  sidePanel,
  workspace,
} from "../parts/controls.js";
import { ontologyFields } from "../parts/inputs.js";
import { documentLink } from "../parts/lists.js";
import { changed, go, remember } from "../route.js";
import { runName, storedRun } from "../runs.js";

const [LISTED, PAGE] = [24, 8];
// Gamma reads every document twice, so it is measured once for each pair of clusterings.
const gammas = new Map();

export async function compareView(context) {
  const { run, runs, base, params, mayWrite } = context;
  const others = runs.filter((one) => one.id !== run.id);
  const differs = (one) => ontologyName(one.ontology) !== ontologyName(run.ontology);
  const wanted =
    others.find((one) => String(one.id) === params.with) ?? others.find(differs) ?? others[0];
  const another = mayWrite && (await anotherOntology(context));
  if (!wanted) {
    return empty(
      "There is only one clustering",
      hint("See the same documents under another ontology, and compare the two."),
      another,
    );
  }
  const route = `${run.route}/compare/${wanted.id}`;
  const [other, { flows, documents, ari }] = await Promise.all([
    storedRun(base, wanted.id),
    get(route, { gamma: false, limit: LISTED }),
  ]);
  const sides = [run, other].map((one) => ({
    title: runName(one),
    label: (id) => one.clusters[id]?.label ?? "In no cluster",
  }));

  const gamma = h("span", "…");
  const measure = async () => {
    const key = `${route} ${documents}`;
    if (!gammas.has(key)) gammas.set(key, (await get(route, { limit: 0 })).gamma);
    const { value, exact } = gammas.get(key);
    return value === null ? "none" : (exact ? "" : "≈ ") + value.toFixed(2);
  };
  measure().then(
    (text) => fill(gamma, text),
    (error) => fill(gamma, h("small", error.message)),
  );
  const summary = [
    h("h2", `${count(documents, "document")} in both`),
    h(
      "div.figures",
      figure(gamma, "gamma"),
      figure(ari?.toFixed(2) ?? "none", "adjusted Rand index"),
    ),
    hint(
      "Gamma is the share of triples of documents on which the two disagree about which pair is closer. The Rand index is 1 for equal clusters, and near 0 for unrelated ones.",
    ),
    hint("Choose a cluster on either side to follow its documents."),
    another && section("Compare with another ontology", another),
  ];

  const panel = sidePanel();
  let [chosen, drawing] = [params.end, null];
  function choose(end) {
    chosen = end === chosen ? undefined : end;
    remember({ end: chosen });
    drawing.light(chosen);
    describe();
  }
  function describe() {
    const [side, id] = chosen?.split(":") ?? [];
    const own = flows.filter((flow) => String(flow[side]) === id);
    const back = backButton("Summary", () => choose(chosen));
    fill(panel, own.length ? [back, endPanel(context, sides, side, own)] : summary);
  }
  function draw(width, height) {
    drawing = flowDiagram(flows, sides, width, height, choose);
    drawing.light(chosen);
    return drawing.content;
  }
  describe();
  const options = others.map((one) => [one.id, runName(one)]);
  const tools = choice("Compare with", options, wanted.id, (to) =>
    go(changed({ with: to, end: null })),
  );
  const caption =
    "A band's width is its number of documents. Minor bands appear when their cluster is chosen.";
  return workspace(tools, diagram("Comparison", draw, { caption }), panel);
}

async function anotherOntology({ run, base }) {
  const ontology = await ontologyFields("Other ontology", run.ontology ? null : "wordnet");
  async function compare() {
    const json = {
      ontology: await ontology.take(),
      k: run.cluster_count,
      query: run.query,
      publish: false,
    };
    const made = await job("Clustering", "POST", `${base}/clusterings`, { json });
    go(changed({ with: made.id, end: null }));
  }
  return form(compare, ontology.fields, h("button", "Cluster and compare"));
}

function endPanel({ readDocument }, sides, side, flows) {
  const [own, far, farSide] =
    side === "source" ? [...sides, "target"] : [...sides.toReversed(), "source"];
  const total = d3.sum(flows, (flow) => flow.size);
  const row = (flow) => {
    const load = async (offset) => ({
      total: flow.size,
      items: await Promise.all(flow.documents.slice(offset, offset + PAGE).map(readDocument)),
    });
    const share = h("small", ` ${number(flow.size)} (${percent(flow.size / total)})`);
    const details = h("details", h("summary", far.label(flow[farSide]), share));
    const list = () => details.append(pagedList(load, (one) => documentLink(one)));
    details.addEventListener("toggle", list, { once: true });
    return details;
  };
  return [
    h("h2", own.label(flows[0][side])),
    hint(`Its ${count(total, "document")}, by their cluster in ${far.title}:`),
    flows.map(row),
  ];
}
