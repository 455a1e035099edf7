// The first page: the collections that there are, and the form that makes one.

import { job, path } from "../api.js";
import { count, h, ontologyName } from "../dom.js";
import { field, form, hint } from "../parts/controls.js";
import {
  documentFields,
  folded,
  ontologyFields,
  readSchemas,
  runFields,
  settingFields,
} from "../parts/inputs.js";
import { address, go } from "../route.js";

export async function startView({ collections, mayWrite }) {
  const card = ({ name, document_count: size, ontology }) =>
    h(
      "a.card.collection",
      { href: address(name, "clusters") },
      h("b", name),
      h("small", `${count(size, "document")}, under ${ontologyName(ontology)}`),
    );
  return h(
    "div.sheet",
    h("h1", "See your documents through an ontology"),
    hint(
      "Ontodex finds the concepts in each document, clusters the documents, and shows what the clusters share.",
    ),
    h("div.cards", collections.map(card)),
    mayWrite
      ? h("section.card", h("h2", "New collection"), await newCollection(collections))
      : !collections.length && hint("There is no collection yet, and this token may only read."),
  );
}

async function newCollection(collections) {
  const schemas = await readSchemas();
  const [documents, run, reading] = [
    documentFields(schemas),
    runFields(schemas),
    settingFields(schemas.reading),
  ];
  const ontology = await ontologyFields("Ontology", "wordnet", () => reading.read().language);
  async function create(controls) {
    const name = controls.collection.value.trim();
    if (collections.some((one) => one.name === name)) {
      throw new Error(
        `There is a collection named ${name}. Choose another name, or add to it under Set up.`,
      );
    }
    documents.check();
    const base = path`collections/${name}`;
    const json = { ontology: await ontology.take(), ...reading.read() };
    await job("Preparing the ontology", "PUT", base, { json });
    await documents.post(base);
    await job("Clustering", "POST", `${base}/clusterings`, { json: run.read() });
    go(address(name, "clusters"));
  }
  return form(
    create,
    field(
      "Collection name",
      h("input", { name: "collection", required: true, maxlength: 100, placeholder: "news" }),
    ),
    documents.fields,
    ontology.fields,
    hint("WordNet suits any English text. A narrower ontology sorts the documents its own way."),
    folded("Language and branches", reading.fields),
    run.fields,
    h("button.primary", "Cluster the documents"),
  );
}
