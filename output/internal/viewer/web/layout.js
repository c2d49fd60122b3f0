// Places bubbles. Nothing is random, so a link always opens the same picture.

/** A bubble and the box that it keeps clear for itself and its label.
 * @typedef {{x: number, y: number, halfWidth: number, halfHeight: number}} Body */
/** @typedef {{a: Body, b: Body, strength: number}} Spring */

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * Springs and repulsion find the shape; it is then stretched over the stage, and
 * overlapping boxes are pushed apart.
 * @param {Body[]} bodies @param {Spring[]} springs @param {number} width @param {number} height
 */
export function arrange(bodies, springs, width, height) {
  bodies.forEach((body, i) => {
    body.x = Math.sqrt(i + 0.5) * Math.cos(i * GOLDEN_ANGLE);
    body.y = Math.sqrt(i + 0.5) * Math.sin(i * GOLDEN_ANGLE);
  });
  const steps = Math.max(30, Math.min(300, Math.floor(4e6 / bodies.length ** 2)));
  for (let step = 0; step < steps; step++) relax(bodies, springs, 1 - step / steps);
  spread(bodies, width, height);
  for (let step = 0; step < steps && separate(bodies); step++);
}

/** One step, in units of about one body. @param {Body[]} bodies @param {Spring[]} springs @param {number} heat */
function relax(bodies, springs, heat) {
  for (let i = 0; i < bodies.length; i++) {
    const a = bodies[i];
    for (let j = 0; j < i; j++) {
      const b = bodies[j];
      const dx = a.x - b.x;
      const dy = a.y - b.y;
      const push = (0.06 * heat) / (dx * dx + dy * dy + 0.05);
      a.x += dx * push;
      a.y += dy * push;
      b.x -= dx * push;
      b.y -= dy * push;
    }
    a.x *= 1 - 0.04 * heat;
    a.y *= 1 - 0.04 * heat;
  }
  for (const { a, b, strength } of springs) {
    const dx = (a.x - b.x) * 0.2 * strength * heat;
    const dy = (a.y - b.y) * 0.2 * strength * heat;
    a.x -= dx;
    a.y -= dy;
    b.x += dx;
    b.y += dy;
  }
}

/** Evens out crowds and voids, keeping the order along each axis. @param {Body[]} bodies @param {number} width @param {number} height */
function spread(bodies, width, height) {
  const area = bodies.reduce((sum, body) => sum + 4 * body.halfWidth * body.halfHeight, 0);
  const fill = area / (width * height);
  const scale = Math.max(Math.sqrt(fill / 0.62), Math.min(0.84, Math.sqrt(fill / 0.16)));
  for (const [axis, span] of /** @type {["x" | "y", number][]} */ ([["x", width * scale], ["y", height * scale]])) {
    const order = [...bodies].sort((a, b) => a[axis] - b[axis]);
    const low = order[0][axis];
    const range = order[order.length - 1][axis] - low || 1;
    order.forEach((body, rank) => (body[axis] = span * ((0.55 * (body[axis] - low)) / range + (0.45 * (rank + 0.5)) / order.length)));
  }
}

/** Reports whether any boxes overlapped. @param {Body[]} bodies */
function separate(bodies) {
  let moved = false;
  for (let i = 0; i < bodies.length; i++) {
    const a = bodies[i];
    for (let j = 0; j < i; j++) {
      const b = bodies[j];
      const overX = a.halfWidth + b.halfWidth - Math.abs(a.x - b.x);
      const overY = a.halfHeight + b.halfHeight - Math.abs(a.y - b.y);
      if (overX <= 0.5 || overY <= 0.5) continue;
      const axis = overX < 1.6 * overY ? "x" : "y";
      const shift = ((axis === "x" ? overX : overY) / 2) * (a[axis] < b[axis] ? -1 : 1);
      a[axis] += shift;
      b[axis] -= shift;
      moved = true;
    }
  }
  return moved;
}
