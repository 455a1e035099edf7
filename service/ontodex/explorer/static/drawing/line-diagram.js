// Draws lattice nodes as a line diagram with reduced labels: terms above, clusters below.

import { count, s } from "../dom.js";
import { item } from "./diagram.js";
import { layOut } from "./layers.js";
import { textLines, widest, wrap } from "./lettering.js";

const [LABEL_WIDTH, LEADING, MOST_LINES, RADIUS, STUB] = [104, 14, 3, 10, 12];
// With more lines than this, those of the top or the bottom hide all else, and become stubs.
const FAN = 10;
const SPARSE = 16; // So few nodes can have more room.

export const termsOf = (lattice, indices) => indices.map((at) => lattice.attributes[at].label);

export function nameOf(lattice, node) {
  if (!node.support) return "all terms";
  const own = node.own_attributes.length;
  const terms = termsOf(lattice, own ? node.own_attributes : node.intent).slice(0, 4);
  return terms.join(own ? ", " : " + ") || "all clusters";
}

/** Gives the `content`, and `light(ids, chosen)`, which dims all other nodes. */
export function lineDiagram(lattice, nodes, width, choose) {
  const present = new Set(nodes.map((node) => node.id));
  const boxes = nodes.map((node) => boxOf(lattice, node, present));
  if (boxes.length <= SPARSE) for (const box of boxes) box.width += 36;
  const [top, last] = [boxes[0], boxes.at(-1)];
  const underTop = boxes.filter((box) => box.above.includes(top.id));
  const overBottom = last.node.support ? [] : boxes.filter((box) => last.above.includes(box.id));
  const apart = [underTop.length > FAN && top, overBottom.length > FAN && last].filter(Boolean);
  if (apart.includes(top)) for (const box of underTop) addStub(box, "over", top);
  if (apart.includes(last)) for (const box of overBottom) addStub(box, "under", last);
  const joined = boxes.filter((box) => !apart.includes(box));
  const lines = layOut(joined, width);
  for (const box of apart) {
    const end = d3.max(joined, (other) => other.y + other.under);
    Object.assign(box, { x: 0, y: box === top ? -box.under - 20 : end + box.over + 20 });
  }
  const curve = d3.svg.diagonal();
  const paths = lines.map(({ points }) => s("path.line", { d: route(points, curve) }));
  const groups = boxes.map((box) => nodeGroup(box, choose));
  function light(ids, chosen) {
    const mark = (element, isLit) => {
      element.classList.toggle("lit", Boolean(ids && isLit));
      element.classList.toggle("dim", Boolean(ids && !isLit));
    };
    lines.forEach(({ upper, lower }, at) => mark(paths[at], ids?.has(upper) && ids.has(lower)));
    boxes.forEach(({ id }, at) => {
      mark(groups[at], ids?.has(id));
      groups[at].ariaPressed = String(id === chosen);
    });
  }
  return { content: [paths, groups], light };
}

/** Lines bend only between layers, so that none runs through a label. */
function route(points, curve) {
  const steps = d3.pairs(points).map(([high, low]) => {
    const source = { x: high.x, y: high.y + high.floor };
    return curve({ source, target: { x: low.x, y: low.y - low.ceiling } }).replace("M", "L");
  });
  const [first, last] = [points[0], points.at(-1)];
  return `M${first.x} ${first.y + first.under}${steps.join("")}V${last.y - last.over}`;
}

function addStub(box, side, hub) {
  box.above = box.above.filter((id) => id !== hub.id);
  box.stubs.push(side === "over" ? `M0 ${-box.over}v${-STUB}` : `M0 ${box.under}v${STUB}`);
  box[side] += STUB;
}

/** As many whole names as fit, and the number of the others. A long word widens the label. */
function labelLines(names, separator, weight) {
  for (let kept = Math.min(names.length, 2 * MOST_LINES); ; kept--) {
    const text =
      names.slice(0, kept).join(separator) +
      (kept < names.length ? ` +${names.length - kept}` : "");
    const width = Math.min(
      Math.max(LABEL_WIDTH, widest(text.split(" "), 12, weight)),
      2 * LABEL_WIDTH,
    );
    const lines = wrap(text, width, kept > 1 ? MOST_LINES : 2 * MOST_LINES, 12, weight);
    if (kept <= 1 || !lines.join().includes("…")) return lines;
  }
}

function boxOf(lattice, node, present) {
  const clusters = node.own_objects.map((at) => lattice.objects[at].label);
  const terms = termsOf(lattice, node.own_attributes);
  const upper = labelLines(terms, ", ", 600);
  const said = node.id === 0 && !clusters.length ? ["all clusters"] : clusters;
  const lower = labelLines(said, "; ");
  const reach = (lines) => RADIUS + (lines.length && lines.length * LEADING + 5);
  return {
    node,
    id: node.id,
    above: node.above.filter((id) => present.has(id)),
    name: nameOf(lattice, node),
    upper,
    lower,
    stubs: [],
    width: Math.max(2 * RADIUS, widest(upper, 12, 600), widest(lower, 12)),
    over: reach(upper),
    under: reach(lower),
  };
}

function nodeGroup({ node, name, upper, lower, stubs, x, y, width, over, under }, choose) {
  return item(
    `${name}: ${count(node.support, "cluster")}`,
    () => choose(node),
    { transform: `translate(${x} ${y})`, class: upper.length ? "node named" : "node" },
    s("rect.target", {
      x: -width / 2 - 6,
      y: -over,
      width: width + 12,
      height: over + under,
      rx: 6,
    }),
    stubs.map((d) => s("path.line.stub", { d })),
    s("circle", { r: RADIUS }),
    s("text.support", { y: 3.5 }, node.support),
    textLines("text.term", upper, 0, -RADIUS - 5 - (upper.length - 1) * LEADING),
    textLines("text.object", lower, 0, RADIUS + LEADING),
  );
}
