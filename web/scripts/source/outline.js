// A file's definitions beside its source, with a filter. The one at the current line is marked.

import { ask } from "../api.js";
import { element, fill } from "../dom.js";
import { navigate } from "../router.js";
import { failure, kindLetter } from "../widgets.js";

/** @import { OutlineItem, Place } from "../types.js" */
/** @import { Listing } from "./listing.js" */

/** @typedef {{item: OutlineItem, depth: number, owner: string}} Nested */

const MAX_INDENT = 6;
/** Rows come in groups that the browser lays out only when they are in sight. */
const GROUP_ROWS = 100;

/**
 * An owner is what an item's scope has beyond its parent, such as the class of a method that is defined outside it.
 * @param {OutlineItem[]} items
 * @param {number} depth
 * @param {string} scope
 * @returns {Nested[]}
 */
function flatten(items, depth, scope) {
  return items.flatMap((item) => {
    const { name, qualified_name, children } = item;
    const owner = qualified_name.startsWith(scope) ? qualified_name.slice(scope.length, -`::${name}`.length) : "";
    return [{ item, depth, owner }, ...flatten(children, depth + 1, name ? `${qualified_name}::` : scope)];
  });
}

/** @param {Nested} nested */
function rowOf({ item, depth, owner }) {
  const row = element(
    "a",
    { href: `#${item.line}:${item.column}`, title: item.signature || item.qualified_name, "data-step": true },
    kindLetter(item.kind),
    element("span", {}, item.name || "(unnamed)", !!owner && element("small", {}, owner)),
  );
  row.style.setProperty("--depth", String(Math.min(depth, MAX_INDENT)));
  return { item, row };
}

/**
 * @param {Place} place
 * @param {Listing} listing
 */
export function outlineOf({ project, version, path }, listing) {
  /** @type {ReturnType<typeof rowOf>[]} */
  let entries = [];
  /** @type {HTMLElement | undefined} */
  let current;
  const list = element("div", { class: "rows" });
  const filter = element("input", { type: "search", placeholder: "Outline", "aria-label": "Filter the outline" });

  function showRows() {
    const wanted = filter.value.toLowerCase();
    const rows = entries.filter(({ item }) => item.qualified_name.toLowerCase().includes(wanted)).map(({ row }) => row);
    const groups = [...Map.groupBy(rows, (_, index) => Math.floor(index / GROUP_ROWS)).values()].map((own) => {
      const group = element("div", { class: "group" }, own);
      group.style.setProperty("--rows", String(own.length));
      return group;
    });
    fill(list, groups, rows.length === 0 && element("p", {}, "No definitions"));
  }

  /** A fragment may be the name of a definition, as in OpenGrok's links. */
  function goToNamed() {
    const name = new URLSearchParams(`name=${location.hash.slice(1)}`).get("name");
    const item = !!name && listing.element.isConnected && entries.find((entry) => entry.item.name === name)?.item;
    if (item) navigate(`#${item.line}:${item.column}`, { replace: true });
  }

  function follow() {
    goToNamed();
    const line = listing.currentLine;
    const row = entries.findLast(({ item }) => item.extent.first_line <= line && line <= item.extent.last_line)?.row;
    if (row === current) return;
    if (current) current.ariaCurrent = null;
    current = row;
    if (!row) return;
    row.ariaCurrent = "location";
    const [inner, outer] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
    if ((inner.top < outer.top || inner.bottom > outer.bottom) && !list.matches(":hover, :focus-within"))
      list.scrollTop += inner.top - outer.top - outer.height / 3;
  }

  filter.addEventListener("input", showRows);
  filter.addEventListener("keydown", (event) => event.key === "Enter" && list.querySelector("a")?.click());
  let timer = 0;
  listing.element.addEventListener("scroll", () => (clearTimeout(timer), (timer = setTimeout(follow, 100))));
  ask("outline", { project, version, file: path }).then(
    ({ symbols }) => {
      entries = flatten(symbols, 0, "").map(rowOf);
      showRows();
      follow();
    },
    (error) => fill(list, failure(error)),
  );
  return { element: element("div", { class: "side-content" }, filter, list), follow };
}
