// Draws two clusterings side by side, with a band for the documents that two clusters share.

import { count, number, s } from "../dom.js";
import { item } from "./diagram.js";
import { colour } from "./hierarchy.js";
import { shorten } from "./lettering.js";

const [BAR, GAP, ROW, HEADING, MOST_ENDS] = [10, 4, 15, 30, 150];
const MAJOR = 0.12; // of the documents of the cluster at either end
const FEW_BANDS = 60;

/** Gives the `content`, and `light(end)`. An end is named like "source:3" or "target:0". */
export function flowDiagram(flows, sides, width, height, choose) {
  const [left, right] = ["source", "target"].map((side) => endsOf(flows, side));
  const bands = flows
    .map((flow) => ({
      size: flow.size,
      source: left.get(flow.source),
      target: right.get(flow.target),
    }))
    .filter(({ source, target }) => source && target);
  for (const band of bands) for (const end of [band.source, band.target]) end.bands.push(band);
  const columns = [[...left.values()], [...right.values()]];
  // The side with fewer clusters gives the colours.
  const leading = right.size < left.size ? 1 : 0;
  const real = columns[leading].filter((end) => end.id >= 0);
  real.forEach((end, at) => (end.colour = colour(at % 10)));
  untangle(columns);
  stack(columns, height - HEADING);

  const labelWidth = Math.min(250, width * 0.27);
  const xs = [labelWidth + 8, width - labelWidth - 8 - BAR];
  const curve = d3.svg.diagonal().projection(({ x, y }) => [y, x]);
  const paths = bands.map((band) => {
    const edge = (down) => band.ys.map((y, at) => ({ x: y + down, y: xs[at] + (at ? 0 : BAR) }));
    const [[a, b], [d, c]] = [edge(0), edge(band.thickness)];
    const outline = `${curve({ source: a, target: b })}L${curve({ source: c, target: d }).slice(1)}Z`;
    const own = [band.source, band.target][leading].colour ?? colour(-1);
    return s("path.band", { d: outline, style: `--own: ${own}` });
  });
  const groups = columns.flatMap((ends, at) =>
    ends.map((end) => {
      const label = sides[at].label(end.id);
      const place = {
        x: at ? BAR + 6 : -6,
        y: end.height / 2 + 4,
        style: !at && "text-anchor: end",
      };
      const text = s(
        "text",
        place,
        shorten(label, labelWidth - 44),
        s("tspan.count", ` ${number(end.size)}`),
      );
      const look = {
        transform: `translate(${xs[at]} ${end.y})`,
        style: `--own: ${end.colour ?? colour(-1)}`,
      };
      const parts = [s("rect", { width: BAR, height: Math.max(end.height, 1), rx: 2 }), text];
      const name = `${label}: ${count(end.size, "document")}`;
      return item(name, () => choose(end.key), { class: "end", ...look }, parts);
    }),
  );
  const headings = sides.map(({ title }, at) =>
    s(
      "text.name",
      { x: xs[at] + BAR / 2, y: 10, style: "text-anchor: middle" },
      shorten(title, width * 0.4, 12, 600),
    ),
  );
  function light(key) {
    const isMajor = ({ size, source, target }) =>
      bands.length <= FEW_BANDS || size >= MAJOR * Math.min(source.size, target.size);
    bands.forEach((band, at) => {
      const isLit = band.source.key === key || band.target.key === key;
      paths[at].setAttribute(
        "class",
        `band ${isLit ? "lit" : !isMajor(band) ? "minor" : key ? "dim" : ""}`,
      );
    });
    columns.flat().forEach((end, at) => (groups[at].ariaPressed = String(end.key === key)));
  }
  return { content: [headings, paths, groups], light };
}

function endsOf(flows, side) {
  const ends = [...Map.groupBy(flows, (flow) => flow[side])].map(([id, own]) => ({
    id,
    key: `${side}:${id}`,
    size: d3.sum(own, (flow) => flow.size),
    bands: [],
  }));
  return new Map(
    ends
      .sort((a, b) => b.size - a.size)
      .slice(0, MOST_ENDS)
      .map((end) => [end.id, end]),
  );
}

/** Each cluster moves to the mean place of those that it shares documents with, the large first. */
function untangle(columns) {
  const number = (ends) => ends.forEach((end, at) => (end.at = at));
  columns.forEach(number);
  for (let sweep = 1; sweep <= 12; sweep++) {
    const [ends, far] = [columns[sweep % 2], sweep % 2 ? "source" : "target"];
    const pull = (band) => band.size ** 2;
    for (const end of ends) {
      end.wanted =
        d3.sum(end.bands, (band) => pull(band) * band[far].at) / (d3.sum(end.bands, pull) || 1);
    }
    number(ends.sort((a, b) => (a.id < 0) - (b.id < 0) || a.wanted - b.wanted));
  }
}

/** Both columns have one scale and one height, and every cluster has a row for its label. */
function stack(columns, room) {
  const most = Math.max(...columns.map((ends) => ends.length));
  const total = Math.max(...columns.map((ends) => d3.sum(ends, (end) => end.size)));
  const needed = (ends, scale) => d3.sum(ends, (end) => Math.max(end.size * scale, ROW) + GAP);
  const tallest = (scale) => Math.max(...columns.map((ends) => needed(ends, scale)));
  const height = Math.max(room, most * (ROW + GAP) * 1.1);
  let scale = height / total;
  while (tallest(scale) > height) scale *= 0.97;
  columns.forEach((ends, at) => {
    const [spare, far] = [(height - needed(ends, scale)) / ends.length, at ? "source" : "target"];
    let y = HEADING;
    for (const end of ends) {
      const row = Math.max(end.size * scale, ROW) + GAP + spare;
      end.height = end.size * scale;
      end.y = y + (row - end.height) / 2;
      y += row;
      let inner = end.y;
      for (const band of end.bands.sort((a, b) => a[far].at - b[far].at)) {
        (band.ys ??= [])[at] = inner;
        inner += band.thickness = band.size * scale;
      }
    }
  });
}
