// A text box that offers an ontology's concepts as one types.

import { fill, h } from "../dom.js";
import { attempt } from "./notices.js";

let made = 0;

/** `find(text)` gives concepts as the API lists them, and `choose(concept)` takes one. */
export function completion(attributes, find, choose) {
  const id = `completion-${++made}`;
  const list = h("ul.options", { id, role: "listbox", hidden: true, "aria-label": "Concepts" });
  const roles = { role: "combobox", "aria-controls": id, "aria-expanded": "false" };
  const input = h("input", { type: "text", autocomplete: "off", ...roles, ...attributes });
  let [concepts, active, timer] = [[], -1, 0];

  function show(found, at = -1) {
    [concepts, active] = [found, at];
    fill(list, found.map(option));
    list.hidden = !found.length;
    input.ariaExpanded = String(!list.hidden);
    if (at < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `${id}-${at}`);
  }

  function option(concept, at) {
    const state = { id: `${id}-${at}`, role: "option", "aria-selected": String(at === active) };
    // A click would come after the box has lost the focus and closed the list.
    const onmousedown = (event) => take(event, concept);
    const kind = concept.broader
      .map((one) => one.label)
      .slice(0, 2)
      .join(", ");
    const notes = [kind && `in ${kind}`, concept.documents].filter((one) => one || one === 0);
    return h("li", { ...state, onmousedown }, concept.label, h("small", notes.join(" · ")));
  }

  function take(event, concept) {
    event.preventDefault();
    close();
    attempt(() => choose(concept, input))();
  }

  function close() {
    clearTimeout(timer);
    timer = 0;
    show([]);
  }

  input.oninput = () => {
    clearTimeout(timer);
    const own = (timer = setTimeout(async () => {
      // Completion is a convenience: whatever is submitted reports the service's errors.
      const found = input.value.trim() ? await find(input.value).catch(() => []) : [];
      if (own === timer) show(found);
    }, 120));
  };
  input.onkeydown = (event) => {
    const move = { ArrowDown: 1, ArrowUp: active < 0 ? 0 : -1 }[event.key];
    if (move !== undefined && concepts.length) {
      event.preventDefault();
      show(concepts, (active + move + concepts.length) % concepts.length);
    } else if (event.key === "Enter" && active >= 0) take(event, concepts[active]);
    else if (event.key === "Enter" || event.key === "Escape") close();
  };
  input.onblur = close;
  return h("div.completion", input, list);
}
