// Pans and zooms a picture.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Bounds */

export class Camera {
  #x = 0;
  #y = 0;
  #zoom = 1;

  /** @param {SVGSVGElement} picture @param {SVGGElement} world @param {Bounds} bounds @param {(zoom: number) => void} zoomed */
  constructor(picture, world, bounds, zoomed) {
    this.picture = picture;
    this.world = world;
    this.bounds = bounds;
    this.zoomed = zoomed;
    picture.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    picture.addEventListener("pointerdown", (event) => this.#drag(event));
    picture.addEventListener("dragstart", (event) => event.preventDefault());
    this.fit();
  }

  fit() {
    const { left, top, right, bottom } = this.bounds;
    const { width, height } = this.picture.getBoundingClientRect();
    this.#zoom = Math.max(0.05, Math.min(1.25, (width - 32) / (right - left), (height - 32) / (bottom - top)));
    this.#moveTo((width - (left + right) * this.#zoom) / 2, (height - (top + bottom) * this.#zoom) / 2);
    this.zoomed(this.#zoom);
  }

  /** Zooms about a point of the picture, by default its middle. @param {number} factor */
  zoomBy(factor, x = this.picture.clientWidth / 2, y = this.picture.clientHeight / 2) {
    const change = Math.max(0.05, Math.min(8, this.#zoom * factor)) / this.#zoom;
    this.#zoom *= change;
    this.#moveTo(x - (x - this.#x) * change, y - (y - this.#y) * change);
    this.zoomed(this.#zoom);
  }

  /** Pans just enough to show an element. @param {Element} element */
  reveal(element) {
    const box = element.getBoundingClientRect();
    const frame = this.picture.getBoundingClientRect();
    const dx = Math.max(0, frame.left - box.left) + Math.min(0, frame.right - box.right);
    const dy = Math.max(0, frame.top - box.top) + Math.min(0, frame.bottom - box.bottom);
    this.#moveTo(this.#x + dx, this.#y + dy);
  }

  /** @param {number} x @param {number} y */
  #moveTo(x, y) {
    this.#x = x;
    this.#y = y;
    this.world.setAttribute("transform", `translate(${x} ${y}) scale(${this.#zoom})`);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const frame = this.picture.getBoundingClientRect();
    const pinching = event.ctrlKey;
    this.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : pinching ? 0.01 : 0.002)), event.clientX - frame.left, event.clientY - frame.top);
  }

  /** @param {PointerEvent} start */
  #drag(start) {
    if (start.button !== 0) return;
    const [x, y] = [this.#x, this.#y];
    const done = new AbortController();
    /** @param {PointerEvent} event */
    const move = (event) => {
      const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
      // Capturing the pointer keeps the end of a drag from counting as a click on a bubble.
      if (Math.hypot(dx, dy) > 4) this.picture.setPointerCapture(event.pointerId);
      if (this.picture.hasPointerCapture(event.pointerId)) this.#moveTo(x + dx, y + dy);
    };
    addEventListener("pointermove", move, { signal: done.signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => done.abort(), { signal: done.signal });
  }
}
