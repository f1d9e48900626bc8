// The tree of a project's files. A directory is fetched when it is first opened.

import { ask } from "../api.js";
import { element, fill, findAll, part } from "../dom.js";
import { pathSteps } from "../format.js";
import { fileUrl } from "../urls.js";
import { failure } from "../widgets.js";

/** @import { Entry, Place } from "../types.js" */

/** @typedef {{row: HTMLElement, open?: () => Promise<void>}} TreeNode */

/** @type {{key: string, path: string | null, nodes: Map<string, TreeNode>, loaded: Promise<void>} | null} */
let tree = null;

/**
 * Directories first.
 * @param {Entry[]} entries
 */
export function sortEntries(entries) {
  return entries.toSorted((a, b) => a.type.localeCompare(b.type));
}

/**
 * @param {Place} place
 * @param {HTMLElement} list
 * @param {Map<string, TreeNode>} nodes
 */
async function loadDirectory(place, list, nodes) {
  try {
    const { entries } = await ask("tree", { project: place.project, version: place.version, path: place.path });
    fill(
      list,
      sortEntries(entries).map((entry) => entryNode({ ...place, path: entry.path }, entry, nodes)),
    );
  } catch (error) {
    fill(list, failure(error));
  }
}

/**
 * @param {Place} place
 * @param {Entry} entry
 * @param {Map<string, TreeNode>} nodes
 */
function entryNode(place, entry, nodes) {
  const isFile = entry.type === "file";
  const attributes = { href: isFile && fileUrl(place), title: entry.name, "data-step": true };
  const row = element(isFile ? "a" : "summary", attributes, element("span", {}, entry.name));
  row.style.setProperty("--depth", String(pathSteps(entry.path).length - 1));
  if (isFile) {
    nodes.set(entry.path, { row });
    return row;
  }

  const list = element("div");
  /** @type {Promise<void> | undefined} */
  let loaded;
  const load = () => (loaded ??= loadDirectory(place, list, nodes));
  const folder = element("details", { toggle: load }, row, list);
  function open() {
    folder.open = true;
    return load();
  }
  nodes.set(entry.path, { row, open });
  return folder;
}

/**
 * Shows the tree of a place's project, opened down to that place.
 * @param {Place} place
 */
export async function showTree(place) {
  const key = JSON.stringify([place.project, place.version]);
  if (tree?.key !== key) {
    const list = element("div", { class: "rows" });
    const nodes = new Map();
    fill(part("files"), element("div", { class: "side-content" }, list));
    tree = { key, path: null, nodes, loaded: loadDirectory({ ...place, path: "" }, list, nodes) };
  }
  const own = tree;
  if (own.path === place.path) return;
  own.path = place.path;
  await own.loaded;
  for (const step of pathSteps(place.path)) await own.nodes.get(step)?.open?.();
  if (own !== tree || own.path !== place.path) return;

  for (const row of findAll(part("files"), "[aria-current]")) row.ariaCurrent = null;
  const row = own.nodes.get(place.path)?.row;
  row?.setAttribute("aria-current", "page");
  row?.scrollIntoView({ block: "nearest" });
}
