// The collection's ontology: its hierarchy, how well it fits the documents, and its versions.

import { get } from "../api.js";
import { count, fill, h, number, ontologyName, percent } from "../dom.js";
import { completion } from "../parts/completion.js";
import {
  button,
  chips,
  empty,
  field,
  figure,
  form,
  hint,
  pagedList,
  section,
  tally,
} from "../parts/controls.js";
import { versionsCard } from "../parts/versions.js";
import { changed, go, link, remember } from "../route.js";

const [SIBLINGS, PAGE, DEEPEST] = [2_000, 25, 30];

export async function ontologyView(context) {
  const { collection, params, base } = context;
  if (!collection.ontology) {
    return empty(
      "This collection uses words alone",
      h("a.button", { href: link("setup") }, "Give it an ontology"),
    );
  }
  const detail = h("div.concept");
  const choose = (concept) => {
    remember({ concept: concept.concept });
    fill(detail, conceptPanel(context, concept));
    for (const one of tree.querySelectorAll("[data-concept]")) {
      one.ariaPressed = String(one.dataset.concept === concept.concept);
    }
  };
  const [path, versions] = await Promise.all([
    pathTo(context, params.concept),
    Promise.all([collection.ontology].flat().map((name) => versionsCard(context, name))),
  ]);
  const tree = h("div.hierarchy", await branches(context, null, path, choose));
  if (path.length) fill(detail, conceptPanel(context, path[0]));
  const fit = h("div", hint("Reading the documents…"));
  get(`${base}/coverage`, { limit: 24 }).then(
    (coverage) => fill(fit, coveragePanel(context, coverage)),
    (error) => fill(fit, hint(error.message)),
  );
  const box = { name: "concept", placeholder: "Find a concept", "aria-label": "Find a concept" };
  const finder = completion(box, context.findConcepts, ({ concept }) => go(changed({ concept })));
  return h(
    "div.sheet.wide.columns",
    h(
      "section.card",
      h("h2", `Concepts of ${ontologyName(collection.ontology)}`),
      hint("With the documents that name each, or one below it."),
      finder,
      detail,
      tree,
    ),
    h("div", h("section.card", h("h2", "Coverage"), fit), correctionsCard(context), versions),
  );
}

/** A concept and its first parents, up to a root. */
async function pathTo({ concepts }, iri) {
  const path = [];
  while (iri && path.length < DEEPEST) {
    path.push((await concepts({ iri })).items[0]);
    iri = path.at(-1).broader[0]?.concept;
  }
  return path;
}

/** The children of `parent`, or the roots, most used first. Those on `path` are opened. */
async function branches(context, parent, path, choose) {
  const { total, items } = await context.concepts({
    parent: parent?.concept,
    roots: !parent,
    limit: SIBLINGS,
  });
  const next = path.at(-1);
  const isNext = (one) => one.concept === next?.concept;
  const sorted = items.filter((one) => !isNext(one)).sort((a, b) => b.documents - a.documents);
  if (next) sorted.unshift(next);
  const row = (concept) => {
    const below = h("div.below");
    let loaded;
    const toggle = async () => {
      below.hidden = opener.ariaExpanded === "true";
      opener.ariaExpanded = String(!below.hidden);
      const rest = isNext(concept) ? path.slice(0, -1) : [];
      fill(below, await (loaded ??= branches(context, concept, rest, choose)));
    };
    const state = { "aria-expanded": "false", "aria-label": `Concepts under ${concept.label}` };
    const opener = button("", toggle, { class: "opener", disabled: !concept.narrower, ...state });
    const isChosen = isNext(concept) && path.length === 1;
    const own = {
      class: "link",
      "data-concept": concept.concept,
      "aria-pressed": String(isChosen),
    };
    const name = button(concept.label, () => choose(concept), own);
    const isOpen = isNext(concept) || (!parent && !next && concept === sorted[0]) || total === 1;
    if (isOpen && concept.narrower) opener.click();
    return [tally([opener, name], concept.documents, context.collection.document_count), below];
  };
  const size = next ? 5 : parent ? PAGE : 12;
  return pagedList(
    async (offset) => ({ total, items: sorted.slice(offset, offset + (offset ? PAGE : size)) }),
    row,
  );
}

function conceptPanel(
  { mayWrite, correct, collection },
  { concept, label, labels, broader, documents },
) {
  const change = async (action, text) => {
    await correct({ action, concept, label: text });
    go();
  };
  const chip = (text) => {
    const own = {
      class: "quiet",
      title: `Stop matching “${text}”`,
      "aria-label": `Stop matching ${text}`,
    };
    return h("span.chip", text, mayWrite && button("×", () => change("suppress", text), own));
  };
  const parent = (one, at) => [
    at > 0 && ", ",
    h("a", { href: changed({ concept: one.concept }) }, one.label),
  ];
  const synonym = h("input.grows", {
    name: "synonym",
    required: true,
    placeholder: "Another name for it",
    "aria-label": "Synonym",
  });
  return [
    h("h2", label),
    broader.length > 0 && hint("Under ", broader.map(parent)),
    chips([...new Set(labels)].map(chip)),
    h(
      "div.actions",
      h(
        "a.button",
        { href: link("search", { q: `<${concept}>` }) },
        `Find its ${count(documents, "document")}`,
      ),
      collection.current !== null &&
        h(
          "a.button",
          { href: link("lattice", { run: null, branch: concept, name: label }) },
          "Lattice of this branch",
        ),
    ),
    mayWrite &&
      form(
        () => change("synonym", synonym.value),
        h("div.actions", synonym, h("button", "Add synonym")),
      ),
  ];
}

function coveragePanel({ mayWrite, correct, findConcepts }, coverage) {
  const known = ({ concept, label, count: documents }) =>
    h("a.chip", { href: changed({ concept }) }, label, documents && h("small", number(documents)));
  const placing = h("div");
  function place(text) {
    const add = async ({ concept }) => {
      await correct({ action: "synonym", label: text, concept });
      go();
    };
    fill(
      placing,
      field(
        `Make “${text}” a synonym of`,
        completion({ placeholder: "Type a concept" }, findConcepts, add),
      ),
    );
    placing.querySelector("input").focus();
  }
  const missing = ({ text, count: documents }) => {
    const parts = [text, h("small", number(documents))];
    if (mayWrite) return button(parts, () => place(text), { class: "chip" });
    return h("a.chip", { href: link("search", { q: `"${text}"` }) }, parts);
  };
  const lacking = [
    ...coverage.missing_words.slice(0, 14),
    ...coverage.missing_phrases.slice(0, 10),
  ];
  return [
    h(
      "div.figures",
      figure(percent(coverage.share_matched), "of the documents name a concept"),
      figure(number(coverage.used), `of ${count(coverage.concepts, "concept")} are used`),
    ),
    lacking.length > 0 &&
      section(
        "Frequent terms that it lacks",
        mayWrite && hint("Choose one to make it a synonym."),
        chips(lacking.map(missing)),
        placing,
      ),
    coverage.most_used.length > 0 &&
      section("Most used", chips(coverage.most_used.slice(0, 12).map(known))),
    coverage.unused > 0 &&
      section("Largest unused branches", chips(coverage.unused_examples.slice(0, 8).map(known))),
  ];
}

function correctionsCard({ base, mayWrite, undo }) {
  const said = ({ action, label, document, concept_label: concept }) =>
    ({
      accept: `Document ${document} is about ${concept}`,
      reject: `Document ${document} is not about ${concept}`,
      suppress: `“${label}” does not match ${concept ?? "anything"}`,
      synonym: `“${label}” matches ${concept}`,
    })[action];
  const row = (one) => {
    const text = one.active ? said(one) : `Waiting for the concept ${one.stated_concept} to return`;
    return h(
      "div.row",
      h("span", text),
      mayWrite && button("Undo", () => undo(one).then(() => go()), { class: "small" }),
    );
  };
  const load = (offset) => get(`${base}/corrections`, { offset, limit: 10 });
  return h("section.card", h("h2", "Corrections"), pagedList(load, row));
}
