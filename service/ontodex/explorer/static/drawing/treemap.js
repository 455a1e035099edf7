// Draws tiles as a treemap in which a family's tiles lie together.

import { count, number, s } from "../dom.js";
import { item } from "./diagram.js";
import { colour } from "./hierarchy.js";
import { textLines, widthOf, wrap } from "./lettering.js";

const [INSET, GAP, LEADING] = [7, 3, 1.2];
const SIZES = [22, 18, 15, 13, 12, 11, 10];
// Words need tiles that are wider than they are tall. The first that cuts fewest labels is used.
const STRETCHES = [1.6, 1.4, 1.8, 2, 1.2, 2.3, 2.6, 3];

export function treemap(tiles, width, height, chosen, open) {
  let [best, fewest] = [null, Infinity];
  for (const stretch of tiles.length > 100 ? STRETCHES.slice(0, 1) : STRETCHES) {
    const cells = layOut(tiles, width, height, stretch);
    const cut = cells.filter((cell) => !cell.title.isWhole).length;
    if (cut < fewest) [best, fewest] = [cells, cut];
    if (!fewest) break;
  }
  return best.map((cell) => {
    const { tile, x, y } = cell;
    const attributes = {
      class: "tile",
      transform: `translate(${x} ${y})`,
      style: `--own: ${colour(tile.family)}`,
      "data-cluster": tile.node.cluster,
      "aria-pressed": String(chosen !== null && tile.node.cluster === chosen),
    };
    const shape = s("rect", { width: cell.width, height: cell.height, rx: 5 });
    const label = `${tile.label}: ${count(tile.size, "document")}`;
    return item(label, () => open(tile), attributes, shape, lettering(cell));
  });
}

function layOut(tiles, width, height, stretch) {
  const cells = tiles.filter((tile) => tile.size).map((tile) => ({ tile }));
  const families = [...Map.groupBy(cells, (cell) => cell.tile.family).values()];
  const rank = (cell) => cells.indexOf(cell.children?.[0] ?? cell);
  const layout = d3.layout
    .treemap()
    .size([width / stretch, height])
    .ratio(1);
  layout.value((cell) => cell.tile?.size).sort((a, b) => a.value - b.value || rank(b) - rank(a));
  layout.nodes({ children: families.map((children) => ({ children })) });
  return cells.map(({ tile, x, y, dx, dy }) => {
    const size = { width: Math.max(dx * stretch - GAP, 1), height: Math.max(dy - GAP, 1) };
    return { tile, x: x * stretch, y, ...size, title: titleOf(tile.label, size) };
  });
}

/** The largest type in which the whole label fits. A tile too small for any has its tooltip. */
function titleOf(label, box) {
  const [width, height] = [box.width - 2 * INSET, box.height - 2 * INSET];
  if (width < 28 || height < 10) return { lines: [], isWhole: false };
  let title;
  for (const size of SIZES.filter((one) => one <= Math.max(13, Math.sqrt(width * height) / 9))) {
    const forCount = size === SIZES.at(-1) ? 0 : 14;
    const most = Math.max(Math.floor((height - forCount) / (size * LEADING)), 1);
    const lines = wrap(label, width, most, size, 600);
    title = { size, lines, isWhole: lines.join(" ") === label };
    if (title.isWhole) break;
  }
  return title;
}

function lettering({ tile: { label, size: documents, clusters }, title: { size, lines }, ...box }) {
  if (!lines.length) return [];
  const texts = textLines("text.name", lines, INSET, INSET + size * 0.9, size * LEADING);
  for (const text of texts) text.style.fontSize = `${size}px`;
  const width = box.width - 2 * INSET;
  const long = clusters.length > 1 && `${number(documents)} in ${clusters.length} clusters`;
  const note = [long, number(documents)].find((one) => one && widthOf(one, 11) <= width);
  const below = INSET + lines.length * size * LEADING + 12;
  if (!note || below > box.height - 4) return texts;
  const terms = clusters.length > 1 ? [] : clusters[0].concepts.map((term) => term.label);
  const rows = Math.min(Math.floor((box.height - below - 16) / 16), 3);
  const others = width > 130 && rows > 0 ? terms.filter((term) => !label.includes(term)) : [];
  while (wrap(others.join(", "), width, rows, 12).join().includes("…")) others.pop();
  return [
    texts,
    s("text.count", { x: INSET, y: below }, note),
    textLines("text", wrap(others.join(", "), width, rows, 12), INSET, below + 22, 16),
  ];
}
