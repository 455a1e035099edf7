// The explorer as the service shows it: every view, on data from the API.

import { all, forgetToken, get, hasToken, job, path } from "./api.js";
import { h } from "./dom.js";
import { button, empty, select } from "./parts/controls.js";
import { address, go, link, replace } from "./route.js";
import { runName, storedRun } from "./runs.js";
import { start } from "./shell.js";
import { clustersView } from "./views/clusters.js";
import { compareView } from "./views/compare.js";
import { dendrogramView } from "./views/dendrogram.js";
import { latticeView } from "./views/lattice.js";
import { mapView } from "./views/map.js";
import { ontologyView } from "./views/ontology.js";
import { searchView } from "./views/search.js";
import { setupView } from "./views/setup.js";
import { sparqlView } from "./views/sparql.js";
import { startView } from "./views/start.js";

const VIEWS = {
  clusters: { title: "Clusters", draw: clustersView, needsRun: true },
  lattice: { title: "Lattice", draw: latticeView, needsRun: true },
  map: { title: "Map", draw: mapView, needsRun: true },
  dendrogram: { title: "Dendrogram", draw: dendrogramView, needsRun: true },
  compare: { title: "Compare", draw: compareView, needsRun: true },
  ontology: { title: "Ontology", draw: ontologyView },
  search: { title: "Search", draw: searchView },
  sparql: { title: "SPARQL", draw: sparqlView },
  setup: { title: "Set up", draw: setupView },
};

start(async (route) => {
  const [about, collections] = await Promise.all([get("about"), all("collections")]);
  const context = {
    ...route,
    collections,
    mayWrite: about.may_write,
    collection: collections.find((one) => one.name === route.collection),
    before: [
      h("a.brand", { href: "#/" }, h("img", { src: "explorer/icon.svg", alt: "" }), "Ontodex"),
    ],
    after: [hasToken() && button(about.may_write ? "Sign out" : "Read only · Sign out", signOut)],
  };
  if (context.collection) return openCollection(context);
  return { ...context, views: {}, draw: route.collection ? missing : startView };
});

async function openCollection(context) {
  const { collection, collections, params } = context;
  const view = Object.hasOwn(VIEWS, context.view) ? context.view : "clusters";
  if (view !== context.view) replace(link(view));
  const base = path`collections/${collection.name}`;
  const runs = await all(`${base}/clusterings`);
  const id = params.run ?? collection.current ?? runs[0]?.id;
  const { title, draw, needsRun } = VIEWS[view];
  const run = needsRun && id !== undefined ? await storedRun(base, id) : null;
  const concepts = (filter) => get(`${base}/concepts`, filter);
  const names = collections.map(({ name }) => [name, name]);
  const kept = runs.map((one) => [one.id, runName(one)]);
  const chooseRun = (chosen) => go(link(view, { run: chosen }));
  context.before.push(picker("Collection", names, collection.name, (to) => go(address(to, view))));
  context.after.unshift(run && picker("Clustering", kept, run.id, chooseRun));
  return {
    ...context,
    view,
    views: VIEWS,
    title,
    draw: needsRun && !run ? unclustered : draw,
    base,
    runs,
    run,
    readDocument: (document) => get(base + path`/documents/${document}`),
    concepts,
    findConcepts: async (q) => mostUsed((await concepts({ q, limit: 300 })).items, q),
    correct: (json) => job("Saving the correction", "POST", `${base}/corrections`, { json }),
    undo: ({ id: made }) => job("Undoing the correction", "DELETE", `${base}/corrections/${made}`),
  };
}

/** Of the concepts that a text may start, those that it names come first, and then the most used. */
function mostUsed(concepts, text) {
  const isNamed = (one) => Number(one.label.toLowerCase() === text.trim().toLowerCase());
  return concepts.sort((a, b) => isNamed(b) - isNamed(a) || b.documents - a.documents).slice(0, 8);
}

function picker(name, ...rest) {
  return Object.assign(select(name, ...rest), { ariaLabel: name, title: name });
}

function signOut() {
  forgetToken();
  location.reload();
}

const missing = () =>
  empty("There is no such collection", h("a.button", { href: "#/" }, "See those that there are"));

const unclustered = ({ mayWrite }) =>
  empty(
    "This collection has no clustering yet",
    mayWrite
      ? h("a.button.primary", { href: link("setup") }, "Add documents and cluster them")
      : h("p", "Someone with the read-write token can make one. Search works without it."),
  );
