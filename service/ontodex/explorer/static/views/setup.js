// Changing a collection: more documents, another ontology, another run.

import { job, request, send } from "../api.js";
import { count, download, h, number, ontologyName } from "../dom.js";
import { button, form, hint, table } from "../parts/controls.js";
import {
  documentFields,
  folded,
  ontologyFields,
  readSchemas,
  runFields,
  settingFields,
} from "../parts/inputs.js";
import { address, go, remember } from "../route.js";
import { runName } from "../runs.js";

const EXPORTS = [
  ["jsonl", "JSON Lines, with subjects and clusters", "jsonl"],
  ["turtle", "Turtle", "ttl"],
];

const card = (title, ...children) => h("section.card", h("h2", title), children);

export async function setupView(context) {
  const { collection, mayWrite, base, runs } = context;
  const save = ([format, text, suffix]) =>
    button(text, async () => {
      const response = await request("GET", `${base}/export`, { query: { format } });
      download(`${collection.name}.${suffix}`, await response.blob());
    });
  async function remove() {
    if (!confirm(`Delete ${collection.name}, with its documents, corrections and clusterings?`))
      return;
    await send("DELETE", base);
    go("#/");
  }
  return h(
    "div.sheet",
    h("h1", collection.name),
    hint(
      `${count(collection.document_count, "document")}, under ${ontologyName(collection.ontology)}`,
    ),
    mayWrite && (await changes(context)),
    runs.length > 0 && card("Kept clusterings", runTable(context)),
    card("Download", h("div.actions", EXPORTS.map(save))),
    mayWrite && button("Delete this collection", remove, { class: "danger" }),
  );
}

async function changes({ collection, base }) {
  const schemas = await readSchemas();
  const [documents, run] = [documentFields(schemas), runFields(schemas)];
  const reading = settingFields(schemas.reading, collection.settings);
  const language = () => reading.read().language ?? collection.settings.language;
  const ontology = await ontologyFields("Ontology", collection.ontology, language);
  const showResult = (run) => go(address(collection.name, "clusters", { run }));
  async function add() {
    documents.check();
    await documents.post(base);
    go();
  }
  async function swap() {
    const json = { ontology: await ontology.take(), ...reading.read() };
    await job("Swapping the ontology", "PUT", base, { json });
    showResult();
  }
  async function cluster() {
    const made = await job("Clustering", "POST", `${base}/clusterings`, { json: run.read() });
    showResult(made.current ? null : made.id);
  }
  return [
    card("Cluster the documents", form(cluster, run.fields, h("button.primary", "Cluster"))),
    card(
      "Swap the ontology",
      hint(
        "The documents are read again, and the current clustering is rerun. The old one is kept.",
      ),
      form(
        swap,
        ontology.fields,
        folded("Language and branches", reading.fields),
        h("button", "Swap"),
      ),
    ),
    card("Add documents", form(add, documents.fields, h("button", "Add"))),
  ];
}

function runTable({ collection, params, mayWrite, base, runs }) {
  const row = (run) => {
    const act = (text, method, json) =>
      button(
        text,
        async () => {
          if (method === "DELETE" && !confirm(`Delete ${runName(run)}?`)) return;
          await send(method, `${base}/clusterings/${run.id}`, { json });
          // The tabs would otherwise still lead to it.
          if (method === "DELETE" && params.run === String(run.id)) remember({ run: null });
          go();
        },
        { class: "small", "data-key": `${run.id} ${Object.keys(json ?? {})}` },
      );
    const actions = [
      !run.current && !run.query && act("Make current", "PATCH", { publish: true }),
      act(run.pinned ? "Unpin" : "Pin", "PATCH", { pinned: !run.pinned }),
      act("Delete", "DELETE"),
    ];
    return [
      h("a", { href: address(collection.name, "clusters", { run: run.id }) }, runName(run)),
      number(run.document_count),
      new Date(run.created).toLocaleString(),
      mayWrite && h("div.actions", actions),
    ];
  };
  return table(["Clustering", "Documents", "Made", ""], runs.map(row));
}
