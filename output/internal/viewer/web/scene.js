// Decides what a map shows: communities, folders, files or symbols, and the links among them.
import { count, kindTone, TONES } from "./dom.js";
import { baseOf, folderOf, isSecondary, labelOf, placeOf } from "./graph.js";
/** @import { Chunk, GraphNode } from "./chunk.js" */
/** @import { Graph } from "./graph.js" */
/** @import { Route } from "./route.js" */

/**
 * @typedef {object} Item
 * @property {string} label
 * @property {string} title The label in full.
 * @property {string} note
 * @property {string} kind
 * @property {string} href
 * @property {number} size
 * @property {string} family Items of one family share a colour.
 * @property {boolean} secondary
 * @property {string} [tone]
 */
/** Of its links, `core` are certain and made outside tests. @typedef {{from: Item, to: Item, weight: number, core: number}} Edge */
/** Items come most important first. @typedef {{noun: string, items: Item[], edges: Edge[], families: [string, string][]}} Scene */

/** Sums links by the items at their ends. */
class EdgeCounter {
  /** @type {Map<Item, Map<Item, Edge>>} */ #rows = new Map();

  /** @param {Item | undefined} from @param {Item | undefined} to @param {number} weight @param {number} core */
  add(from, to, weight, core) {
    if (!from || !to || from === to) return;
    let row = this.#rows.get(from);
    if (!row) this.#rows.set(from, (row = new Map()));
    let edge = row.get(to);
    if (!edge) row.set(to, (edge = { from, to, weight: 0, core: 0 }));
    edge.weight += weight;
    edge.core += core;
  }

  /** Adds the links of a chunk, asking once for the item at each end.
   * @param {Chunk} chunk @param {Route} route @param {(place: number) => Item | undefined} itemAt */
  addLinks(chunk, route, itemAt) {
    /** @type {Map<number, Item | undefined>} */
    const known = new Map();
    /** @param {number} place */
    const at = (place) => {
      if (!known.has(place)) known.set(place, itemAt(place));
      return known.get(place);
    };
    chunk.eachLink(route.showsUse, (source, target, { confidence }) => {
      const from = at(source);
      if (from) this.add(from, at(target), 1, Number(!chunk.test && confidence !== "AMBIGUOUS"));
    });
  }

  /** @returns {Edge[]} */
  edges() {
    return [...this.#rows.values()].flatMap((row) => [...row.values()]);
  }
}

/** Gives the largest families a colour each. @param {string} noun @param {Item[]} items @param {Edge[]} edges @returns {Scene} */
function colouredScene(noun, items, edges) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const item of items) sizes.set(item.family, (sizes.get(item.family) ?? 0) + (item.secondary ? 0 : Math.sqrt(item.size)));
  const largest = [...sizes].sort((a, b) => b[1] - a[1]).slice(0, TONES);
  const tones = new Map(largest.map(([family], rank) => [family, `tone${rank}`]));
  items.forEach((item, rank) => (item.tone = sizes.size === 1 && noun === "communities" ? `tone${rank % TONES}` : (tones.get(item.family) ?? "plain")));
  return { noun, items, edges, families: sizes.size > 1 ? [...tones] : [] };
}

/** @param {string} folder */
function folderName(folder) {
  return folder ? folder + "/" : "top level";
}

/** Names each path by the first folder at which the paths spread out. @param {string[]} paths */
function familiesOf(paths) {
  const folders = paths.map((path) => folderOf(path).split("/"));
  /** @type {string[]} */
  let families = folders.map((parts) => parts[0]);
  for (let depth = 2; depth < 8; depth++) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const family of families) counts.set(family, (counts.get(family) ?? 0) + 1);
    families = families.map((family, i) => (2 * (counts.get(family) ?? 0) > paths.length ? folders[i].slice(0, depth).join("/") : family));
  }
  return families.map(folderName);
}

/** @param {Item} a @param {Item} b */
function byImportance(a, b) {
  return Number(a.secondary) - Number(b.secondary) || b.size - a.size;
}

/** Unfiltered, this reads the overview alone. @param {Graph} graph @param {Route} route */
export function communitiesScene(graph, route) {
  const { communities } = graph.overview;
  /** @type {Map<number, number>} */
  const sizes = new Map();
  const files = graph.files.filter(route.showsFile);
  for (const file of files) {
    for (const [id, size] of file.communities) sizes.set(id, (sizes.get(id) ?? 0) + size);
  }
  const families = familiesOf(communities.map((community) => community.keyFiles[0] ?? ""));
  /** @type {Map<number, Item>} */
  const items = new Map();
  communities.forEach(({ id, label, nodes, coreNodes, files, cohesion }, i) => {
    const size = sizes.get(id);
    if (!size) return;
    const note = `${count(nodes, "node")} in ${count(files, "file")}, ${cohesion}% cohesion`;
    const href = route.to({ community: String(id) });
    items.set(id, { label, title: label, note, kind: "community", href, size: Math.min(size, coreNodes || size), family: families[i], secondary: coreNodes === 0 });
  });
  const counter = new EdgeCounter();
  if (route.filterCount === 0) {
    for (const { id, uses } of communities) {
      for (let i = 0; i < uses.length; i += 3) counter.add(items.get(id), items.get(communities[uses[i]].id), uses[i + 1], uses[i + 2]);
    }
  } else {
    for (const file of files) {
      counter.addLinks(file, route, (place) => {
        const node = graph.end(file, place);
        return node && route.showsNode(node) ? items.get(node.community) : undefined;
      });
    }
  }
  return colouredScene("communities", [...items.values()], counter.edges());
}

/** @param {Chunk} file @param {Route} route @param {number} size @param {string} family @returns {Item} */
function fileItem(file, route, size, family) {
  const href = route.to({ node: file.id });
  return { label: baseOf(file.path), title: file.path, note: count(file.size - 1, "symbol"), kind: "file", href, size, family, secondary: isSecondary(file) };
}

/** @param {Graph} graph @param {Route} route @param {Map<Chunk | undefined, Item>} items */
function edgesAmongFiles(graph, route, items) {
  const counter = new EdgeCounter();
  for (const file of items.keys()) {
    if (file) counter.addLinks(file, route, (place) => items.get(graph.endFile(file, place)));
  }
  return counter.edges();
}

/** The files with members in a community. @param {Graph} graph @param {Route} route @param {Chunk[]} files @param {number} community */
export function filesScene(graph, route, files, community) {
  const items = new Map(files.map((file) => [file, fileItem(file, route, file.communities.get(community) ?? 0, folderName(folderOf(file.path)))]));
  const edges = edgesAmongFiles(graph, route, items);
  /** A long table of constants says less about a community than a short file that its others use. @type {Map<Item, number>} */
  const links = new Map();
  for (const { from, to, core } of edges) {
    for (const end of [from, to]) links.set(end, (links.get(end) ?? 0) + core);
  }
  const ranked = [...items.values()].sort((a, b) => Number(a.secondary) - Number(b.secondary) || (links.get(b) ?? 0) - (links.get(a) ?? 0) || b.size - a.size);
  return colouredScene("files", ranked, edges);
}

/** A folder's files and subfolders. @param {Graph} graph @param {Route} route @param {Chunk[]} files All that are under it. @param {string} prefix */
export function folderScene(graph, route, files, prefix) {
  /** @type {Map<string, Chunk[]>} */
  const children = new Map();
  for (const file of files) {
    const name = file.path.slice(prefix.length).replace(/\/.*/s, "/");
    if (!children.get(name)?.push(file)) children.set(name, [file]);
  }
  /** @type {Map<Chunk, Item>} */
  const items = new Map();
  for (const [name, inside] of children) {
    const size = inside.reduce((sum, file) => sum + file.size, 0);
    const href = route.to({ folder: prefix + name.slice(0, -1) });
    const note = `${count(inside.length, "file")}, ${count(size - inside.length, "symbol")}`;
    const item = name.endsWith("/")
      ? { label: name, title: prefix + name, note, kind: "folder", href, size, family: "folders", secondary: inside.every(isSecondary) }
      : fileItem(inside[0], route, size, inside[0].language);
    for (const file of inside) items.set(file, item);
  }
  return colouredScene("entries", [...new Set(items.values())].sort(byImportance), edgesAmongFiles(graph, route, items));
}

/** Symbols, sized by the links among them and by the files that use them. @param {Graph} graph @param {Route} route @param {GraphNode[]} nodes @returns {Scene} */
export function symbolsScene(graph, route, nodes) {
  /** @type {Map<GraphNode | undefined, Item>} */
  const items = new Map();
  const chunks = new Set(nodes.map((node) => node.chunk));
  const users = graph.userCounts(chunks);
  for (const node of nodes) {
    const size = 1 + (users.get(node) ?? 0);
    const { kind, chunk } = node;
    const label = labelOf(node);
    const note = `${kind}, ${placeOf(chunk.path, node.line)}`;
    items.set(node, { label, title: label, note, kind, href: route.to({ node: node.id }), size, family: kind, tone: kindTone(kind), secondary: isSecondary(chunk) });
  }
  const counter = new EdgeCounter();
  for (const chunk of chunks) {
    counter.addLinks(chunk, route, (place) => (chunks.has(graph.endFile(chunk, place) ?? graph.shared) ? items.get(graph.end(chunk, place)) : undefined));
  }
  const edges = counter.edges();
  for (const { from, to, core } of edges) {
    from.size += core ? 0.5 : 0.1;
    to.size += core ? 1 : 0.2;
  }
  const kinds = [...new Set(nodes.map((node) => node.kind))].sort();
  return { noun: "symbols", items: [...items.values()].sort(byImportance), edges, families: kinds.map((kind) => [kind, kindTone(kind)]) };
}
