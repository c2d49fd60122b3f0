// Turns an address into a view: a picture, a panel and the trail that leads there.
import { count, html, number } from "./dom.js";
import { baseOf, folderOf, isSecondary, labelOf } from "./graph.js";
import { figureList, fileRow, heading, linkSections, nodeHeading, nodeRow, section } from "./panel.js";
import { communitiesScene, filesScene, folderScene, symbolsScene } from "./scene.js";
/** @import { Chunk, GraphNode } from "./chunk.js" */
/** @import { Child } from "./dom.js" */
/** @import { Community, Graph, Neighbour } from "./graph.js" */
/** @import { Route } from "./route.js" */
/** @import { Item, Scene } from "./scene.js" */

/** @typedef {{label: string, href: string, current?: boolean}} Step */
/**
 * @typedef {object} View
 * @property {string} title
 * @property {Step[]} trail The levels above this one.
 * @property {Step[]} [modes]
 * @property {Child[]} panel
 * @property {Scene} [scene]
 * @property {{node: GraphNode, links: Neighbour[]}} [flow]
 */

/** @param {Graph} graph @param {Route} route @returns {View} */
export function viewOf(graph, route) {
  const [id, communityID, folder] = ["node", "community", "folder"].map((key) => route.params.get(key));
  if (id !== null) {
    const node = graph.node(id);
    if (!node) return missingView(route, id);
    return node.kind === "file" ? fileView(graph, route, node) : symbolView(graph, route, node);
  }
  if (communityID !== null) {
    const community = graph.communityByID.get(Number(communityID));
    return community ? communityView(graph, route, community) : missingView(route, `Community ${communityID}`);
  }
  return folder === null && graph.communityByID.size > 0 ? mapView(graph, route) : folderView(graph, route, folder ?? "");
}

/** @param {Route} route @param {string} name @returns {View} */
function missingView(route, name) {
  const advice = html("p", { class: "doc" }, "This graph has no such thing. It may have been renamed or removed since the link was made; try the search.");
  return { title: "Not found", trail: [{ label: "Map", href: route.to({}) }], panel: [heading("not found", name, advice)] };
}

/** @param {Item} item */
function itemRow({ kind, label, href, note, tone }) {
  return { kind, label, href, note, tone };
}

/** @param {Graph} graph @param {Route} route @param {boolean} byFolder @returns {Step[]} */
function mapModes(graph, route, byFolder) {
  if (graph.communityByID.size === 0) return [];
  return [
    { label: "Communities", href: route.to({}), current: !byFolder },
    { label: "Folders", href: route.to({ folder: "" }), current: byFolder },
  ];
}

/** @param {Graph} graph @param {Route} route @param {string} advice */
function summary(graph, route, advice) {
  const { nodes, links, hubs } = graph.overview;
  /** @type {Map<string, number>} */
  const languages = new Map();
  for (const { language } of graph.files) languages.set(language, (languages.get(language) ?? 0) + 1);
  const names = [...languages].sort((a, b) => b[1] - a[1]).map(([language]) => language);
  const figures = figureList([[graph.files.length, "files"], [nodes, "nodes"], [links, "links"]]);
  const shown = hubs.flatMap(({ id, files }) => {
    const node = graph.node(id);
    return node && route.showsNode(node) ? [{ ...nodeRow(node, route), aside: count(files, "file") }] : [];
  });
  return [heading(names.join(" · "), "Overview", figures, html("p", { class: "doc" }, advice)), section("Most connected", shown, (row) => row, 5)];
}

/** @param {Graph} graph @param {Route} route @returns {View} */
function mapView(graph, route) {
  const scene = communitiesScene(graph, route);
  const advice = "Each bubble is a community: code that links mostly to itself. Point at one to see what it uses and what uses it; open it for its files and symbols.";
  return { title: "Map", trail: [], modes: mapModes(graph, route, false), scene, panel: [...summary(graph, route, advice), section("Communities", scene.items, itemRow, 12)] };
}

/** @param {Route} route @param {string} folder @returns {Step[]} From the root down to the folder. */
function folderTrail(route, folder) {
  const parts = folder ? folder.split("/") : [];
  return [{ label: "Folders", href: route.to({ folder: "" }) }, ...parts.map((label, i) => ({ label, href: route.to({ folder: parts.slice(0, i + 1).join("/") }) }))];
}

/** @param {Graph} graph @param {Route} route @param {string} folder @returns {View} */
function folderView(graph, route, folder) {
  const prefix = folder && folder + "/";
  const all = graph.files.filter((file) => file.path.startsWith(prefix));
  if (folder && all.length === 0) return missingView(route, prefix);
  const files = all.filter(route.showsFile);
  const scene = folderScene(graph, route, files, prefix);
  const symbols = files.reduce((sum, file) => sum + file.size - 1, 0);
  const top = folder
    ? [heading("folder", prefix, figureList([[files.length, "files"], [symbols, "symbols"]]))]
    : summary(graph, route, all.length > 0 ? "Each bubble is a folder or a file. Point at one to see what it uses and what uses it." : "Compass found no source files here.");
  const panel = [...top, section("Contents", scene.items, itemRow, 20)];
  return { title: baseOf(folder) || "Folders", trail: folderTrail(route, folder).slice(0, -1), modes: folder ? [] : mapModes(graph, route, true), scene, panel };
}

/** The communities that one uses, and those that use it. @param {Graph} graph @param {Route} route @param {Community} community */
function dependencySections(graph, route, community) {
  const { items, edges } = communitiesScene(graph, route);
  const href = route.to({ community: String(community.id) });
  const own = items.find((item) => item.href === href);
  edges.sort((a, b) => b.weight - a.weight);
  /** @param {Item} item @param {number} weight */
  const toRow = (item, weight) => ({ ...itemRow(item), note: "", aside: count(weight, "link") });
  return [
    section("Uses", edges.filter(({ from }) => from === own), ({ to, weight }) => toRow(to, weight), 5),
    section("Used by", edges.filter(({ to }) => to === own), ({ from, weight }) => toRow(from, weight), 5),
  ];
}

/** @param {Graph} graph @param {Route} route @param {Community} community @returns {View} */
function communityView(graph, route, community) {
  const { id, label, nodes, cohesion } = community;
  const files = graph.files.filter((file) => file.communities.has(id) && route.showsFile(file));
  const members = files.flatMap((file) => file.nodes().filter((node) => node.community === id && node.kind !== "file"));
  const symbols = symbolsScene(graph, route, members);
  const byFile = filesScene(graph, route, files, id);
  const few = members.length > 0 && files.filter((file) => !isSecondary(file)).length <= 4 && files.length <= 12;
  const level = route.params.get("level") ?? (few ? "symbol" : "file");
  const modes = [
    { label: "Files", href: route.with("level", "file"), current: level !== "symbol" },
    { label: "Symbols", href: route.with("level", "symbol"), current: level === "symbol" },
  ];
  const panel = [
    heading("community", label, figureList([[community.files, "files"], [nodes, "nodes"], [`${cohesion}%`, "cohesion"]])),
    section("Symbols", symbols.items, itemRow, 6),
    section("Files", byFile.items, (item) => ({ ...itemRow(item), note: folderOf(item.title), aside: number(item.size) }), 6),
    ...dependencySections(graph, route, community),
  ];
  return { title: label, trail: [{ label: "Map", href: route.to({}) }], modes, scene: level === "symbol" ? symbols : byFile, panel };
}

/** @param {Graph} graph @param {Route} route @param {GraphNode} node @returns {Step[]} */
function nodeTrail(graph, route, node) {
  const { chunk } = node;
  const community = graph.communityByID.get(node.community);
  const trail = community || !chunk.id ? [{ label: "Map", href: route.to({}) }] : folderTrail(route, folderOf(chunk.path));
  if (community) trail.push({ label: community.label, href: route.to({ community: String(community.id) }) });
  if (chunk.id && node.kind !== "file") trail.push({ label: baseOf(chunk.path), href: route.to({ node: chunk.id }) });
  return trail;
}

/** @param {Graph} graph @param {Route} route @param {GraphNode} node */
function shownLinks(graph, route, node) {
  return graph.neighbours(node, route.showsLink).filter(({ other }) => route.showsNode(other));
}

/** The files that a file's symbols use, and those that use them. @param {Graph} graph @param {Route} route @param {Chunk} file */
function fileUseSections(graph, route, file) {
  /** @type {Map<Chunk, number>[]} */
  const [uses, usedBy] = [new Map(), new Map()];
  for (const chunk of [file, ...graph.mentioning(file.id)]) {
    chunk.eachLink(route.showsUse, (source, target) => {
      const [from, to] = [graph.endFile(chunk, source), graph.endFile(chunk, target)];
      if (!from || !to || from === to || (from !== file && to !== file)) return;
      const [counts, other] = from === file ? [uses, to] : [usedBy, from];
      if (other.id && route.showsFile(other)) counts.set(other, (counts.get(other) ?? 0) + 1);
    });
  }
  return [uses, usedBy].map((counts) => {
    const sorted = [...counts].sort((a, b) => Number(isSecondary(a[0])) - Number(isSecondary(b[0])) || b[1] - a[1]);
    return section(counts === uses ? "Uses" : "Used by", sorted, ([other, links]) => ({ ...fileRow(other, route), aside: count(links, "link") }), 5);
  });
}

/** @param {Graph} graph @param {Route} route @param {GraphNode} node @returns {View} */
function fileView(graph, route, node) {
  const symbols = node.chunk.nodes().filter((other) => other !== node).sort((a, b) => a.line - b.line);
  const links = shownLinks(graph, route, node).filter(({ style, outgoing }) => !(outgoing && style.relation === "contains"));
  const panel = [
    nodeHeading(graph, node, route),
    section("Symbols", symbols, (symbol) => ({ kind: symbol.kind, label: labelOf(symbol), href: route.to({ node: symbol.id }), aside: symbol.line > 0 ? `L${symbol.line}` : "" }), 12),
    ...fileUseSections(graph, route, node.chunk),
    ...linkSections(links, route),
  ];
  const view = { title: labelOf(node), trail: nodeTrail(graph, route, node), panel };
  if (symbols.length === 0) return { ...view, flow: { node, links } };
  const byLinks = route.params.get("level") === "links";
  const modes = [
    { label: "Symbols", href: route.with("level"), current: !byLinks },
    { label: "Imports", href: route.with("level", "links"), current: byLinks },
  ];
  return byLinks ? { ...view, modes, flow: { node, links } } : { ...view, modes, scene: symbolsScene(graph, route, symbols) };
}

/** @param {Graph} graph @param {Route} route @param {GraphNode} node @returns {View} */
function symbolView(graph, route, node) {
  const links = shownLinks(graph, route, node);
  const listed = links.filter(({ style, outgoing, other }) => outgoing || style.relation !== "contains" || other.kind !== "file");
  return { title: labelOf(node), trail: nodeTrail(graph, route, node), flow: { node, links }, panel: [nodeHeading(graph, node, route), ...linkSections(listed, route)] };
}
