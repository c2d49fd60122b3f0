// The keyboard.
import { byID } from "./dom.js";
/** @import { Camera } from "./camera.js" */

/** @param {Element} element */
function middleOf(element) {
  const box = (element.querySelector("circle") ?? element).getBoundingClientRect();
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}

/** Focuses the nearest item of the picture in a direction. @param {number} dx @param {number} dy @param {Camera} [camera] */
function moveInPicture(dx, dy, camera) {
  const stage = byID("stage");
  const items = [.../** @type {NodeListOf<HTMLElement | SVGElement>} */ (stage.querySelectorAll(".item"))];
  const current = items.find((item) => item === document.activeElement);
  const from = middleOf(current ?? stage);
  let [next, least] = [current ?? items[0], Infinity];
  for (const item of items) {
    const { x, y } = middleOf(item);
    const ahead = (x - from.x) * dx + (y - from.y) * dy;
    const cost = ahead + 2.5 * Math.abs((x - from.x) * dy - (y - from.y) * dx);
    if (ahead > 1 && cost < least) [next, least] = [item, cost];
  }
  if (!next) return;
  next.focus();
  camera?.reveal(next);
}

/** @param {number} step */
function moveInPanel(step) {
  const stops = [.../** @type {NodeListOf<HTMLElement>} */ (byID("panel").querySelectorAll("a, button:not([hidden])"))];
  stops[stops.findIndex((stop) => stop === document.activeElement) + step]?.focus();
}

/** @param {() => Camera | undefined} camera That of the current picture. */
export function startKeys(camera) {
  const inPanel = () => byID("panel").contains(document.activeElement);
  const up = () => [...byID("trail").querySelectorAll("a")].pop()?.click();
  const find = () => {
    const input = /** @type {HTMLInputElement} */ (byID("search"));
    input.focus();
    input.select();
  };
  /** @type {Record<string, () => void>} */
  const actions = {
    "/": find,
    "?": () => byID("open-help").click(),
    f: () => byID("open-filters").click(),
    t: () => byID("theme").click(),
    m: () => byID("home").click(),
    p: () => inPanel() || moveInPanel(1),
    u: up,
    Backspace: up,
    "+": () => camera()?.zoomBy(1.3),
    "=": () => camera()?.zoomBy(1.3),
    "-": () => camera()?.zoomBy(1 / 1.3),
    0: () => camera()?.fit(),
    ArrowLeft: () => moveInPicture(-1, 0, camera()),
    ArrowRight: () => moveInPicture(1, 0, camera()),
    ArrowUp: () => (inPanel() ? moveInPanel(-1) : moveInPicture(0, -1, camera())),
    ArrowDown: () => (inPanel() ? moveInPanel(1) : moveInPicture(0, 1, camera())),
  };
  addEventListener("keydown", (event) => {
    if (event.target === byID("search") || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}
