// Draws one node between what uses it and what it uses.
import { badge, html, kindTone, number, svg } from "./dom.js";
import { baseOf, labelOf, placeOf } from "./graph.js";
import { groupLinks } from "./links.js";
/** @import { GraphNode } from "./chunk.js" */
/** @import { Neighbour } from "./graph.js" */
/** @import { Route } from "./route.js" */

const CARD_HEIGHT = 42;
const HEADING_HEIGHT = 32;

/** @param {Neighbour} link @param {Route} route */
function neighbourCard({ other, style }, route) {
  const where = other.kind === "file" ? other.chunk.path : other.chunk.id ? placeOf(other.chunk.path, other.line) : other.kind;
  const attributes = { class: `item card ${style.confidence === "EXTRACTED" ? "" : "unsure"}`, href: route.to({ node: other.id }), title: `${labelOf(other)}\n${where}` };
  return html("a", attributes, badge(other.kind), html("span", {}, html("b", {}, labelOf(other)), html("small", {}, where)));
}

/** Shares the height among the groups of one side; the panel has the rest. @param {Neighbour[]} links @param {Route} route @param {number} height @param {string} side */
function flowColumn(links, route, height, side) {
  const groups = groupLinks(links);
  const shown = groups.map(() => 1);
  let room = Math.floor((height - 24 - HEADING_HEIGHT * groups.length) / CARD_HEIGHT) - groups.length;
  for (let round = 1, more = true; more; round++) {
    more = false;
    for (let i = 0; i < groups.length && room > 0; i++) {
      if (groups[i].links.length <= round) continue;
      shown[i]++;
      room--;
      more = true;
    }
  }
  const column = html("div", { class: `column ${side}` });
  groups.forEach(({ title, links }, i) => {
    const total = shown[i] < links.length ? `${shown[i]} of ${number(links.length)}` : number(links.length);
    column.append(html("h3", {}, title, html("span", {}, total)), ...links.slice(0, shown[i]).map((link) => neighbourCard(link, route)));
  });
  if (groups.length === 0) column.append(html("p", { class: "blank" }, side === "in" ? "No links lead here" : "No links lead away"));
  return column;
}

/** @param {HTMLElement} stage @param {GraphNode} node @param {Neighbour[]} links @param {Route} route */
export function drawFlow(stage, node, links, route) {
  const uses = links.filter(({ style, outgoing }) => style.relation !== "contains" || outgoing);
  const where = node.chunk.id ? placeOf(baseOf(node.chunk.path), node.line) : "";
  const centre = html("div", { class: `centre ${kindTone(node.kind)}` }, html("small", {}, node.kind), html("b", {}, labelOf(node)), html("small", {}, where));
  const wires = svg("svg", { "aria-hidden": "true" });
  const incoming = flowColumn(uses.filter((link) => !link.outgoing), route, stage.clientHeight, "in");
  const outgoing = flowColumn(uses.filter((link) => link.outgoing), route, stage.clientHeight, "out");
  const flow = html("div", { class: "flow" }, wires, incoming, centre, outgoing);
  stage.replaceChildren(flow);

  const frame = flow.getBoundingClientRect();
  const middle = centre.getBoundingClientRect();
  for (const card of flow.querySelectorAll(".card")) {
    const side = card.parentElement === incoming ? "in" : "out";
    const box = card.getBoundingClientRect();
    const [from, to] = side === "in" ? [box, middle] : [middle, box];
    const [x1, y1] = [from.right - frame.left, from.top + from.height / 2 - frame.top];
    const [x2, y2] = [to.left - frame.left - 7, to.top + to.height / 2 - frame.top];
    const line = svg("path", { d: `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`, "stroke-width": 1.3 });
    const head = svg("polygon", { points: `${x2} ${y2 - 3.5} ${x2 + 6} ${y2} ${x2} ${y2 + 3.5}` });
    wires.append(svg("g", { class: `arc ${side}${card.classList.contains("unsure") ? " unsure" : ""}` }, line, head));
  }
}
