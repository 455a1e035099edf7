// Draws a dendrogram, rectangular or unrooted.
//
// A twig is `{node, children, label, name, colour, isFolded}`: leaves have a label, and branches
// may have a name. The root of a forest has no node, and is not drawn.

import { count, number, s } from "../dom.js";
import { item } from "./diagram.js";
import { overlap, shorten, widthOf } from "./lettering.js";

const [ROW, LABEL_WIDTH, NAME_WIDTH] = [21, 250, 170];

export function rectangular(root, width, height, choose) {
  const twigs = d3.layout
    .cluster()
    .separation(() => 1)
    .sort(null)
    .nodes(root);
  const leaves = twigs.filter((twig) => !twig.children);
  const row = Math.max(ROW, Math.min(height / leaves.length, 56));
  const across = d3.scale.linear().range([Math.max(width - LABEL_WIDTH - 70, 80), 0]);
  across.domain([0, d3.max(twigs, (twig) => twig.node?.height) || 1]);
  for (const twig of twigs) {
    twig.y = twig.x * row * leaves.length;
    twig.x = across(twig.children ? (twig.node?.height ?? 0) : 0);
  }
  const elbow = ({ parent, x, y }) => `M${parent.x} ${parent.y}V${y}H${x}`;
  // A name sits on the line that leads to its branch or, if that is too short, inside the fork.
  const spots = ({ x, y, parent }, own) => [
    parent?.node && x - parent.x > own + 10
      ? { x: x - own - 6, y: y - 18 }
      : { x: x + 7, y: y - 8 },
  ];
  return drawTree(twigs, elbow, spots, choose);
}

/** Leaves lie on an oval, each on a row of its own, and the branches hang between them. */
export function unrooted(root, width, height, choose) {
  const twigs = d3.layout
    .hierarchy()
    .sort(null)
    .value(() => 1)(root);
  const leaves = twigs.filter((twig) => !twig.children);
  const half = Math.ceil(leaves.length / 2);
  const row = Math.max(ROW - 2, Math.min(height / half, 150));
  const labels = d3.max(leaves, (leaf) => Math.min(widthOf(leaf.label), LABEL_WIDTH)) + 50;
  const reach = Math.max(Math.min(width / 2 - labels, half * row * 0.7), 150);
  leaves.forEach((leaf, at) => {
    leaf.isLeft = at >= half;
    const [place, rows] = leaf.isLeft ? [leaves.length - 1 - at, leaves.length - half] : [at, half];
    const share = (2 * place + 1) / rows - 1;
    leaf.y = (share * half * row) / 2;
    leaf.x = (leaf.isLeft ? -reach : reach) * Math.sqrt(1 - 0.92 * share ** 2);
  });
  hang(twigs);
  const straight = ({ parent, x, y }) => `M${parent.x} ${parent.y}L${x} ${y}`;
  const spots = ({ x, y }, own) => [-19, 4].map((dy) => ({ x: x - own / 2, y: y + dy }));
  return drawTree(twigs, straight, spots, choose);
}

/**
 * Tutte's embedding: each branch point rests where its springs balance, and no two lines cross.
 * On a tree, one pass up and one down solve it. `twigs` has parents before children.
 */
function hang(twigs) {
  for (const twig of twigs.toReversed()) {
    // A twig's place is `share` of its parent's, plus (x, y).
    const spring = !twig.parent?.node ? 0 : 1.25 * twig.value - 0.25;
    Object.assign(twig, { spring, share: 0 });
    if (!twig.children) continue;
    const total = spring + d3.sum(twig.children, (one) => one.spring * (1 - one.share)) || 1;
    twig.share = spring / total;
    for (const axis of "xy")
      twig[axis] = d3.sum(twig.children, (one) => one.spring * one[axis]) / total;
  }
  for (const twig of twigs.slice(1))
    for (const axis of "xy") twig[axis] += twig.share * twig.parent[axis];
}

function drawTree(twigs, path, spots, choose) {
  const lines = twigs.filter((twig) => twig.parent?.node);
  const leaves = twigs.filter((twig) => !twig.children).map(withText);
  const branches = twigs.filter((twig) => twig.children && twig.node);
  const taken = leaves.map((leaf) => leaf.box);
  for (const twig of branches.toSorted((a, b) => b.node.size - a.node.size)) {
    if (!twig.name) continue;
    twig.text = shorten(twig.name, NAME_WIDTH, 11, 600);
    const size = { width: widthOf(twig.text, 11, 600) + 2, height: 16 };
    const boxes = spots(twig, size.width).map((spot) => ({ ...spot, ...size }));
    twig.box = boxes.find((box) => !taken.some((other) => overlap(box, other)));
    if (twig.box) taken.push(twig.box);
  }
  const at = ({ x, y, colour, node }) => ({
    transform: `translate(${x} ${y})`,
    style: `--own: ${colour}`,
    "data-node": node.id,
  });
  const described = (twig) => `${twig.label}: ${count(twig.node.size, "document")}`;
  return [
    lines.map((twig) => s("path.limb", { d: path(twig), style: `--own: ${twig.colour}` })),
    leaves.map((leaf) =>
      item(described(leaf), () => choose(leaf), { class: "leaf", ...at(leaf) }, leafParts(leaf)),
    ),
    branches.map((twig) =>
      item(described(twig), () => choose(twig), { class: "fork", ...at(twig) }, [
        s("circle", { r: 3.5 }),
        twig.box &&
          s("text.halo", { x: twig.box.x - twig.x, y: twig.box.y - twig.y + 12 }, twig.text),
      ]),
    ),
  ];
}

function withText(leaf) {
  leaf.text = shorten(leaf.label, LABEL_WIDTH);
  leaf.note = leaf.node.document ? "" : ` ${number(leaf.node.size)}`;
  const width = widthOf(leaf.text + leaf.note) + 14;
  leaf.box = { x: leaf.isLeft ? leaf.x - width : leaf.x, y: leaf.y - 9, width, height: 18 };
  return leaf;
}

function leafParts({ isLeft, isFolded, text, note }) {
  const side = isLeft ? -1 : 1;
  const place = { x: 11 * side, y: 4, style: isLeft && "text-anchor: end" };
  return [
    isFolded ? s("path", { d: `M${-7 * side} 0L${7 * side} -7v14z` }) : s("circle", { r: 5 }),
    s("text.halo", place, text, s("tspan.count", note)),
  ];
}
