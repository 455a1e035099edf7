// Clusters, terms and documents as links.

import { fill, h, number } from "../dom.js";
import { changed, link } from "../route.js";
import { chips, pagedList, select } from "./controls.js";

const PAGE = 15;

export const documentLink = ({ id, title }, text = title || id) =>
  h("a", { href: changed({ doc: id }), "data-document": id }, text);

const clusterLink = (cluster) =>
  h("a", { href: link("clusters", { cluster: cluster.id }) }, cluster.label);

export const clusterRows = (clusters) =>
  h(
    "ul.list",
    clusters.map((one) => h("li.row", clusterLink(one), h("small", number(one.size)))),
  );

/** Plain words are set apart from concepts. */
export const termChips = (terms) =>
  chips(terms.map(({ concept, label }) => h(concept ? "span.chip" : "span.chip.word", label)));

/** The documents of one cluster at a time, most typical first. */
export function memberList(run, clusters) {
  const list = h("div");
  const show = (id) => {
    const load = (offset) => run.members(Number(id), offset, PAGE);
    fill(
      list,
      pagedList(load, (member) => documentLink(member)),
    );
  };
  show(clusters[0].id);
  if (clusters.length === 1) return list;
  const chooser = select(
    "Cluster",
    clusters.map((one) => [one.id, one.label]),
    null,
    show,
  );
  chooser.ariaLabel = "The cluster whose documents are listed";
  return h("div", chooser, list);
}
