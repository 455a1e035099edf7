// The controls and small parts that several views use.

import { fill, h, number } from "../dom.js";
import { attempt } from "./notices.js";

export const button = (text, work, attributes = {}) =>
  h("button", { type: "button", onclick: attempt(work), ...attributes }, text);

export const form = (work, ...children) =>
  h("form", { onsubmit: attempt((event) => work(event.target.elements)) }, children);

export const field = (label, control, help) =>
  h("label.field", h("span", label), control, help && h("small", help));

/** `options` are pairs of value and text. */
export function select(name, options, value, choose) {
  const option = ([own, text]) =>
    h("option", { value: own, selected: String(own) === String(value) }, text);
  const onchange = choose && ((event) => choose(event.target.value));
  return h("select", { name, onchange }, options.map(option));
}

export const choice = (label, options, value, choose) =>
  h("label.inline", label, select(label, options, value, choose));

export function slider(label, { min, max, step = 1, value, help }, choose) {
  const digits = step < 1 ? 2 : 0;
  const shown = h("output", Number(value).toFixed(digits));
  const input = h("input", {
    type: "range",
    name: label,
    "aria-label": label,
    min,
    max,
    step,
    value,
    disabled: min >= max,
    oninput: () => fill(shown, input.valueAsNumber.toFixed(digits)),
    onchange: () => choose(input.valueAsNumber),
  });
  return h("label.inline", { title: help }, label, input, shown);
}

export const empty = (title, ...advice) => h("div.empty", h("h2", title), advice);
export const hint = (...text) => h("p.hint", text);
export const section = (title, ...children) => h("section", h("h3", title), children);
export const chips = (items) => h("div.chips", items);
export const figure = (value, meaning) => h("div.figure", h("b", value), h("small", meaning));

/** A link that shows the view without one of its filters. */
export const filterChip = (text, href) =>
  h("a.chip.filter", { href, title: "Remove this filter" }, `${text} ×`);

export const backButton = (text, work) => button(`← ${text}`, work, { class: "quiet back" });

export const swatch = (colour) => h("i.swatch", { style: `background: ${colour}` });

/** A row with a label, a count, and a bar for the count's share of `most`. */
export const tally = (label, value, most) =>
  h("div.tally", { style: `--share: ${value / (most || 1)}` }, label, h("small", number(value)));

export function table(headings, rows) {
  const head = h(
    "thead",
    h(
      "tr",
      headings.map((one) => h("th", one)),
    ),
  );
  const body = h(
    "tbody",
    rows.map((row) =>
      h(
        "tr",
        row.map((cell) => h("td", [cell])),
      ),
    ),
  );
  return h("div.table", h("table", head, body));
}

/** A toolbar above a picture, with a side panel. */
export const workspace = (tools, picture, panel) =>
  h("div.workspace", h("div.toolbar", tools), picture, panel);

export const sidePanel = () => h("aside.panel", { "aria-label": "Details" });

/** A list that grows by `load(offset)`, which gives `{total, items}`. */
export function pagedList(load, render) {
  const [list, foot] = [h("ul.list"), h("div")];
  const more = async () => {
    const { total, items } = await load(list.children.length);
    const rows = items.map((item) => h("li", render(item)));
    const hadFocus = foot.contains(document.activeElement);
    list.append(...rows);
    const left = total - list.children.length;
    const rest = items.length
      ? button(`Show more (${number(left)} left)`, more)
      : hint(`${number(left)} more are not included here.`);
    fill(foot, left > 0 && rest, !total && hint("None."));
    if (hadFocus) rows[0]?.querySelector("a, button, summary")?.focus();
  };
  more().catch((error) => fill(foot, hint(error.message)));
  return h("div", list, foot);
}
