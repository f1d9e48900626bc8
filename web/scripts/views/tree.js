// A directory's entries.

import { ask } from "../api.js";
import { element } from "../dom.js";
import { counted, sizeText } from "../format.js";
import { sortEntries } from "../places/file-tree.js";
import { placeView } from "../places/frame.js";
import { pageUrl, placeUrl, scopeOf } from "../urls.js";
import { age, notice, scroller } from "../widgets.js";

/** @import { Entry, Place } from "../types.js" */

/**
 * @param {Place} directory
 * @param {Entry} entry
 */
function entryRow(directory, entry) {
  const href = placeUrl(entry.type === "file" ? "file" : "tree", { ...directory, path: entry.path });
  return element(
    "tr",
    {},
    element(
      "td",
      {},
      element("a", { class: `entry-${entry.type}`, href, "data-step": true }, entry.name),
      entry.errors ? element("span", { class: "tag warning" }, counted(entry.errors, "error")) : null,
      entry.content && entry.content !== "text" && element("span", { class: "tag" }, entry.content.replace("_", " ")),
    ),
    element("td", {}, entry.lines.toLocaleString("en")),
    element("td", {}, sizeText(entry.size)),
    element("td", { class: "roomy" }, entry.modified && age(entry.modified)),
  );
}

/**
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export async function treeView(query, signal) {
  const directory = await ask("tree", { ...scopeOf(query), path: query.get("path") ?? query.get("file") }, signal);
  const { project, version, path, entries } = directory;
  const headings = ["Name", "Lines", "Size", "Modified"];
  const table = element(
    "table",
    { class: "entries" },
    element(
      "thead",
      {},
      element(
        "tr",
        {},
        headings.map((heading) => element("th", { class: heading === "Modified" && "roomy" }, heading)),
      ),
    ),
    element(
      "tbody",
      {},
      sortEntries(entries).map((entry) => entryRow(directory, entry)),
    ),
  );
  const unreferenced = pageUrl({ view: "unreferenced", project, version, path });
  return placeView("tree", directory, scroller(entries.length > 0 ? table : notice("No files")), {
    isDirectory: true,
    tools: element("a", { class: "quiet", href: unreferenced }, "Unreferenced"),
  });
}
