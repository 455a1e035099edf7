// A clustering that the service keeps, as the views read it. A report has its own counterpart.

import { all, get, job, path, send } from "./api.js";
import { count, ontologyName } from "./dom.js";
import { go, link } from "./route.js";

export function runName(run) {
  const name = run.name ?? `${ontologyName(run.ontology)} #${run.id}`;
  return `${name}, ${count(run.cluster_count, "cluster")}${run.current ? " (current)" : ""}`;
}

export async function storedRun(base, id) {
  const route = base + path`/clusterings/${id}`;
  const info = await get(route);
  const derive = async (title, action, json) => {
    const made = await job(title, "POST", `${route}/${action}`, {
      json: { ...json, publish: info.current },
    });
    go(link("clusters", { run: made.id }));
  };
  return {
    ...info,
    route,
    isLive: true,
    tree: (documents) => get(`${route}/tree`, { documents }),
    map: () => get(`${route}/map`, { threshold: 0.05 }),
    lattice: (choice) => get(`${route}/lattice`, choice),
    members: (cluster, offset, limit) => get(`${route}/assignments`, { cluster, offset, limit }),
    sample: async () => (await get(`${base}/documents`, { limit: 200 })).items,
    documents: () => all(`${base}/documents`),
    classes: async (field) => (await get(`${route}/evaluation`, { field })).confusion,
    rename: (cluster, label) => send("PATCH", route, { json: { labels: { [cluster]: label } } }),
    cut: (k) => derive("Cutting the tree", "cut", { k }),
    split: (cluster) => derive("Splitting the cluster", "split", { cluster }),
  };
}
