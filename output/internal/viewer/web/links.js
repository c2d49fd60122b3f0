// Sorts a node's links under headings.
import { isSecondary } from "./graph.js";
/** @import { Neighbour } from "./graph.js" */

/** Each relation's headings, incoming and outgoing, in the order shown. */
const HEADINGS = new Map([
  ["calls", ["Callers", "Callees"]],
  ["extends", ["Extended by", "Extends"]],
  ["implements", ["Implemented by", "Implements"]],
  ["embeds", ["Embedded in", "Embeds"]],
  ["overrides", ["Overridden by", "Overrides"]],
  ["contains", ["Member of", "Members"]],
  ["imports", ["Imported by", "Imports"]],
  ["depends_on", ["Dependents", "Depends on"]],
  ["references", ["Referenced by", "References"]],
]);

/** Links to one node that differ only in context become one. @param {Neighbour[]} links */
function joinContexts(links) {
  /** @type {Map<string, Neighbour>} */
  const joined = new Map();
  for (const link of links) {
    const key = link.style.confidence + link.other.id;
    const known = joined.get(key);
    if (!known) {
      joined.set(key, link);
      continue;
    }
    const context = [known.style.context, link.style.context].filter(Boolean).join(", ");
    const lines = [...new Set([...known.lines, ...link.lines])].sort((a, b) => a - b);
    joined.set(key, { ...known, style: { ...known.style, context }, lines, weight: known.weight + link.weight });
  }
  return [...joined.values()];
}

/** Hand-written code first; then what a node uses in the order of its text, and its users by weight. @param {Neighbour} a @param {Neighbour} b */
function byInterest(a, b) {
  const secondary = Number(isSecondary(a.other.chunk)) - Number(isSecondary(b.other.chunk));
  return secondary || (a.outgoing && a.chunk === b.chunk ? (a.lines[0] ?? 0) - (b.lines[0] ?? 0) : 0) || (a.outgoing ? 0 : b.weight - a.weight);
}

/** @param {Neighbour[]} links @returns {{title: string, links: Neighbour[]}[]} */
export function groupLinks(links) {
  const relations = new Set([...HEADINGS.keys(), ...links.map((link) => link.style.relation)]);
  return [...relations].flatMap((relation) =>
    [false, true].flatMap((outgoing) => {
      const own = links.filter((link) => link.style.relation === relation && link.outgoing === outgoing);
      const title = HEADINGS.get(relation)?.[Number(outgoing)] ?? `${relation} (${outgoing ? "out" : "in"})`;
      return own.length > 0 ? [{ title, links: joinContexts(own).sort(byInterest) }] : [];
    }),
  );
}
