// Starts the page, and shows the view that the address names.
import { drawBubbles } from "./bubbles.js";
import { byID, html, number } from "./dom.js";
import { startFilters } from "./filters.js";
import { startFinder } from "./finder.js";
import { drawFlow } from "./flow.js";
import { Graph } from "./graph.js";
import { startKeys } from "./keys.js";
import { Route } from "./route.js";
import { viewOf } from "./views.js";
/** @import { Camera } from "./camera.js" */
/** @import { Scene } from "./scene.js" */
/** @import { View } from "./views.js" */

/** The pixels that a bubble and its label need, so that a map starts with all labels shown. */
const AREA_PER_BUBBLE = 12500;
/** Layout is quadratic. The panel lists every item. */
const BUBBLES_AT_MOST = 960;

/** @param {Scene} scene @param {Route} route @param {number} shown */
function legendOf({ items, families, noun }, route, shown) {
  const keys = html("div", {}, ...families.map(([name, tone]) => html("span", { class: `key ${tone}` }, name)));
  if (shown >= items.length) return [keys];
  const more = shown < BUBBLES_AT_MOST && html("a", { href: route.with("limit", String(2 * shown)) }, "Show more");
  return [keys, html("p", {}, `${number(shown)} of ${number(items.length)} ${noun} `, more)];
}

/** @param {View} view @param {Route} route @returns {Camera | undefined} */
function drawPicture({ scene, flow }, route) {
  const stage = byID("stage");
  const fitting = 10 * Math.max(1, Math.round((stage.clientWidth * stage.clientHeight) / AREA_PER_BUBBLE / 10));
  const shown = Math.min(BUBBLES_AT_MOST, Math.max(1, Math.floor(Number(route.params.get("limit"))) || fitting));
  byID("tip").hidden = true;
  byID("legend").replaceChildren(...(scene ? legendOf(scene, route, shown) : []));
  if (scene?.items.length) return drawBubbles(stage, scene.items.slice(0, shown), scene.edges);
  if (flow) drawFlow(stage, flow.node, flow.links, route);
  else stage.replaceChildren(html("p", { class: "blank" }, scene && route.filterCount > 0 ? "The filters hide everything here" : "Nothing to show"));
  return undefined;
}

/** @param {View} view @param {Route} route */
function drawFrame({ title, trail, modes = [], panel }, route) {
  document.title = `${title} · Compass`;
  byID("home").setAttribute("href", route.to({}));
  byID("trail").replaceChildren(...trail.map(({ label, href }) => html("a", { href }, label)), html("span", { "aria-current": "page" }, title));
  byID("modes").replaceChildren(...modes.map(({ label, href, current }) => html("a", { href, "aria-current": current ? "true" : undefined }, label)));
  byID("open-filters").replaceChildren("Filters", ...(route.filterCount > 0 ? [html("b", {}, String(route.filterCount))] : []));
  byID("panel").replaceChildren(html("div", {}, ...panel));
  byID("panel").scrollTop = 0;
}

/** The theme follows the system's until it is switched, and the tab then keeps it. */
function startTheme() {
  const { dataset } = document.documentElement;
  try {
    dataset.theme = sessionStorage.getItem("theme") ?? "";
    addEventListener("pagehide", () => sessionStorage.setItem("theme", dataset.theme ?? ""));
  } catch {
    // Some browsers give a page on disk no storage.
  }
  byID("theme").addEventListener("click", () => {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
  });
}

export function main() {
  const chunks = Array.from(byID("chunks").children, (chunk) => chunk.textContent ?? "");
  const graph = new Graph(JSON.parse(byID("overview").textContent ?? ""), chunks);
  /** @type {Camera | undefined} */
  let camera;
  let redraw = () => {};
  const show = () => {
    const route = new Route(location.hash);
    const view = viewOf(graph, route);
    drawFrame(view, route);
    redraw = () => (camera = drawPicture(view, route));
    redraw();
    document.body.dataset.shown = location.hash; // what tests and the benchmark wait for
  };
  startTheme();
  startFinder(graph);
  startFilters(graph);
  startKeys(() => camera);
  addEventListener("hashchange", show);
  let resizing = 0;
  addEventListener("resize", () => {
    clearTimeout(resizing);
    resizing = window.setTimeout(() => redraw(), 100);
  });
  show();
}
