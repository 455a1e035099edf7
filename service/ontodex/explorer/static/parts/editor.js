// A text area that colours SPARQL. The text area is transparent, over a coloured copy of its text.

import { fill, h } from "../dom.js";

const TOKEN = new RegExp(
  [
    /(?<iri><[^<>\s"]*>)/,
    /(?<string>"""[^]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')/,
    /(?<comment>#.*)/,
    /(?<variable>[?$]\w+)/,
    /(?<name>(?:[A-Za-z][\w-]*)?:[\w%-]*)/,
    /(?<keyword>(?<![@\w])[A-Za-z_]\w*)/,
    /(?<plain>[^])/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

export function editor(text, run) {
  const copy = h("pre", { "aria-hidden": "true" });
  const area = h("textarea", { name: "query", "aria-label": "Query", spellcheck: "false" }, text);
  const colour = ({ 0: token, groups }) => {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
    return kind === "plain" ? token : h(`span.${kind}`, token);
  };
  area.oninput = () => fill(copy, [...`${area.value}\n`.matchAll(TOKEN)].map(colour));
  area.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
  };
  area.oninput();
  return { element: h("div.editor", copy, area), area };
}
