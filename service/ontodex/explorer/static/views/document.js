// One document: its matches, the way from each to its ancestors, and its subjects.

import { fill, h, marked } from "../dom.js";
import { completion } from "../parts/completion.js";
import { button, field, hint, section, table } from "../parts/controls.js";
import { link } from "../route.js";

const [MOST_PATHS, DEEPEST] = [3, 30];
const SHOWN = 100_000; // code points; a book would otherwise freeze the page

export async function documentView(context, id) {
  const view = h("article.document");
  const show = async () => {
    const focused = document.activeElement?.dataset?.key;
    fill(view, parts(context, await context.readDocument(id), show));
    if (focused) view.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus();
  };
  await show();
  return view;
}

/** A report holds only the opening of a document, without matches or subjects. */
function parts(context, found, refresh) {
  const { id, title, metadata, matches = [], title_matches: titleMatches = [], subjects } = found;
  const ancestry = h("div.ancestry", { "aria-live": "polite" });
  if (matches.length) fill(ancestry, hint("Choose a marked word to see the concepts above it."));
  const topics = new Set(subjects?.map((one) => one.concept));
  const explain = (match) => async () => fill(ancestry, await ancestorsOf(context, match));
  const mark = (words, match) =>
    button(words, explain(match), {
      class: topics.has(match.concept) ? "match subject" : "match",
      title: match.label,
    });
  const points = Array.from(found.text);
  const text = marked(
    points.slice(0, SHOWN).join(""),
    matches.filter((one) => one.end <= SHOWN),
    mark,
  );
  const values = Object.entries(metadata).map(([name, value]) => [name, spelt(value)]);
  return [
    h("h2", title ? marked(title, titleMatches, mark) : id),
    subjects && subjectSection(context, found, explain, refresh),
    h("p.text", text, points.length > SHOWN && " … (The rest is not shown.)"),
    h("details", h("summary", "Metadata"), table(["Field", "Value"], [["id", id], ...values])),
    subjects && ancestry,
  ];
}

function spelt(value) {
  if (Array.isArray(value)) return value.map(spelt).join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

function subjectSection({ mayWrite, correct, undo, findConcepts }, found, explain, refresh) {
  const change = (work) => async () => {
    await work();
    await refresh();
  };
  const decide = (action, { concept }) =>
    change(() => correct({ action, concept, document: found.id }));
  const row = (name, note, ...actions) => h("li.row", name, h("small", note), mayWrite && actions);
  const action = (text, { concept, label }, work) =>
    button(text, work, { "aria-label": `${text} ${label}`, "data-key": concept, class: "small" });
  const kept = found.subjects.map((one) => {
    const name = button(one.label, explain(one), { class: "link" });
    const made = found.corrections.find(({ concept }) => concept === one.concept);
    if (one.accepted)
      return row(
        name,
        "accepted",
        made &&
          action(
            "Undo",
            one,
            change(() => undo(made)),
          ),
      );
    const verdicts = [
      action("Accept", one, decide("accept", one)),
      action("Reject", one, decide("reject", one)),
    ];
    return row(name, one.score.toFixed(2), verdicts);
  });
  const rejected = found.corrections
    .filter((one) => one.action === "reject" && one.active)
    .map((made) => {
      const subject = { concept: made.concept, label: made.concept_label };
      return row(
        h("s", subject.label),
        "rejected",
        action(
          "Undo",
          subject,
          change(() => undo(made)),
        ),
      );
    });
  const box = { "data-key": "add", placeholder: "Type a concept" };
  const add = completion(box, findConcepts, (concept) => decide("accept", concept)());
  return section(
    "Subjects",
    kept.length + rejected.length
      ? h("ul.list", kept, rejected)
      : hint("The text names no concept."),
    mayWrite && h("details", h("summary", "Add a subject"), field("Concept", add)),
  );
}

async function ancestorsOf(context, start) {
  const known = new Map();
  async function pathsFrom(concept, depth) {
    if (!known.has(concept.concept)) {
      known.set(
        concept.concept,
        (await context.concepts({ iri: concept.concept })).items[0].broader,
      );
    }
    const parents = depth < DEEPEST ? known.get(concept.concept) : [];
    const paths = [];
    for (const parent of parents) {
      if (paths.length < MOST_PATHS) paths.push(...(await pathsFrom(parent, depth + 1)));
    }
    return (paths.length ? paths : [[]]).slice(0, MOST_PATHS).map((path) => [concept, ...path]);
  }
  const step = ({ concept, label }, at) => [
    at > 0 && " → ",
    h("a", { href: link("ontology", { concept }) }, label),
  ];
  return (await pathsFrom(start, 0)).map((path) => h("p", path.map(step)));
}
