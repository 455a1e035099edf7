// The explorer as a report: the views of one clustering, on data that the page holds.

import { count, h, ontologyName } from "./dom.js";
import { address, replace } from "./route.js";
import { start } from "./shell.js";
import { clustersView } from "./views/clusters.js";
import { dendrogramView } from "./views/dendrogram.js";
import { latticeView } from "./views/lattice.js";
import { mapView } from "./views/map.js";

const VIEWS = {
  clusters: { title: "Clusters", draw: clustersView },
  lattice: { title: "Lattice", draw: latticeView },
  map: { title: "Map", draw: mapView },
  dendrogram: { title: "Dendrogram", draw: dendrogramView },
};

const data = JSON.parse(document.getElementById("data").textContent);
const run = {
  ...data.info,
  has_document_tree: data.document_tree !== null,
  tree: (documents) => (documents ? data.document_tree : data.tree),
  map: () => data.map,
  lattice: () => data.lattice,
  members: async (cluster, offset, limit) => ({
    total: cluster < 0 ? run.unplaced : run.clusters[cluster].size,
    items: data.documents.filter((one) => one.cluster === cluster).slice(offset, offset + limit),
  }),
  documents: () => data.documents,
  classes: (field) => data.classes[field],
  fields: Object.keys(data.classes),
};

function readDocument(id) {
  const found = data.documents.find((one) => one.id === id);
  if (!found) throw new Error("The report does not include it.");
  return found;
}

start((route) => {
  const view = Object.hasOwn(VIEWS, route.view) ? route.view : "clusters";
  if (view !== route.view) replace(address("report", view));
  const summary = `${count(run.document_count, "document")} under ${ontologyName(run.ontology)}`;
  const frame = { before: h("span.brand", "Ontodex"), after: h("small", summary) };
  return {
    ...route,
    ...VIEWS[view],
    ...frame,
    collection: null,
    view,
    views: VIEWS,
    run,
    readDocument,
  };
});
