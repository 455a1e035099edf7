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

  /** The heaviest term that describes at least a third of a branch's clusters, if one does. */
  sharedTerm(node) {
    const clusters = this.clustersOf(node);
    if (clusters.length < 2) return clusters[0]?.label;
    const uses = Map.groupBy(clusters.flatMap((one) => one.concepts), (term) => term.label);
    const shared = [...uses].filter(([, own]) => own.length >= Math.max(2, clusters.length / 3));
    const weight = ([, own]) => own.length + d3.sum(own, (term) => term.weight);
    return shared.sort((a, b) => weight(b) - weight(a))[0]?.[0];
  }

  /** A branch goes by the first words of its largest clusters. */
  name(node) {
    if (node.cluster !== null || !node.children.length) return node.label;
    const firsts = new Set(this.clustersOf(node).map((one) => one.label.split(",")[0]));
    return [...firsts].slice(0, 3).join(" · ") + (firsts.size > 3 ? " · …" : "");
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
