// Draws tiles as a treemap in which a family's tiles lie together.

import { item } from "./diagram.js";
import { count, number, s } from "./dom.js";
import { colour } from "./hierarchy.js";
import { textLines, widthOf, wrap } from "./lettering.js";

const [INSET, GAP] = [7, 3];
const STRETCH = 1.6; // Words need tiles that are wider than they are tall.
const SIZES = [22, 18, 15, 13, 12, 11, 10];

export function treemap(tiles, width, height, chosen, open) {
  const families = Map.groupBy(tiles.filter((tile) => tile.size), (tile) => tile.family);
  const children = [...families.values()].map((own) => ({ children: own.map((tile) => ({ tile })) }));
  const layout = d3.layout.treemap().size([width / STRETCH, height]).ratio(1);
  layout.value((cell) => cell.tile?.size).sort((a, b) => a.value - b.value);
  const cells = layout.nodes({ children }).filter((cell) => cell.tile);
  return cells.reverse().map(({ tile, x, y, dx, dy }) => {
    const size = { width: Math.max(dx * STRETCH - GAP, 1), height: Math.max(dy - GAP, 1) };
    const attributes = {
      class: "tile",
      transform: `translate(${x * STRETCH} ${y})`,
      style: `--own: ${colour(tile.family)}`,
      "data-cluster": tile.node.cluster,
      "aria-pressed": String(chosen !== null && tile.node.cluster === chosen),
    };
    const label = `${tile.label}: ${count(tile.size, "document")}`;
    const parts = [s("rect", { ...size, rx: 5 }), lettering(tile, size)];
    return item(label, () => open(tile), attributes, parts);
  });
}

/** The largest type in which the whole label fits. A tile too small for any has its tooltip. */
function lettering({ label, size: documents, clusters }, box) {
  const [width, height] = [box.width - 2 * INSET, box.height - 2 * INSET];
  const sizes = SIZES.filter((size) => size <= Math.max(13, Math.sqrt(width * height) / 9));
  const fitted = (size) => {
    const most = Math.floor((height - 14) / (size * 1.2));
    return { size, lines: wrap(label, width, Math.max(most, 1), size, 600) };
  };
  if (width < 28 || height < 10) return [];
  const isWhole = ({ lines }) => lines.join(" ") === label;
  const { size, lines } = sizes.map(fitted).find(isWhole) ?? fitted(sizes.at(-1));
  const leading = size * 1.2;
  const texts = textLines("text.name", lines, INSET, INSET + size * 0.9, leading);
  for (const text of texts) text.style.fontSize = `${size}px`;
  const long = clusters.length > 1 && `${number(documents)} in ${clusters.length} clusters`;
  const note = [long, number(documents)].find((one) => one && widthOf(one, 11) <= width);
  const below = INSET + lines.length * leading + 12;
  if (!note || below > box.height - 4) return texts;
  const terms = clusters.length > 1 ? [] : clusters[0].concepts.map((term) => term.label);
  const room = Math.min(Math.floor((box.height - below - 16) / 16), 3);
  const others = terms.filter((term) => !label.includes(term)).join(", ");
  const extra = width > 130 && room > 0 ? wrap(others, width, room, 12) : [];
  return [texts, s("text.count", { x: INSET, y: below }, note), textLines("text", extra, INSET, below + 22, 16)];
}
