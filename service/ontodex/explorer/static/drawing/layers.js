// Lays out a line diagram by Sugiyama's method: layers, then an order with few crossings, then
// positions. A box is `{id, above, width, over, under}`, with its reach over and under its centre.

const [GAP, LANE, LAYER_GAP, PART_GAP] = [14, 4, 34, 26];
const [SWEEPS, STARTS, LARGE] = [12, 12, 120];

/**
 * Gives each box `x`, `y`, and the `ceiling` and `floor` that its layer reaches. A box must come
 * after those above it. Parts that no line joins are set in rows of about `width`. Returns the
 * lines, each with its ends and its `points`.
 */
export function layOut(boxes, width) {
  const parts = connectedParts(boxes).map(layOutPart);
  const room = Math.max(width, ...parts.map((part) => part.width));
  const rows = [];
  for (const part of parts.sort((a, b) => b.height - a.height || b.width - a.width)) {
    const row = rows.find((one) => d3.sum(one, (own) => own.width + PART_GAP) + part.width <= room);
    if (row) row.push(part);
    else rows.push([part]);
  }
  let top = 0;
  for (const row of rows) {
    let left = -(d3.sum(row, (part) => part.width + PART_GAP) - PART_GAP) / 2;
    const over = Math.max(...row.map((part) => part.over));
    for (const part of row) {
      for (const cell of part.cells) {
        const place = { x: cell.x - part.left + left, y: cell.y + over + top };
        Object.assign(cell.box, place, cell.layer);
      }
      left += part.width + PART_GAP;
    }
    top += over + Math.max(...row.map((part) => part.height - part.over)) + LAYER_GAP;
  }
  return parts.flatMap((part) => part.lines);
}

function connectedParts(boxes) {
  const leader = new Map(boxes.map((box) => [box.id, box.id]));
  const find = (id) => (leader.get(id) === id ? id : find(leader.get(id)));
  for (const box of boxes) for (const upper of box.above) leader.set(find(box.id), find(upper));
  return [...Map.groupBy(boxes, (box) => find(box.id)).values()];
}

function layOutPart(boxes) {
  const { layers, lines } = inLayers(boxes);
  reduceCrossings(layers);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const layer of sweep % 2 ? layers.toReversed() : layers) align(layer);
  }
  const reach = (layer, side) => Math.max(...layer.map((cell) => cell.box[side]));
  const over = reach(layers[0], "over");
  let y = -over;
  for (const layer of layers) {
    const own = { ceiling: reach(layer, "over"), floor: reach(layer, "under") };
    y += own.ceiling;
    for (const cell of layer) Object.assign(cell, { y, layer: own });
    y += own.floor + LAYER_GAP;
  }
  const cells = layers.flat();
  const left = d3.min(cells, (cell) => cell.x - cell.box.width / 2);
  const width = d3.max(cells, (cell) => cell.x + cell.box.width / 2) - left;
  return { cells, lines, left, width, over, height: y - LAYER_GAP + over };
}

/** A line that passes a layer gets a narrow cell there, which keeps it clear of the labels. */
function inLayers(boxes) {
  const [layers, lines, cells] = [[], [], new Map()];
  const add = (box, depth) => {
    const cell = { box, depth, x: 0, ups: [], downs: [] };
    (layers[depth] ??= []).push(cell);
    return cell;
  };
  for (const box of boxes) {
    const uppers = box.above.map((id) => cells.get(id));
    const own = add(box, Math.max(-1, ...uppers.map((cell) => cell.depth)) + 1);
    cells.set(box.id, own);
    for (const upper of uppers) {
      const passed = d3.range(upper.depth + 1, own.depth);
      const chain = [
        upper,
        ...passed.map((at) => add({ width: LANE, over: 0, under: 0 }, at)),
        own,
      ];
      for (const [high, low] of d3.pairs(chain)) {
        high.downs.push(low);
        low.ups.push(high);
      }
      lines.push({ upper: upper.box.id, lower: box.id, points: chain.map((cell) => cell.box) });
    }
  }
  return { layers, lines };
}

/** Sorts by barycentre, down and up in turn, swaps neighbours, and keeps the best of several starts. */
function reduceCrossings(layers) {
  const number = (layer) => layer.forEach((cell, at) => (cell.at = at));
  layers.forEach(number);
  let [best, fewest, seed] = [null, Infinity, 1];
  const starts = layers.flat().length > LARGE ? 1 : STARTS;
  for (let sweep = 0; sweep < starts * SWEEPS && fewest; sweep++) {
    if (sweep && sweep % SWEEPS === 0) {
      // A fixed sequence, so that one lattice always looks the same.
      for (const cell of layers.flat()) cell.key = seed = (seed * 48271) % 2147483647;
      for (const layer of layers) number(layer.sort((a, b) => a.key - b.key));
    }
    const side = sweep % 2 ? "downs" : "ups";
    for (const layer of sweep % 2 ? layers.toReversed() : layers) {
      const moving = layer.filter((cell) => cell[side].length);
      for (const cell of moving) cell.key = d3.mean(cell[side], (other) => other.at);
      const places = moving.map((cell) => cell.at);
      moving.sort((a, b) => a.key - b.key).forEach((cell, at) => (layer[places[at]] = cell));
      number(layer);
    }
    layers.forEach(swapNeighbours);
    const total = d3.sum(layers, (layer) =>
      d3.sum(layer, (a) => d3.sum(layer.slice(a.at + 1), (b) => crossings(a, b, "downs"))),
    );
    if (total < fewest) [best, fewest] = [layers.map((layer) => [...layer]), total];
  }
  layers.splice(0, layers.length, ...best);
}

const crossings = (left, right, side) =>
  d3.sum(left[side], (a) => d3.sum(right[side], (b) => Number(a.at > b.at)));

function swapNeighbours(layer) {
  const cost = (left, right) => crossings(left, right, "ups") + crossings(left, right, "downs");
  for (let at = 1; at < layer.length; at++) {
    const [left, right] = [layer[at - 1], layer[at]];
    if (cost(right, left) >= cost(left, right)) continue;
    [layer[at - 1], layer[at], left.at, right.at] = [right, left, at, at - 1];
    at = Math.max(at - 2, 0);
  }
}

/** Puts each cell as near to its neighbours' mean as the order allows, by pooling violators. */
function align(layer) {
  const pools = [];
  const mean = (pool) => pool.total / pool.weight;
  let offset = 0;
  for (const cell of layer) {
    const isLane = cell.box.id === undefined;
    const room = cell.box.width + (isLane ? LANE : GAP);
    cell.offset = offset + room / 2;
    offset += room;
    const wanted = d3.mean([...cell.ups, ...cell.downs], (other) => other.x) ?? 0;
    // A passing line holds its place more firmly, which keeps it straight.
    const weight = isLane ? 3 : 1;
    let pool = { cells: [cell], weight, total: weight * (wanted - cell.offset) };
    while (pools.length && mean(pools.at(-1)) > mean(pool)) {
      const before = pools.pop();
      pool = {
        cells: [...before.cells, ...pool.cells],
        weight: before.weight + pool.weight,
        total: before.total + pool.total,
      };
    }
    pools.push(pool);
  }
  for (const pool of pools) for (const cell of pool.cells) cell.x = mean(pool) + cell.offset;
}
