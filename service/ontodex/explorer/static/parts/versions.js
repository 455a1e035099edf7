// An ontology's versions: what a new one would change, taking it, and going back.

import { all, formOf, job, path } from "../api.js";
import { count, fill, h, number } from "../dom.js";
import { go } from "../route.js";
import { button, form, hint, section, table } from "./controls.js";
import { ontologyZone } from "./inputs.js";

const under = (parents) => parents.join(", ") || "no parent";
const listed = (sign, labels) => labels.map((label) => ` ${sign}${label}`).join("");
const KINDS = {
  added: ["Added", (one) => `${one.label}, under ${under(one.broader)}`],
  removed: ["Removed", (one) => one.label],
  moved: [
    "Moved",
    (one) => `${one.label}: from ${under(one.broader_before)} to ${under(one.broader)}`,
  ],
  relabelled: [
    "Relabelled",
    (one) => `${one.label}:${listed("+", one.labels_added)}${listed("−", one.labels_removed)}`,
  ],
  replaced: ["Replaced", (one) => `${one.label_before}, by ${one.label}`],
  new_iri: ["Given a new IRI", (one) => one.label],
};

export async function versionsCard({ mayWrite }, name) {
  const route = path`ontologies/${name}`;
  const versions = await all(`${route}/versions`);
  const active = versions.find((one) => one.active);
  const row = (one) => [
    `${one.version}${one.active ? " (active)" : ""}`,
    number(one.report.concepts),
    new Date(one.created).toLocaleString(),
  ];
  const rollBack = async () => {
    await job("Rolling back", "POST", `${route}/rollback`);
    go();
  };
  return h(
    "section.card",
    h("h2", `Versions of ${name}`),
    table(["Version", "Concepts", "Loaded"], versions.map(row)),
    active.report.warnings.map((warning) => h("p.note", warning)),
    mayWrite && [
      active.previous !== null &&
        h("div.actions", button(`Roll back to version ${active.previous}`, rollBack)),
      section("A new version", newVersion(route)),
    ],
  );
}

function newVersion(route) {
  const [zone, result] = [ontologyZone(), h("div")];
  async function preview() {
    if (!zone.files.length) throw new Error("Choose the new version's files first.");
    const body = formOf(zone.files);
    const found = await job("Comparing the versions", "PUT", route, {
      body,
      query: { dry_run: true, limit: 20 },
    });
    const take = async () => {
      await job("Moving to the new version", "PUT", route, { body });
      go();
    };
    fill(result, previewOf(found), button("Use this version", take, { class: "primary" }));
  }
  return [form(preview, zone, h("button", "Preview the changes")), result];
}

function previewOf({ report, changes, collections }) {
  const group = (title, lines) =>
    h(
      "details",
      { open: lines.length < 6 },
      h("summary", title),
      h(
        "ul.list",
        lines.map((line) => h("li", line)),
      ),
    );
  const kinds = Object.entries(KINDS).filter(([kind]) => changes[kind].count);
  const impact = ({ collection, affected, document_count: all, reexpanded, examples }) =>
    group(
      `In ${collection}, ${number(affected)} of ${count(all, "document")} would match differently, and ${number(reexpanded)} more would have other ancestors`,
      examples.map(
        (one) => `${one.title || one.id}:${listed("+", one.gained)}${listed("−", one.lost)}`,
      ),
    );
  return [
    hint(`${count(changes.unchanged, "concept")} would stay the same. Nothing has changed yet.`),
    report.warnings.map((warning) => h("p.note", warning)),
    kinds.map(([kind, [title, line]]) =>
      group(`${title}: ${number(changes[kind].count)}`, changes[kind].examples.map(line)),
    ),
    collections.map(impact),
  ];
}
