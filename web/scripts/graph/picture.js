// Draws the edges of an answer as SVG: call graphs, class hierarchies and the other relations.

import { element, shape } from "../dom.js";
import { counted } from "../format.js";
import { nameWithOwner } from "../results/symbols.js";
import { layOut, NODE_HEIGHT } from "./layout.js";

/** @import { Answer, CodeSymbol } from "../types.js" */
/** @import { Box, Edge } from "./layout.js" */

/** More than this is no longer a picture. Those nearest to the roots are drawn. */
const MAX_NODES = 120;
const MAX_LABEL = 40;
const CHARACTER_WIDTH = 7.25;
const PADDING = 10;
/** Of an edge, for its arrowhead. */
const STRAIGHT_END = 9;

/**
 * The ids nearest to the roots, whichever way their edges point.
 * @param {string[]} roots
 * @param {Edge[]} edges
 */
function nearest(roots, edges) {
  const ends = edges.flatMap(({ from, to }) => [
    { id: from, other: to },
    { id: to, other: from },
  ]);
  const neighbours = Map.groupBy(ends, (end) => end.id);
  const found = new Set(roots.filter((id) => neighbours.has(id)));
  for (const id of found) for (const { other } of neighbours.get(id) ?? []) found.add(other);
  for (const id of neighbours.keys()) found.add(id);
  return { ids: new Set([...found].slice(0, MAX_NODES)), total: found.size };
}

/**
 * A name with its class, if it has one, and without its namespaces.
 * @param {CodeSymbol} symbol
 */
function labelOf(symbol) {
  const isMember = ["method", "constructor", "destructor", "field"].includes(symbol.kind);
  const points = Array.from(isMember ? nameWithOwner(symbol) : symbol.name);
  return points.length > MAX_LABEL ? `…${points.slice(1 - MAX_LABEL).join("")}` : points.join("");
}

/** @param {Box[]} boxes */
function pathThrough(boxes) {
  return boxes
    .map((box, index) => {
      if (index === 0) return `M${box.x + box.width},${box.y}`;
      const previous = boxes[index - 1];
      const middle = (previous.x + previous.width + box.x) / 2;
      const curve = `C${middle},${previous.y} ${middle},${box.y} ${box.x - STRAIGHT_END},${box.y}`;
      return `h${STRAIGHT_END}${curve}H${box.x + (index < boxes.length - 1 ? box.width : 0)}`;
    })
    .join("");
}

/** @param {boolean} isHierarchy */
function arrowHead(isHierarchy) {
  const size = isHierarchy ? 11 : 8;
  return shape(
    "marker",
    {
      id: "arrow",
      class: isHierarchy && "hollow",
      viewBox: "-1 -1 12 12",
      refX: 10,
      refY: 5,
      markerWidth: size,
      markerHeight: size,
      markerUnits: "userSpaceOnUse",
      orient: "auto-start-reverse",
    },
    shape("path", { d: "M0,0L10,5L0,10z" }),
  );
}

/**
 * @param {Answer[]} pages
 * @param {object} how
 * @param {string[]} how.roots The ids that were asked about.
 * @param {boolean} how.isHierarchy Edges point to bases, which are drawn on the left.
 * @param {(symbol: CodeSymbol) => string} how.urlOf
 */
export function picture(pages, { roots, isHierarchy, urlOf }) {
  const symbols = new Map(pages.flatMap((page) => page.symbols).map((symbol) => [symbol.id, symbol]));
  const edges = new Map(pages.flatMap((page) => page.edges ?? []).map((edge) => [`${edge.from} ${edge.to}`, edge]));
  if (edges.size === 0) return null;
  const { ids, total } = nearest(roots, [...edges.values()]);
  const drawn = [...symbols.values()].filter((symbol) => ids.has(symbol.id));
  drawn.sort((a, b) => a.qualified_name.localeCompare(b.qualified_name));
  const textOf = (/** @type {CodeSymbol} */ symbol) =>
    labelOf(symbol) + (edges.has(`${symbol.id} ${symbol.id}`) ? " ↺" : "");

  const layout = layOut(
    new Map(drawn.map((symbol) => [symbol.id, Math.ceil(textOf(symbol).length * CHARACTER_WIDTH) + 2 * PADDING])),
    [...edges.values()]
      .filter(({ from, to }) => from !== to && ids.has(from) && ids.has(to))
      .map((edge) => (isHierarchy ? { ...edge, from: edge.to, to: edge.from } : edge)),
  );

  const paths = layout.routes.map(({ edge, isBackward, boxes }) => ({
    edge,
    path: shape("path", {
      class: edge.roles ? "edge dispatched" : "edge",
      d: pathThrough(boxes),
      [isBackward === isHierarchy ? "marker-end" : "marker-start"]: "url(#arrow)",
    }),
  }));
  /** @param {string | null} id */
  const light = (id) => {
    for (const { edge, path } of paths) path.classList.toggle("lit", edge.from === id || edge.to === id);
  };

  const nodes = drawn.map((symbol) => {
    const { x, y, width } = layout.nodes[symbol.id];
    return shape(
      "a",
      {
        class: roots.includes(symbol.id) ? "node root" : symbol.location ? "node" : "node outside",
        href: urlOf(symbol),
        pointerenter: () => light(symbol.id),
        pointerleave: () => light(null),
        focus: () => light(symbol.id),
        blur: () => light(null),
      },
      shape("title", {}, [symbol.qualified_name, symbol.signature, symbol.location?.path].filter(Boolean).join("\n")),
      shape("rect", { x, y: y - NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: 5 }),
      shape("text", { x: x + PADDING, y }, textOf(symbol)),
    );
  });

  const [width, height] = [layout.width + 4, layout.height + 4];
  const drawing = shape(
    "svg",
    { width, height, viewBox: `-2 -2 ${width} ${height}`, role: "group", "aria-label": "Graph" },
    arrowHead(isHierarchy),
    paths.map(({ path }) => path),
    nodes,
  );
  const notes = [
    total > ids.size && `The nearest ${ids.size} of ${counted(total, "symbol")}.`,
    pages.at(-1)?.next && "More files below add to the picture.",
    paths.some(({ edge }) => edge.roles) && "Dashed: through a base method or a function pointer.",
  ].filter(Boolean);
  return element(
    "figure",
    { class: "picture" },
    element("div", {}, drawing),
    notes.length > 0 && element("figcaption", {}, notes.join(" ")),
  );
}

/**
 * Scrolls a picture that is larger than its frame to its root.
 * @param {Element} parent
 */
export function centerRoot(parent) {
  const root = parent.querySelector(".picture .root");
  const frame = root?.closest("div");
  if (!root || !frame) return;
  const [inner, outer] = [root.getBoundingClientRect(), frame.getBoundingClientRect()];
  frame.scrollBy(
    inner.x + inner.width / 2 - outer.x - outer.width / 2,
    inner.y + inner.height / 2 - outer.y - outer.height / 2,
  );
}
