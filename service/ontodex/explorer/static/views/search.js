// Search by concept, word, phrase and metadata, with facets that narrow it.

import { get, job } from "../api.js";
import { count, h, marked } from "../dom.js";
import { completion } from "../parts/completion.js";
import {
  button,
  empty,
  filterChip,
  form,
  hint,
  pagedList,
  section,
  tally,
} from "../parts/controls.js";
import { documentLink } from "../parts/lists.js";
import { changed, go, link } from "../route.js";

const [PAGE, FACETS] = [15, 12];
// What follows the last operator, bracket, filter, quotation or IRI.
const LAST_TERM = /^(.*(?:\b(?:AND|OR|NOT)\s|[()">]|:\S*\s))?(\s*)(.*)$/s;

export async function searchView(context) {
  const { base, params, mayWrite, findConcepts } = context;
  const [q, concept, cluster] = [params.q?.trim() ?? "", params.concept, params.cluster];
  const parts = [q, concept && `<${concept}>`, cluster && `cluster:${cluster}`].filter(Boolean);
  const query = parts.length > 1 && q ? [`(${q})`, ...parts.slice(1)].join(" ") : parts.join(" ");
  const search = (offset) =>
    get(`${base}/search`, { q: query, offset, limit: PAGE, facets: !offset });

  const submit = (text) => go(link("search", { q: text }));
  // The label stays in the box, and the chosen sense becomes a filter if it is all that was typed.
  const complete = (chosen, input) => {
    const [, before = "", space] = input.value.match(LAST_TERM);
    if (before) submit(before + space + chosen.label);
    else go(link("search", { concept: chosen.concept }));
  };
  const find = async (text) => {
    const last = text.match(LAST_TERM)[3];
    return last ? findConcepts(last) : [];
  };
  const box = {
    name: "q",
    value: q,
    "aria-label": "Query",
    placeholder: 'A concept, words, or "a phrase"',
  };
  const bar = form(
    (controls) => go(changed({ q: controls.q.value })),
    h("div.actions.query", completion(box, find, complete), h("button.primary", "Search")),
  );
  const help = hint(
    "A concept also finds all that is below it. Combine with OR and NOT, and filter with field:value.",
  );
  const found = await search(0).catch((error) => error);
  if (found instanceof Error)
    return h("div.sheet.wide", bar, h("p.note", { role: "alert" }, found.message), help);

  const load = async (offset) => ({
    total: found.total,
    items: (offset ? await search(offset) : found).hits,
  });
  const clusterHits = async () => {
    const made = await job("Clustering", "POST", `${base}/clusterings`, { json: { query } });
    go(link("clusters", { run: made.id }));
  };
  const names = new Map(
    found.terms.flatMap((term) => term.concepts.map((one) => [one.concept, one.label])),
  );
  const labels = new Map(found.clusters.map((one) => [one.cluster, one.label]));
  const filter = (name, text) => filterChip(text, changed({ [name]: null }));
  const summary = h(
    "div.actions",
    h("b", { role: "status" }, count(found.total, "document")),
    concept && filter("concept", names.get(concept) ?? "Concept"),
    cluster && filter("cluster", `Cluster: ${labels.get(Number(cluster)) ?? cluster}`),
    found.terms.filter((term) => q.includes(term.text)).map(reading),
    mayWrite && query && found.total > 1 && button("Cluster these", clusterHits, { class: "end" }),
  );
  const facets = [
    facet("Concepts", found.narrower, "concept"),
    !cluster && facet("Clusters", found.clusters, "cluster"),
  ];
  const results = found.total
    ? h(
        "div.faceted",
        h("div", facets),
        h(
          "div.card",
          pagedList(load, (hit) => hitOf(hit, labels)),
        ),
      )
    : empty("Nothing was found", hint("Try fewer terms, or a broader concept."));
  const notes = found.terms.map((term) => term.note && h("p.note", term.note));
  return h("div.sheet.wide", bar, help, summary, notes, results);
}

function reading({ text, kind, concepts, negated }) {
  const name =
    kind === "concept"
      ? [...new Set(concepts.map((one) => one.label))].slice(0, 3).join(" or ")
      : text;
  return h("span.chip", `${negated ? "not " : ""}${name}`, h("small", kind));
}

function facet(title, counts, name) {
  const row = (one) =>
    tally(h("a", { href: changed({ [name]: one[name] }) }, one.label), one.count, counts[0].count);
  const load = async (offset) => ({
    total: counts.length,
    items: counts.slice(offset, offset + FACETS),
  });
  return counts.length > 0 && section(title, pagedList(load, row));
}

function hitOf(hit, labels) {
  const spans = hit.highlights.map(([start, end]) => ({ start, end }));
  return h(
    "div.hit",
    h("div.row", documentLink(hit), h("small", labels.get(hit.cluster))),
    h(
      "p",
      marked(hit.snippet, spans, (words) => h("mark", words)),
    ),
  );
}
