// Measures and fits the labels of diagrams, which SVG does not wrap by itself.

import { s } from "../dom.js";

const pen = new OffscreenCanvas(1, 1).getContext("2d");
const LONGEST = 200;
let family, font;

export function widthOf(text, size = 12, weight = 400) {
  family ??= getComputedStyle(document.body).fontFamily;
  const wanted = `${weight} ${size}px ${family}`;
  if (font !== wanted) pen.font = font = wanted;
  return pen.measureText(text).width;
}

export function shorten(text, width, size, weight) {
  if (widthOf(text, size, weight) <= width) return text;
  const points = Array.from(text).slice(0, LONGEST);
  const widthAt = (length) => widthOf(`${points.slice(0, length).join("")}…`, size, weight);
  const tooLong = d3.bisector(widthAt).right(d3.range(points.length), width);
  return `${points
    .slice(0, Math.max(tooLong - 1, 0))
    .join("")
    .replace(/[ ,;]+$/, "")}…`;
}

/** At most `most` lines that fit in `width`. An ellipsis marks what is left out. */
export function wrap(text, width, most, size, weight) {
  const lines = [];
  for (const word of text.split(/[^\S\u00a0]+/).filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    const fits = lines.length && widthOf(longer, size, weight) <= width;
    if (fits || lines.length === most) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.map((line) => shorten(line, width, size, weight));
}

export const widest = (lines, size, weight) =>
  Math.max(0, ...lines.map((line) => widthOf(line, size, weight)));

/** One text element for each line. `y` is the first baseline. */
export const textLines = (name, lines, x, y, leading = 14) =>
  lines.map((line, at) => s(name, { x, y: y + at * leading }, line));

/** Boxes are `{x, y, width, height}`, from their top left corner. */
export const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
