// Lays a directed graph out in columns, so that edges run from left to right and seldom cross.

export const NODE_HEIGHT = 26;
const ROW_GAP = 10;
const COLUMN_GAP = 68;
const SWEEPS = 6;

/**
 * A node, or a stretch of an edge that passes through a column.
 * @typedef {object} Box
 * @property {number} column
 * @property {number} x Its left side.
 * @property {number} y Its middle.
 * @property {number} width
 * @property {number} height
 * @property {Box[]} left
 * @property {Box[]} right
 */

/** @typedef {{from: string, to: string}} Edge */

/**
 * The nodes in an order in which all edges point forward, but for those that close a cycle.
 * @param {string[]} ids
 * @param {Edge[]} edges
 */
function forwardOrder(ids, edges) {
  const outgoing = Map.groupBy(edges, (edge) => edge.from);
  const targets = new Set(edges.map((edge) => edge.to));
  const seen = new Set();
  /** @type {string[]} */
  const order = [];
  /** @param {string} id */
  function visit(id) {
    if (seen.has(id)) return;
    seen.add(id);
    for (const edge of (outgoing.get(id) ?? []).toReversed()) visit(edge.to);
    order.push(id);
  }
  for (const id of [...ids.filter((id) => !targets.has(id)).reverse(), ...ids]) visit(id);
  return order.reverse();
}

/**
 * Puts each node right of all that point to it, and then moves nodes up to what they point to.
 * @param {string[]} order
 * @param {Edge[]} edges They all point forward.
 */
function assignColumns(order, edges) {
  const outgoing = Map.groupBy(edges, (edge) => edge.from);
  /** @type {Record<string, number>} */
  const columns = Object.fromEntries(order.map((id) => [id, 0]));
  for (const id of order)
    for (const { to } of outgoing.get(id) ?? []) columns[to] = Math.max(columns[to], columns[id] + 1);
  for (const id of order.toReversed()) {
    const next = (outgoing.get(id) ?? []).map(({ to }) => columns[to]);
    if (next.length > 0) columns[id] = Math.min(...next) - 1;
  }
  return columns;
}

/**
 * Sorts a column by where its neighbours on one side are, and moves each box as near to them as there is room.
 * @param {Box[]} column
 * @param {"left" | "right"} side
 */
function align(column, side) {
  for (const box of column)
    if (box[side].length > 0) box.y = box[side].reduce((sum, other) => sum + other.y, 0) / box[side].length;
  column.sort((a, b) => a.y - b.y);

  // Boxes that would overlap join a run, which stands where its members want to on average.
  /** @type {{boxes: Box[], top: number, height: number}[]} */
  const runs = [];
  for (const box of column) {
    let run = { boxes: [box], top: box.y - (box.height + ROW_GAP) / 2, height: box.height + ROW_GAP };
    for (let above; (above = runs.at(-1)) && above.top + above.height > run.top; runs.pop()) {
      const boxes = [...above.boxes, ...run.boxes];
      const top = (above.top * above.boxes.length + (run.top - above.height) * run.boxes.length) / boxes.length;
      run = { boxes, top, height: above.height + run.height };
    }
    runs.push(run);
  }
  for (const run of runs) {
    let top = run.top;
    for (const box of run.boxes) {
      box.y = top + (box.height + ROW_GAP) / 2;
      top += box.height + ROW_GAP;
    }
  }
}

/**
 * @template {Edge} E
 * @param {Map<string, number>} widths Of each node, by id.
 * @param {E[]} edges None joins a node to itself.
 */
export function layOut(widths, edges) {
  const order = forwardOrder([...widths.keys()], edges);
  const forward = edges.map((edge) => {
    const isBackward = order.indexOf(edge.from) > order.indexOf(edge.to);
    return { edge, isBackward, from: isBackward ? edge.to : edge.from, to: isBackward ? edge.from : edge.to };
  });
  const columnOf = assignColumns(order, forward);

  /** @type {Box[][]} */
  const columns = [];
  /** @type {(column: number, width: number, height: number) => Box} */
  const addBox = (column, width, height) => {
    const boxes = (columns[column] ??= []);
    const box = { column, x: 0, y: boxes.length * (NODE_HEIGHT + ROW_GAP), width, height, left: [], right: [] };
    boxes.push(box);
    return box;
  };
  const nodes = Object.fromEntries(order.map((id) => [id, addBox(columnOf[id], widths.get(id) ?? 0, NODE_HEIGHT)]));
  const routes = forward.map(({ edge, isBackward, from, to }) => {
    const boxes = [nodes[from]];
    for (let column = columnOf[from] + 1; column <= columnOf[to]; column++) {
      const previous = boxes[boxes.length - 1];
      const box = column === columnOf[to] ? nodes[to] : addBox(column, 0, 0);
      previous.right.push(box);
      box.left.push(previous);
      boxes.push(box);
    }
    return { edge, isBackward, boxes };
  });

  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const column of columns) align(column, "left");
    for (const column of columns.toReversed()) align(column, "right");
  }

  const all = columns.flat();
  const top = all.reduce((least, box) => Math.min(least, box.y - box.height / 2), Infinity);
  let x = 0;
  for (const column of columns) {
    const width = Math.max(...column.map((box) => box.width));
    for (const box of column) Object.assign(box, { x, y: box.y - top, width });
    x += width + COLUMN_GAP;
  }
  const height = all.reduce((most, box) => Math.max(most, box.y + box.height / 2), 0);
  return { nodes, routes, width: x - COLUMN_GAP, height };
}
