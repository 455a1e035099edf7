// A SPARQL editor, with examples made from the collection's own concepts.

import { get, request } from "../api.js";
import { count, download, fill, h, number } from "../dom.js";
import { button, chips, form, hint, table } from "../parts/controls.js";
import { editor } from "../parts/editor.js";
import { documentLink } from "../parts/lists.js";
import { changed, remember } from "../route.js";

const SHOWN_ROWS = 500;
const RESULTS = "application/sparql-results+json";
const TABLES = [
  ["CSV", "text/csv", "csv"],
  ["TSV", "text/tab-separated-values", "tsv"],
  ["JSON", RESULTS, "json"],
];
const GRAPHS = [
  ["Turtle", "text/turtle", "ttl"],
  ["JSON-LD", "application/ld+json", "jsonld"],
  ["RDF/XML", "application/rdf+xml", "rdf"],
];

export async function sparqlView(context) {
  const { base, params } = context;
  const examples = await examplesFor(context);
  const ask = (query, accept) =>
    request("POST", `${base}/sparql`, {
      body: new URLSearchParams({ query }),
      headers: { Accept: accept },
    });
  const answer = h("div", { "aria-live": "polite" });
  async function run() {
    const query = area.value;
    remember({ query });
    // Each run fills an element of its own, so that a slow one cannot replace a later answer.
    const waiting = "Running… The first query after a change waits for its triples to be written.";
    const own = h("div", hint(waiting));
    fill(answer, own);
    const save = ([name, type, suffix]) =>
      button(
        name,
        async () => download(`answer.${suffix}`, await (await ask(query, type)).blob()),
        { class: "small" },
      );
    try {
      const { summary, formats, content } = await render(
        await ask(query, `${RESULTS}, text/turtle`),
        ask,
      );
      fill(
        own,
        h("div.actions", h("b", summary), h("small.end", "Download"), formats.map(save)),
        h("div.card", content),
      );
    } catch (error) {
      fill(own, h("p.note", { role: "alert" }, error.message));
    }
  }
  const { element, area } = editor(params.query ?? examples[0][1], () => editing.requestSubmit());
  const prefixes =
    "odx:, meta:, skos:, dcterms:, rdfs: and the other common prefixes need no declaration.";
  const editing = form(
    run,
    element,
    h("div.actions", h("button.primary", "Run"), h("small", `Or Ctrl+Enter. ${prefixes}`)),
  );
  if (params.query) run();
  const example = ([title, query]) =>
    h("a.chip", { href: changed({ query }), "data-key": title }, title);
  return h("div.sheet.wide", chips(examples.map(example)), editing, answer);
}

async function render(response, ask) {
  if (!response.headers.get("Content-Type").includes("json")) {
    const lines = (await response.text()).split("\n");
    const summary =
      lines.length > SHOWN_ROWS ? `The first ${SHOWN_ROWS} lines of a graph` : "A graph";
    return { summary, formats: GRAPHS, content: h("pre", lines.slice(0, SHOWN_ROWS).join("\n")) };
  }
  const { head, results, boolean } = await response.json();
  if (!results) return { summary: "Answer", formats: TABLES, content: boolean ? "Yes" : "No" };
  const rows = results.bindings.slice(0, SHOWN_ROWS);
  const names = await namesOf(rows, ask);
  const cell = (term) => {
    if (term?.type !== "uri")
      return typeof term?.value === "object" ? JSON.stringify(term.value) : term?.value;
    const { label, id } = names.get(term.value) ?? {};
    return h(
      label ? "span.labelled" : "code",
      { title: term.value },
      id ? documentLink({ id, title: label }) : (label ?? term.value),
    );
  };
  const total = results.bindings.length;
  return {
    summary:
      count(total, "row") +
      (total > rows.length ? `, of which ${number(rows.length)} are shown` : ""),
    formats: TABLES,
    content: table(
      head.vars,
      rows.map((row) => head.vars.map((name) => cell(row[name]))),
    ),
  };
}

/** The labels of an answer's IRIs, and the ids of those that are documents. */
async function namesOf(rows, ask) {
  const terms = rows.flatMap(Object.values).filter((term) => term.type === "uri");
  const iris = [...new Set(terms.map((term) => term.value))].filter(
    (iri) => !/[\s<>"{}|\\^`]/.test(iri),
  );
  const lookUp = async (some, pattern) => {
    if (!some.length) return [];
    const query = `SELECT * { VALUES ?iri { ${some.map((iri) => `<${iri}>`).join(" ")} } ${pattern} }`;
    return (await (await ask(query, RESULTS)).json()).results.bindings;
  };
  // Asking about documents waits for their triples, so it is done only where there are some.
  const found = [
    ...(await lookUp(iris, "{ ?iri rdfs:label ?label } UNION { ?iri skos:prefLabel ?label }")),
    ...(await lookUp(
      iris.filter((iri) => iri.includes("/documents/")),
      "?iri dcterms:identifier ?id OPTIONAL { ?iri dcterms:title ?label }",
    )),
  ];
  const isOwn = (row) =>
    Number(navigator.language.startsWith(row.label?.["xml:lang"]?.slice(0, 2)));
  found.sort((a, b) => isOwn(a) - isOwn(b));
  return new Map(
    found.map(({ iri, label, id }) => [iri.value, { label: (label ?? id).value, id: id?.value }]),
  );
}

async function examplesFor({ base, collection, concepts }) {
  const isClustered = collection.current !== null;
  const [
    {
      items: [sample],
    },
    branch,
  ] = await Promise.all([
    get(`${base}/documents`, { limit: 1 }),
    collection.ontology && someBranch(base, isClustered, concepts),
  ]);
  const field = Object.keys(sample?.metadata ?? {}).find((name) => /^[A-Za-z]\w*$/.test(name));
  return [
    isClustered && [
      "The largest clusters",
      `SELECT ?cluster ?size ?cohesion WHERE {
  ?cluster a odx:Cluster ; odx:size ?size ; odx:cohesion ?cohesion .
}
ORDER BY DESC(?size)
LIMIT 20`,
    ],
    isClustered &&
      branch && [
        `Clusters about ${branch.label}`,
        `SELECT ?cluster ?term WHERE {
  ?term skos:broader* <${branch.concept}> .
  ?cluster odx:describedBy ?term .
}
ORDER BY ?cluster`,
      ],
    branch && [
      `Documents about ${branch.label}`,
      `SELECT ?document ?subject WHERE {
  ?subject skos:broader* <${branch.concept}> .
  ?document dcterms:subject ?subject .
}
LIMIT 100`,
    ],
    [
      "The commonest subjects",
      `SELECT ?subject (COUNT(?document) AS ?documents) WHERE {
  ?document dcterms:subject ?subject .
}
GROUP BY ?subject
ORDER BY DESC(?documents)
LIMIT 20`,
    ],
    field && [
      `Documents by ${field}`,
      `SELECT ?value (COUNT(?document) AS ?documents) WHERE {
  ?document a odx:Document ; meta:${field} ?value .
}
GROUP BY ?value
ORDER BY DESC(?documents)
LIMIT 20`,
    ],
    isClustered && [
      "The clusters as SKOS",
      `CONSTRUCT { ?cluster a skos:Concept ; skos:prefLabel ?label ; skos:relatedMatch ?term }
WHERE { ?cluster a odx:Cluster ; rdfs:label ?label ; odx:describedBy ?term }`,
    ],
  ].filter(Boolean);
}

/** The concept that describes the most clusters or, failing that, the most used root. */
async function someBranch(base, isClustered, concepts) {
  const clusters = isClustered ? (await get(`${base}/clusterings/current`)).clusters : [];
  const terms = clusters.flatMap((one) => one.concepts).filter((term) => term.concept);
  const [most] = [...Map.groupBy(terms, (term) => term.concept).values()].sort(
    (a, b) => b.length - a.length,
  );
  return (
    most?.[0] ??
    (await concepts({ roots: true })).items.sort((a, b) => b.documents - a.documents)[0]
  );
}
