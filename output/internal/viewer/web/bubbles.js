// Draws a scene as a map of bubbles.
import { Camera } from "./camera.js";
import { byID, html, number, svg } from "./dom.js";
import { arrange } from "./layout.js";
/** @import { Body } from "./layout.js" */
/** @import { Edge, Item } from "./scene.js" */

/** @typedef {Body & {item: Item, radius: number, lines: string[], textWidth: number, element: SVGAElement, text: SVGTextElement}} Bubble */
/** @typedef {{from: Bubble, to: Bubble, weight: number, affinity: number}} Arc */

const LINE_HEIGHT = 14;
const LINE_LENGTH = 20;
/** Each bubble's closest link is drawn, and a few more if they are close; pointing at it shows the rest. */
const RESTING_ARCS = 3;
const CLOSE_AFFINITY = 0.12;
const POINTED_ARCS = 40;

/** Cuts a list after a whole entry, a path at its start, and a name at its end. @param {string} line */
function clipLine(line) {
  if (line.length <= LINE_LENGTH + 2) return line;
  const entries = /^.{2,}(?=, | \+ |: )/.exec(line.slice(0, LINE_LENGTH + 3));
  if (entries) return entries[0] + " …";
  const [first] = line.split(/, | \+ |: /);
  return first.includes("/") && first.length > LINE_LENGTH ? "…" + first.slice(-LINE_LENGTH).replace(/^[^/]*(?=\/)/, "") : line.slice(0, LINE_LENGTH) + "…";
}

/** Breaks a label into at most two short lines, at the most natural place. @param {string} label */
function wrapLabel(label) {
  if (label.length <= LINE_LENGTH + 2) return [label];
  const head = label.slice(0, LINE_LENGTH + 3);
  const breaks = [/^.{2,}: /, /^.{2,}( \+ |, )/, /^.{3,}[ /]/, /^.{3,15}\./, /^.{6,15}([_-]|[a-z](?=[A-Z]))/];
  const at = breaks.map((pattern) => pattern.exec(head)).find(Boolean)?.[0].length ?? LINE_LENGTH;
  return [label.slice(0, at).trimEnd(), clipLine(label.slice(at))];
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

/** @param {Arc[]} arcs Closest first. @param {number} each */
function closestOut(arcs, each) {
  /** @type {Map<Bubble, number>} */
  const taken = new Map();
  return arcs.filter(({ from }) => (taken.set(from, (taken.get(from) ?? 0) + 1).get(from) ?? 0) <= each);
}

/**
 * An arc's affinity is its share of what its ends have. So what everything uses,
 * such as a test library, doesn't drag the map into a knot.
 * @param {Bubble[]} bubbles @param {Edge[]} edges @returns {Arc[]} Closest first.
 */
function makeArcs(bubbles, edges) {
  const bubbleOf = new Map(bubbles.map((bubble) => [bubble.item, bubble]));
  const arcs = edges.flatMap(({ weight, core, ...ends }) => {
    const [from, to] = [bubbleOf.get(ends.from), bubbleOf.get(ends.to)];
    return from && to ? [{ from, to, weight, affinity: core + 0.02 * weight }] : [];
  });
  /** @type {Map<Bubble, number>} */
  const totals = new Map();
  for (const { from, to, affinity } of arcs) {
    for (const end of [from, to]) totals.set(end, (totals.get(end) ?? 0) + affinity);
  }
  for (const arc of arcs) arc.affinity /= Math.sqrt((totals.get(arc.from) ?? 1) * (totals.get(arc.to) ?? 1));
  return arcs.sort((a, b) => b.affinity - a.affinity);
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
  const width = 1 + 2.6 * Math.sqrt((weight - 1) / (heaviest + 10));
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
  const arcs = makeArcs(bubbles, edges);
  arrange(bubbles, closestOut(arcs, 6).map(({ from, to, affinity }) => ({ a: from, b: to, strength: affinity })), width, height);

  const resting = svg("g", { class: "resting" });
  const pointed = svg("g");
  const world = svg("g", {}, resting, pointed);
  const picture = svg("svg", { class: "map", role: "group", "aria-label": "Map" }, world);
  for (const bubble of bubbles) bubble.y -= (bubble.lines.length * LINE_HEIGHT) / 2; // from the middle of the box to that of the circle
  const atRest = arcs.length <= POINTED_ARCS ? arcs : [...new Set([...closestOut(arcs, 1), ...closestOut(arcs, RESTING_ARCS).filter((arc) => arc.affinity > CLOSE_AFFINITY)])];
  const heaviest = Math.max(...atRest.map((arc) => arc.weight));
  resting.append(...atRest.map((arc) => drawArc(arc, heaviest, "")));

  /** @param {Bubble} [bubble] */
  const point = (bubble) => {
    const own = arcs.filter(({ from, to }) => from === bubble || to === bubble).sort((a, b) => b.weight - a.weight);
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
