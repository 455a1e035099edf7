// Builds elements. Strings only ever become text nodes, so users' text cannot become markup.

/** `h("a.chip", {href}, "text")`. The attributes may be left out, and so may false children. */
export const h = (name, ...rest) => build("http://www.w3.org/1999/xhtml", name, rest);
export const s = (name, ...rest) => build("http://www.w3.org/2000/svg", name, rest);

function build(namespace, name, rest) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElementNS(namespace, tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else element.setAttribute(key, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  return fill(element, rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((one) => one || one === 0));
  return element;
}

export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.min(Math.round(share * 100), share < 1 ? 99 : 100)}%`;
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const ontologyName = (names) => [names ?? []].flat().join(" + ") || "words alone";

/** Wraps each `{start, end}` of `text` with `mark`. The API counts code points, unlike strings. */
export function marked(text, spans, mark) {
  const points = Array.from(text);
  const parts = [];
  let at = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    if (span.start < at) continue;
    parts.push(points.slice(at, span.start).join(""));
    parts.push(mark(points.slice(span.start, span.end).join(""), span));
    at = span.end;
  }
  return [...parts, points.slice(at).join("")];
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
