// The parts of the panel.
import { badge, count, html, number } from "./dom.js";
import { baseOf, folderOf, labelOf, placeOf } from "./graph.js";
import { groupLinks } from "./links.js";
/** @import { Chunk, GraphNode } from "./chunk.js" */
/** @import { Child } from "./dom.js" */
/** @import { Graph, Neighbour } from "./graph.js" */
/** @import { Route } from "./route.js" */

/** @typedef {{kind: string, label: string, href: string, note?: string, aside?: string, tag?: string, hint?: string, tone?: string}} Row */

/** @param {Row} row */
export function rowLink({ kind, label, href, note, aside, tag, hint, tone }) {
  const name = html("b", {}, label, tag && html("em", { class: "tag" }, tag));
  const text = html("span", {}, name, note && html("small", {}, note));
  return html("a", { class: "row", href, title: [label, note, hint].filter(Boolean).join("\n") }, badge(kind, tone), text, aside && html("i", {}, aside));
}

/** A list that builds only the rows that it shows.
 * @template T @param {string} title @param {T[]} values @param {(value: T) => Row} toRow @param {number} [first] */
export function section(title, values, toRow, first = 8) {
  if (values.length === 0) return undefined;
  const rows = html("div");
  const more = html("button", { class: "more" });
  /** @param {number} extra */
  const extend = (extra) => {
    const added = values.slice(rows.childElementCount, rows.childElementCount + extra).map((value) => rowLink(toRow(value)));
    rows.append(...added);
    const left = values.length - rows.childElementCount;
    more.textContent = `Show ${left > 100 ? `100 of ${number(left)}` : left} more`;
    more.hidden = left === 0;
    return added[0];
  };
  more.addEventListener("click", () => extend(100).focus());
  extend(values.length <= first + 2 ? values.length : first);
  return html("section", {}, html("h3", {}, title, html("span", {}, number(values.length))), rows, more);
}

/** @param {string} kind @param {string} title @param {Child[]} rest */
export function heading(kind, title, ...rest) {
  return html("div", { class: "heading" }, html("p", { class: "kind" }, kind), html("h1", {}, title), ...rest);
}

/** @param {[number | string, string][]} figures */
export function figureList(figures) {
  return html("p", { class: "figures" }, ...figures.map(([value, name]) => html("span", {}, html("b", {}, typeof value === "number" ? number(value) : value), name)));
}

/** @param {Chunk} file */
function fileTag(file) {
  return file.test ? "test" : file.generated ? "generated" : undefined;
}

/** @param {GraphNode} node @param {Route} route @returns {Row} */
export function nodeRow(node, route) {
  const { chunk, kind } = node;
  if (kind === "file") return fileRow(chunk, route);
  return { kind, label: labelOf(node), href: route.to({ node: node.id }), note: chunk.id ? placeOf(chunk.path, node.line) : kind, tag: fileTag(chunk) };
}

/** @param {Chunk} file @param {Route} route @returns {Row} */
export function fileRow(file, route) {
  return { kind: "file", label: baseOf(file.path), href: route.to({ node: file.id }), note: folderOf(file.path), tag: fileTag(file) };
}

/** A user is shown with the place of the use; what is used, with its own. @param {Neighbour} link @param {Route} route @returns {Row} */
function linkRow({ other, outgoing, style, weight, chunk, lines }, route) {
  const row = nodeRow(other, route);
  const at = lines.slice(0, 4).join(", ") + (lines.length > 4 ? ", …" : "");
  if (!outgoing && lines.length > 0) row.note = `${chunk.path}:${at}`;
  if (style.confidence !== "EXTRACTED") row.tag = style.confidence.toLowerCase();
  row.aside = outgoing && lines.length > 0 && style.relation !== "contains" ? `L${lines[0]}` : "";
  if (weight > 1) row.aside += ` ×${number(weight)}`;
  row.hint = [style.context, style.rule && `rule: ${style.rule}`, lines.length > 0 && `at ${chunk.path}:${lines.join(", ")}`].filter(Boolean).join("\n");
  return row;
}

/** @param {Neighbour[]} links @param {Route} route */
export function linkSections(links, route) {
  return groupLinks(links).map(({ title, links }) => section(title, links, (link) => linkRow(link, route)));
}

/** @param {string} text */
function copyButton(text) {
  const button = html("button", { class: "copy", title: `Copy ${text}` }, "Copy");
  button.addEventListener("click", () => {
    navigator.clipboard.writeText(text).then(
      () => (button.textContent = "Copied"),
      () => (button.textContent = "Not allowed"),
    );
  });
  return button;
}

/** A node's name, place, signature and doc. @param {Graph} graph @param {GraphNode} node @param {Route} route */
export function nodeHeading(graph, node, route) {
  const { chunk, kind, line, endLine, unresolved } = node;
  const { label, signature, doc } = chunk.details(node.place);
  const community = graph.communityByID.get(node.community);
  const location = kind === "file" ? chunk.path : placeOf(chunk.path, line);
  const facts = html("dl");
  if (chunk.id) {
    const place = html("a", { href: route.to({ node: chunk.id }) }, location);
    facts.append(html("dt", {}, "Location"), html("dd", {}, place, endLine > line && html("small", {}, ` ${count(endLine - line + 1, "line")} `), copyButton(location)));
  }
  if (community) facts.append(html("dt", {}, "Community"), html("dd", {}, html("a", { href: route.to({ community: String(community.id) }) }, community.label)));
  return heading(
    [node.visibility, fileTag(chunk), node.language, kind].filter(Boolean).join(" · "),
    label,
    signature && html("pre", { class: "signature" }, signature),
    doc && html("p", { class: "doc" }, doc),
    facts,
    unresolved > 0 && html("p", { class: "caution" }, `${count(unresolved, "call")} here could not be resolved, so some callees may be missing.`),
  );
}
