// The clusters in a plane: similar ones attract each other, and are linked.

import { count, fill, h, number, s } from "../dom.js";
import { diagram, item } from "../drawing/diagram.js";
import { Hierarchy, colour } from "../drawing/hierarchy.js";
import { overlap, textLines, widest, wrap } from "../drawing/lettering.js";
import {
  backButton,
  button,
  hint,
  section,
  sidePanel,
  slider,
  workspace,
} from "../parts/controls.js";
import { clusterRows, memberList } from "../parts/lists.js";
import { changed, go, ids, link, remember } from "../route.js";

const [MOST_PLACES, LEAST_COSINE, NEAREST] = [200, 0.05, 2];
const ROOM_EACH = 11_000; // square pixels

export async function mapView({ run, params }) {
  const [map, tree] = await Promise.all([run.map(), run.tree()]);
  const families = new Hierarchy(tree, run.clusters).families();
  const shown = map.clusters.toSorted((a, b) => b.size - a.size).slice(0, MOST_PLACES);
  const present = new Set(shown.map((one) => one.id));
  const pairs = map.links
    .filter(({ source, target }) => present.has(source) && present.has(target))
    .sort((a, b) => b.similarity - a.similarity);
  // By default there are about as many links as clusters, which never makes a hairball.
  const usual = pairs[shown.length]?.similarity ?? LEAST_COSINE;
  const threshold = Number(params.threshold) || Math.ceil(usual * 100) / 100;
  const links = pairs.filter((pair) => pair.similarity >= threshold);

  const panel = sidePanel();
  const chosen = new Set(ids(params.clusters).filter((id) => present.has(id)));
  function select(added, removed = []) {
    for (const id of added) chosen.add(id);
    for (const id of removed) chosen.delete(id);
    remember({ clusters: [...chosen].join() });
    for (const place of picture.querySelectorAll(".place")) {
      place.ariaPressed = String(chosen.has(Number(place.dataset.cluster)));
    }
    describe();
  }
  const describe = () =>
    fill(
      panel,
      chosen.size ? selectionPanel(run, chosen, links, select) : advice(run, links, select),
    );
  const toggle = (id) => (chosen.has(id) ? select([], [id]) : select([id]));
  function draw(width, height) {
    const places = arrange(shown, pairs, width, height);
    const line = ({ source, target, similarity }) => {
      const [a, b] = [places.get(source), places.get(target)];
      const ends = { x1: a.x, y1: a.y, x2: b.x, y2: b.y };
      return s("line.line", { ...ends, style: `stroke-width: ${0.5 + 2 * similarity ** 2}` });
    };
    const mark = ({ id, label, size, x, y, radius, lines }) => {
      const state = { "data-cluster": id, "aria-pressed": String(chosen.has(id)) };
      const look = { transform: `translate(${x} ${y})`, style: `--own: ${colour(families[id])}` };
      const parts = [s("circle", { r: radius }), textLines("text.halo", lines, 0, radius + 13)];
      const name = `${label}: ${count(size, "document")}`;
      return item(name, () => toggle(id), { class: "place", ...state, ...look }, parts);
    };
    return [links.map(line), [...places.values()].map(mark)];
  }
  const caption =
    "Clusters with similar centroids lie close together. A thicker link is more similar.";
  const picture = diagram("Map", draw, { zoomable: true, caption });
  describe();

  const help = "Link the clusters whose centroids have at least this cosine";
  const range = { min: LEAST_COSINE, max: 1, step: 0.01, value: threshold, help };
  const which =
    shown.length < map.clusters.length ? `The largest ${number(shown.length)} clusters, ` : "";
  const tools = [
    slider("Link above", range, (to) => go(changed({ threshold: to }))),
    h("small.end", which + count(links.length, "link")),
  ];
  return workspace(tools, picture, panel);
}

/** Springs, started from the service's scaling of the centroids, and then room for each label. */
function arrange(clusters, pairs, roomWidth, roomHeight) {
  const needed = Math.sqrt((clusters.length * ROOM_EACH) / (roomWidth * roomHeight));
  const [width, height] = [roomWidth, roomHeight].map((side) => side * Math.max(needed, 0.6));
  const radius = d3.scale
    .sqrt()
    .domain([0, clusters[0].size || 1])
    .range([3, clusters.length > 20 ? 16 : 28]);
  const nodes = clusters.map((one, at) => ({
    ...one,
    // The offsets part clusters that share a point, which D3 would otherwise do at random.
    x: 300 * one.x + Math.cos(at),
    y: 300 * one.y + Math.sin(at),
    radius: radius(one.size),
    lines: wrap(one.label, 110, 3, 12),
  }));
  const places = new Map(nodes.map((node) => [node.id, node]));
  // The springs ignore the threshold, so that moving it moves no cluster.
  const held = new Map();
  const isNearest = (id) => held.set(id, (held.get(id) ?? 0) + 1).get(id) <= NEAREST;
  const springs = pairs
    .filter(({ source, target }) => [source, target].map(isNearest).includes(true))
    .map((one) => ({ ...one, source: places.get(one.source), target: places.get(one.target) }));
  const force = d3.layout
    .force()
    .size([0, 0])
    .nodes(nodes)
    .links(springs)
    .charge(-520)
    .gravity(0.2);
  force
    .linkDistance((one) => 50 + 90 * (1 - one.similarity / pairs[0].similarity))
    .linkStrength((one) => one.similarity / pairs[0].similarity)
    .start();
  while (!force.tick());
  for (const [axis, side] of [
    ["x", width - 100],
    ["y", height - 60],
  ]) {
    const stretch = d3.scale
      .linear()
      .domain(d3.extent(nodes, (node) => node[axis]))
      .range([0, side]);
    for (const node of nodes) node[axis] = stretch(node[axis]);
  }
  separate(nodes);
  return places;
}

function separate(nodes) {
  for (const node of nodes) node.width = Math.max(widest(node.lines, 12), 2 * node.radius) + 10;
  const boxOf = ({ x, y, width, radius, lines }) => ({
    x: x - width / 2,
    y: y - radius,
    width,
    height: 2 * radius + lines.length * 14 + 16,
  });
  for (let [round, moved] = [0, true]; moved && round < 300; round++) {
    moved = false;
    nodes.forEach((first, at) => {
      for (const second of nodes.slice(0, at)) {
        const [a, b] = [boxOf(first), boxOf(second)];
        if (!overlap(a, b)) continue;
        const exit = (start, side) => {
          const [ahead, behind] = [b[start] + b[side] - a[start], a[start] + a[side] - b[start]];
          return ahead < behind ? ahead + 1 : -behind - 1;
        };
        const [dx, dy] = [exit("x", "width"), exit("y", "height")];
        const [axis, shift] = Math.abs(dx) < 2 * Math.abs(dy) ? ["x", dx] : ["y", dy];
        first[axis] += shift / 2;
        second[axis] -= shift / 2;
        moved = true;
      }
    });
  }
}

function advice(run, links, select) {
  const pair = ({ source, target, similarity }) => {
    const names = `${run.clusters[source].label} — ${run.clusters[target].label}`;
    const choose = button(names, () => select([source, target]), { class: "link" });
    return h("li.row", choose, h("small", similarity.toFixed(2)));
  };
  return [
    h("h2", "Which clusters are alike"),
    hint(
      `Choose clusters on the map to read them${run.isLive ? ", and to open the lattice of what they share" : ""}.`,
    ),
    links.length > 0 && section("Closest pairs", h("ul.list", links.slice(0, 15).map(pair))),
  ];
}

function selectionPanel(run, chosen, links, select) {
  const clusters = [...chosen].map((id) => run.clusters[id]);
  const linked = links
    .filter(({ source, target }) => chosen.has(source) !== chosen.has(target))
    .flatMap(({ source, target }) => [source, target]);
  const lattice = link("lattice", { clusters: [...chosen].join() });
  return [
    backButton("Clear the selection", () => select([], [...chosen])),
    h("h2", `${count(chosen.size, "cluster")} chosen`),
    h(
      "div.actions",
      run.isLive && h("a.button.primary", { href: lattice }, "Open their lattice"),
      linked.length > 0 && button("Add linked clusters", () => select(linked)),
    ),
    clusterRows(clusters),
    section("Documents", memberList(run, clusters)),
  ];
}
