// The form fields that making a collection and changing one have in common.

import { all, formOf, get, job, path } from "../api.js";
import { count, fill, h, ontologyName } from "../dom.js";
import { field, select } from "./controls.js";
import { attempt, tell } from "./notices.js";

// No ontology's name can start with a plus or a minus.
const [UPLOAD, NONE] = ["+upload", "-none"];
const COMMON = ["k", "preset"];
const ELSEWHERE = ["ontology", "publish", "blend", "follow"];

/** A place to drop files and folders. Its `files` are `{file, name}`, with relative paths. */
function dropZone(what, formats) {
  const input = h("input", { type: "file", multiple: true, "aria-label": what });
  const chosen = h("small", formats);
  const zone = h(
    "label.drop",
    input,
    h("b", `Drop ${what.toLowerCase()} here, or choose files`),
    chosen,
  );
  const take = (files) => {
    zone.files = files;
    const names =
      files
        .slice(0, 3)
        .map(({ name }) => name)
        .join(", ") + (files.length > 3 ? ", …" : "");
    fill(chosen, files.length ? `${count(files.length, "file")}: ${names}` : formats);
  };
  take([]);
  input.onchange = () => take([...input.files].map((file) => ({ file, name: file.name })));
  zone.ondragover = (event) => event.preventDefault();
  zone.ondrop = attempt(async ({ dataTransfer }) => {
    const items = [...dataTransfer.items].filter((one) => one.kind === "file");
    const reading = items.map((one) => {
      const [entry, file] = [one.webkitGetAsEntry(), one.getAsFile()];
      return entry?.isDirectory ? filesIn(entry) : { file, name: file.name };
    });
    take((await Promise.all(reading)).flat());
  });
  return zone;
}

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  const call = (owner, method) => new Promise((resolve, reject) => owner[method](resolve, reject));
  if (entry.isFile) return [{ file: await call(entry, "file"), name: entry.fullPath.slice(1) }];
  const [reader, files] = [entry.createReader(), []];
  // Each call gives one batch, and an empty one at the end.
  for (let batch; (batch = await call(reader, "readEntries")).length;) {
    for (const child of batch) files.push(...(await filesIn(child)));
  }
  return files;
}

export const ontologyZone = () =>
  dropZone("Ontology files", "SKOS, OWL, RDFS, OBO, or a table of terms");

/** Gives the `fields`, and `post(base)`, which uploads what was chosen. */
export function documentFields(schemas) {
  const zone = dropZone(
    "Documents",
    "Text, Markdown, HTML, PDF, Word, CSV, Excel, JSON, folders or archives",
  );
  const settings = settingFields(schemas.files);
  async function post(base) {
    const options = { query: settings.read(), body: formOf(zone.files) };
    const { notes, skipped } = await job(
      "Adding the documents",
      "POST",
      `${base}/documents`,
      options,
    );
    const causes = skipped.slice(0, 3).map(({ where, cause }) => `${where}: ${cause}`);
    if (skipped.length) tell(`${count(skipped.length, "item")} left out. ${causes.join(" ")}`);
    for (const note of notes) tell(note);
  }
  function check() {
    if (!zone.files.length) throw new Error("Choose some documents first.");
  }
  const fields = [zone, folded("Columns and bad records", settings.fields)];
  return { fields, check, post };
}

/** Gives the `fields`, and `take()`, which uploads the ontology if it is new and gives its name. */
export async function ontologyFields(label, present, language = () => undefined) {
  const known = (await all("ontologies")).map((one) => one.name);
  const [zone, name] = [
    ontologyZone(),
    h("input", { name: "ontologyName", placeholder: "Default: the file's" }),
  ];
  const upload = h("div", { hidden: true }, zone, field("Ontology name", name));
  const isCombined = Array.isArray(present);
  const options = [
    ...(isCombined ? [["", ontologyName(present)]] : []),
    ...known.map((one) => [one, one]),
    [NONE, "None: words alone"],
    [UPLOAD, "Upload your own…"],
  ];
  const chooser = select("ontology", options, isCombined ? "" : (present ?? NONE), (value) => {
    upload.hidden = value !== UPLOAD;
  });
  const uploaded = new Set();
  async function take() {
    if (chooser.value !== UPLOAD) return chooser.value === NONE ? null : chooser.value || present;
    if (!zone.files.length) throw new Error("Choose the ontology's files first.");
    const wanted = name.value.trim() || zone.files[0].file.name.split(".")[0];
    if (known.includes(wanted) && !uploaded.has(wanted)) {
      throw new Error(
        `There is an ontology named ${wanted}. Choose another name, or give it a new version under Ontology.`,
      );
    }
    const sent = { body: formOf(zone.files), query: { language: language() } };
    const report = await job("Loading the ontology", "PUT", path`ontologies/${wanted}`, sent);
    uploaded.add(wanted);
    for (const warning of report.warnings) tell(warning);
    return wanted;
  }
  return { fields: [field(label, chooser), upload], take };
}

/** The settings as the API declares them, by name. */
export async function readSchemas() {
  const { paths, components } = await get("openapi.json");
  const { parameters } = paths["/api/collections/{c}/documents"].post;
  const inQuery = parameters.filter((one) => one.in === "query");
  const entries = (name) => Object.entries(components.schemas[name].properties);
  const usable = ([name]) => !ELSEWHERE.includes(name);
  const reading = entries("CollectionSettings").filter(usable);
  return {
    files: inQuery.map(({ name, schema, description }) => [name, { description, ...schema }]),
    reading,
    run: entries("ClusteringRequest").filter(
      (one) => usable(one) && !reading.some(([name]) => name === one[0]),
    ),
  };
}

/** The common settings of a run are in view, and the rest are folded away. */
export function runFields(schemas) {
  const common = settingFields(COMMON.map((name) => schemas.run.find((one) => one[0] === name)));
  const rest = settingFields(schemas.run.filter(([name]) => !COMMON.includes(name)));
  return {
    fields: [h("div.settings", common.fields), folded("More settings", rest.fields)],
    read: () => ({ ...common.read(), ...rest.read() }),
  };
}

export const folded = (title, fields) =>
  h("details", h("summary", title), h("div.settings", fields));

/** `read()` leaves out what is blank or as it was, so that presets and defaults still apply. */
export function settingFields(schemas, present = {}) {
  const inputs = schemas.map(([name, schema]) => ({
    name,
    schema,
    ...inputFor(name, schema, present[name]),
  }));
  const label = ({ name, schema, control }) =>
    field(
      name === "k" ? "Clusters" : name[0].toUpperCase() + name.slice(1).replaceAll("_", " "),
      control,
      schema.description?.replaceAll("`", ""),
    );
  const given = ({ name, control }) => control.value !== String(present[name] ?? "");
  return {
    fields: inputs.map(label),
    read: () =>
      Object.fromEntries(
        inputs.filter(given).map(({ name, control, parse }) => [name, parse(control.value)]),
      ),
  };
}

function inputFor(name, schema, value) {
  const kind = schema.anyOf?.[0] ?? schema;
  const usual = schema.default == null || schema.default.length === 0 ? "" : String(schema.default);
  const orUsual = (parse) => (text) => (text === "" ? schema.default : parse(text));
  if (kind.enum || kind.type === "boolean") {
    const options = [
      ["", usual ? `Default (${usual})` : "None"],
      ...(kind.enum ?? [true, false]).map((one) => [one, String(one)]),
    ];
    return {
      control: select(name, options, value ?? ""),
      parse: orUsual(kind.enum ? String : JSON.parse),
    };
  }
  const own = { name, value: String(value ?? ""), placeholder: usual };
  if (kind.type === "integer" || kind.type === "number") {
    const range = {
      min: kind.minimum,
      max: kind.maximum,
      step: kind.type === "integer" ? 1 : "any",
    };
    return { control: h("input", { type: "number", ...own, ...range }), parse: orUsual(Number) };
  }
  if (kind.type !== "array") return { control: h("input", own), parse: orUsual(String) };
  const parse = orUsual((text) =>
    text
      .split(",")
      .map((one) => one.trim())
      .filter(Boolean),
  );
  return { control: h("input", { ...own, placeholder: "Separate with commas" }), parse };
}
