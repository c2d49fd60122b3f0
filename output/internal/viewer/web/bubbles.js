// Draws a scene as a map of bubbles.
import { Camera } from "./camera.js";
import { byID, html, number, svg } from "./dom.js";
import { arrange } from "./layout.js";
/** @import { Body, Spring } from "./layout.js" */
/** @import { Edge, Item } from "./scene.js" */

/** @typedef {Body & {item: Item, radius: number, lines: string[], textWidth: number, element: SVGAElement, text: SVGTextElement}} Bubble */
/** @typedef {{from: Bubble, to: Bubble, weight: number}} Arc */

const LINE_HEIGHT = 14;
const LINE_LENGTH = 20;
/** The heaviest links out of each bubble are drawn; pointing at one shows the rest. */
const RESTING_ARCS = 2;
const POINTED_ARCS = 40;

/** Breaks a label into at most two short lines. @param {string} label */
function wrapLabel(label) {
  /** @param {string} line */
  const clip = (line) => (line.length > LINE_LENGTH + 2 ? line.slice(0, LINE_LENGTH) + "…" : line);
  if (label.length <= LINE_LENGTH) return [label];
  const head = label.slice(0, LINE_LENGTH + 1);
  const at = (/^.{2,}(: | · |, )/.exec(head) ?? /^.{3,}[ /.]/.exec(head) ?? /^.{6,}([_-]|[a-z](?=[A-Z]))/.exec(head))?.[0].length ?? LINE_LENGTH;
  return [label.slice(0, at).replace(/[ ·]+$/, ""), clip(label.slice(at))];
}

/** @param {Item[]} items @param {number} area Of the stage. @returns {Bubble[]} */
function makeBubbles(items, area) {
  const ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));
  ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  const total = items.reduce((sum, item) => sum + item.size ** 0.8, 0);
  const largest = items.reduce((most, item) => Math.max(most, item.size), 0);
  const unit = Math.min(Math.sqrt((0.085 * area) / Math.PI / total), 46 / largest ** 0.4, 15);
  return items.map((item) => {
    const radius = Math.max(5, unit * item.size ** 0.4);
    const lines = wrapLabel(item.label);
    const textWidth = Math.max(...lines.map((line) => ruler.measureText(line).width));
    const text = svg("text", {}, ...lines.map((line, i) => svg("tspan", { x: 0, y: LINE_HEIGHT * (i + 1) - 1 }, line)));
    const attributes = { href: item.href, class: `item bubble ${item.tone}${item.secondary ? " secondary" : ""}`, "aria-label": `${item.title}: ${item.note}` };
    const element = svg("a", attributes, svg("circle", { r: radius }), text);
    const halfHeight = radius + (lines.length * LINE_HEIGHT) / 2 + 5;
    return { item, radius, lines, textWidth, element, text, x: 0, y: 0, halfWidth: Math.max(radius, textWidth / 2) + 5, halfHeight };
  });
}

/** @param {Arc[]} arcs Heaviest first. @param {number} each */
function heaviestOut(arcs, each) {
  /** @type {Map<Bubble, number>} */
  const taken = new Map();
  return arcs.filter(({ from }) => (taken.set(from, (taken.get(from) ?? 0) + 1).get(from) ?? 0) <= each);
}

/** What everything uses pulls weakly, or it would drag the map into a knot. @param {Arc[]} arcs @returns {Spring[]} */
function springsOf(arcs) {
  /** @type {Map<Bubble, number>} */
  const totals = new Map();
  for (const { from, to, weight } of arcs) {
    for (const end of [from, to]) totals.set(end, (totals.get(end) ?? 0) + weight);
  }
  return arcs.map(({ from, to, weight }) => ({ a: from, b: to, strength: weight / Math.sqrt((totals.get(from) ?? 1) * (totals.get(to) ?? 1)) }));
}

/** A bowed line with an arrowhead. @param {Arc} arc @param {number} heaviest @param {string} className */
function drawArc({ from, to, weight }, heaviest, className) {
  const bendX = (from.x + to.x) / 2 + (to.y - from.y) * 0.12;
  const bendY = (from.y + to.y) / 2 - (to.x - from.x) * 0.12;
  /** A point just outside a bubble, facing the bend. @param {Bubble} end @param {number} gap @param {number} [aside] */
  const rim = (end, gap, aside = 0) => {
    const angle = Math.atan2(bendY - end.y, bendX - end.x);
    const reach = end.radius + gap;
    return `${end.x + reach * Math.cos(angle) - aside * Math.sin(angle)} ${end.y + reach * Math.sin(angle) + aside * Math.cos(angle)}`;
  };
  const width = heaviest > 1 ? 0.8 + 2.6 * Math.sqrt((weight - 1) / heaviest) : 1;
  const head = 7 + width;
  return svg(
    "g",
    { class: `arc ${className}` },
    svg("path", { d: `M${rim(from, 1)}Q${bendX} ${bendY} ${rim(to, head)}`, "stroke-width": width }),
    svg("polygon", { points: `${rim(to, 2)} ${rim(to, head, 2 + width / 2)} ${rim(to, head, -2 - width / 2)}` }),
  );
}

/** Keeps labels one size, and hides those that a more important one would overlap. @param {Bubble[]} bubbles @param {number} zoom */
function placeLabels(bubbles, zoom) {
  const scale = Math.min(1, Math.max(0.85, zoom));
  /** @type {{x: number, y: number, width: number, height: number}[]} */
  const placed = [];
  for (const { x, y, radius, lines, textWidth, text } of bubbles) {
    const height = lines.length * LINE_HEIGHT * scale;
    const box = { x: x * zoom, y: (y + radius) * zoom + height / 2, width: textWidth * scale, height };
    const crowded = placed.some((other) => 2 * Math.abs(other.x - box.x) < other.width + box.width && 2 * Math.abs(other.y - box.y) < other.height + box.height);
    if (!crowded) placed.push(box);
    text.classList.toggle("crowded", crowded);
    text.setAttribute("transform", `translate(0 ${radius}) scale(${scale / zoom})`);
  }
}

/** @param {Bubble} bubble @param {number} uses @param {number} usedBy */
function showTip({ item }, uses, usedBy) {
  const tip = byID("tip");
  const counts = html("p", {}, html("span", { class: "out" }, `uses ${number(uses)}`), html("span", { class: "in" }, `used by ${number(usedBy)}`), " of those shown");
  tip.replaceChildren(html("strong", {}, item.title), html("p", {}, item.note), counts);
  tip.hidden = false;
}

/** @param {HTMLElement} stage @param {Item[]} items @param {Edge[]} edges Those with an end that is not among the items are left out. */
export function drawBubbles(stage, items, edges) {
  const width = Math.max(stage.clientWidth, 320);
  const height = Math.max(stage.clientHeight, 320);
  const bubbles = makeBubbles(items, width * height);
  const bubbleOf = new Map(bubbles.map((bubble) => [bubble.item, bubble]));
  const arcs = edges.flatMap((edge) => {
    const [from, to] = [bubbleOf.get(edge.from), bubbleOf.get(edge.to)];
    return from && to ? [{ from, to, weight: edge.weight }] : [];
  });
  arcs.sort((a, b) => b.weight - a.weight);
  arrange(bubbles, springsOf(heaviestOut(arcs, 6)), width, height);

  const resting = svg("g", { class: "resting" });
  const pointed = svg("g");
  const world = svg("g", {}, resting, pointed);
  const picture = svg("svg", { class: "map", role: "group", "aria-label": "Map" }, world);
  for (const bubble of bubbles) bubble.y -= (bubble.lines.length * LINE_HEIGHT) / 2; // from the middle of the box to that of the circle
  for (const arc of arcs.length <= 60 ? arcs : heaviestOut(arcs, RESTING_ARCS)) resting.append(drawArc(arc, arcs[0].weight, ""));

  /** @param {Bubble} [bubble] */
  const point = (bubble) => {
    const own = arcs.filter(({ from, to }) => from === bubble || to === bubble);
    const drawn = own.slice(0, POINTED_ARCS);
    const near = new Set([bubble, ...drawn.flatMap(({ from, to }) => [from, to])]);
    pointed.replaceChildren(...drawn.map((arc) => drawArc(arc, own[0].weight, arc.from === bubble ? "out" : "in")));
    picture.classList.toggle("pointing", Boolean(bubble));
    for (const other of bubbles) other.element.classList.toggle("near", near.has(other));
    const uses = own.filter(({ from }) => from === bubble).length;
    if (bubble) showTip(bubble, uses, own.length - uses);
    else byID("tip").hidden = true;
  };
  for (const bubble of bubbles) {
    bubble.element.setAttribute("transform", `translate(${bubble.x} ${bubble.y})`);
    for (const event of ["pointerenter", "focus"]) bubble.element.addEventListener(event, () => point(bubble));
    for (const event of ["pointerleave", "blur"]) bubble.element.addEventListener(event, () => point());
    world.append(bubble.element);
  }
  stage.replaceChildren(picture);
  const bounds = {
    left: Math.min(...bubbles.map((b) => b.x - b.halfWidth)),
    right: Math.max(...bubbles.map((b) => b.x + b.halfWidth)),
    top: Math.min(...bubbles.map((b) => b.y - b.radius)),
    bottom: Math.max(...bubbles.map((b) => b.y + b.radius + b.lines.length * LINE_HEIGHT)),
  };
  return new Camera(picture, world, bounds, (zoom) => placeLabels(bubbles, zoom));
}
