// A clustering's tree: its levels, the names of its branches, and its colours.

const COLOURS = 10;
export const colour = (at) => (at >= 0 && at < COLOURS ? `var(--c${at})` : "var(--other)");

export class Hierarchy {
  constructor({ nodes, roots }, clusters) {
    Object.assign(this, { nodes, clusters, roots: roots.map((id) => nodes[id]), parents: [] });
    for (const node of nodes) for (const child of node.children) this.parents[child] = node;
  }

  /** The `count` branches that are left when the highest merges under `tops` are undone. */
  level(count, tops = this.roots) {
    const open = new Set(tops.map((node) => node.id));
    // A merge has a higher id than all that are made before it.
    for (let id = this.nodes.length - 1; id >= 0 && open.size < count; id--) {
      const { children } = this.nodes[id];
      if (children.length && open.delete(id)) for (const child of children) open.add(child);
    }
    return [...open].map((id) => this.nodes[id]);
  }

  leaves(node) {
    const [found, waiting] = [[], [node]];
    while (waiting.length) {
      const next = waiting.pop();
      if (!next.children.length) found.push(next);
      waiting.push(...next.children.map((id) => this.nodes[id]));
    }
    return found;
  }

  /** Largest first. */
  clustersOf(node) {
    const own = new Set(this.leaves(node).map((leaf) => leaf.cluster));
    return this.clusters.filter((one) => own.has(one.id)).sort((a, b) => b.size - a.size);
  }

  /** The commonest term that both halves of a branch use, and a third of its clusters. */
  sharedTerm(node, except) {
    const clusters = this.clustersOf(node);
    if (clusters.length < 2) return clusters.find((one) => !except.includes(one.label))?.label;
    const termsOf = (some) => some.flatMap((one) => one.concepts);
    const halves = node.children.map((id) => termsOf(this.clustersOf(this.nodes[id])));
    const isShared = ([label, own]) =>
      !except.includes(label) &&
      own.length >= clusters.length / 3 &&
      halves.every((half) => half.some((term) => term.label === label));
    const weight = ([, own]) => own.length + d3.sum(own, (term) => term.weight);
    const uses = Map.groupBy(termsOf(clusters), (term) => term.label);
    return [...uses].filter(isShared).sort((a, b) => weight(b) - weight(a))[0]?.[0];
  }

  /** A branch goes by the first words of its largest clusters, or inside one by a document. */
  name(node) {
    if (!node.children.length) return node.label;
    if (node.cluster !== null) {
      const isInside = this.parents[node.id]?.cluster === node.cluster;
      return isInside ? `${this.leaves(node)[0].label}\u00a0…` : node.label;
    }
    const firsts = new Set(this.clustersOf(node).map((one) => one.label.split(",")[0]));
    return [...firsts].slice(0, 3).join(" · ") + (firsts.size > 3 ? "\u00a0…" : "");
  }

  /** Each cluster's family, by id: its branch at a level with as many branches as colours. */
  families() {
    const families = [];
    const level = this.level(COLOURS).sort((a, b) => b.size - a.size);
    level.forEach((node, at) => {
      for (const leaf of this.leaves(node)) families[leaf.cluster] = at % COLOURS;
    });
    return families;
  }
}
