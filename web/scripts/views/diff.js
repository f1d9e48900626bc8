// What changed in a file between two commits.

import { ask, optional } from "../api.js";
import { element } from "../dom.js";
import { shortCommit } from "../format.js";
import { placeView } from "../places/frame.js";
import { navigate } from "../router.js";
import { changedUrl, placeUrl, scopeOf } from "../urls.js";
import { notice, picker, scroller } from "../widgets.js";
import { commitCard } from "./history.js";

/** @import { Commit, Diff, Hunk } from "../types.js" */

const COMMITS_TO_PICK_FROM = 100;

/**
 * A line with the part that differs from its counterpart marked.
 * @param {string} line
 * @param {string | undefined} counterpart
 */
function markDifference(line, counterpart) {
  if (counterpart === undefined) return [line];
  const [own, other] = [line, counterpart].map((text) => text.match(/\w+|[^]/gu) ?? []);
  const shorter = Math.min(own.length, other.length);
  let [start, end] = [0, 0];
  while (start < shorter && own[start] === other[start]) start++;
  while (start + end < shorter && own.at(-1 - end) === other.at(-1 - end)) end++;
  const [before, after] = [own.slice(0, start).join(""), own.slice(own.length - end).join("")];
  if (!(before + after).trim()) return [line];
  return [before, element("mark", {}, own.slice(start, own.length - end).join("")), after];
}

/**
 * Pairs the lines of each run of removals that as many additions follow.
 * @param {string[]} lines
 */
function counterparts(lines) {
  /** @type {Map<number, string>} */
  const pairs = new Map();
  const signs = lines.map((line) => line[0] ?? " ").join("");
  for (const { index, 1: removed, 2: added } of signs.matchAll(/(-+)(\+*)/g))
    for (let at = index; removed.length === added.length && at < index + removed.length; at++) {
      pairs.set(at, lines[at + removed.length].slice(1));
      pairs.set(at + removed.length, lines[at].slice(1));
    }
  return pairs;
}

/**
 * @param {Diff} diff
 * @param {Hunk} hunk
 */
function hunkRows(diff, hunk) {
  const next = { old: hunk.old_line, new: hunk.new_line };
  const pairs = counterparts(hunk.lines);
  /** @type {(side: "old" | "new", exists: boolean) => HTMLElement} */
  const number = (side, exists) => {
    if (!exists) return element("td");
    const line = next[side]++;
    const href = `${placeUrl("file", diff, { revision: diff[side].revision })}#${line}`;
    return element("td", {}, element("a", { href, "data-number": line, "aria-label": `Line ${line}`, tabindex: -1 }));
  };
  const rows = hunk.lines.map((line, index) =>
    element(
      "tr",
      { class: line[0] === "+" ? "added" : line[0] === "-" ? "removed" : null },
      number("old", line[0] === " " || line[0] === "-"),
      number("new", line[0] === " " || line[0] === "+"),
      element("td", { "data-sign": line[0] }, markDifference(line.slice(1), pairs.get(index))),
    ),
  );
  const range = `@@ -${hunk.old_line},${hunk.old_count} +${hunk.new_line},${hunk.new_count} @@`;
  const heading = element("tr", {}, element("th", { colspan: 3, tabindex: -1, "data-step": true }, range));
  return element("tbody", {}, heading, rows);
}

/**
 * @param {Diff} diff
 * @param {Commit[]} commits
 */
function revisionPickers(diff, commits) {
  /** @type {[string, string][]} */
  const choices = commits.map((commit) => [commit.id, `${shortCommit(commit.id)} ${commit.subject}`]);
  const chosen = { old: diff.old.revision ?? "", new: diff.new.revision ?? "" };
  /** @type {(side: "old" | "new", label: string, unset: string) => HTMLElement} */
  const pick = (side, label, unset) => {
    const id = chosen[side];
    /** @type {[string, string][]} */
    const own = !id || commits.some((commit) => commit.id === id) ? [] : [[id, shortCommit(id)]];
    const choose = (/** @type {string} */ value) => navigate(changedUrl({ [side]: value }));
    return picker(label, [["", unset], ...own, ...choices], id, choose);
  };
  return [
    pick("old", "Old revision", "The commit before"),
    element("span", { class: "roomy" }, "→"),
    pick("new", "New revision", "The indexed text"),
  ];
}

/**
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export async function diffView(query, signal) {
  const file = { ...scopeOf(query), file: query.get("file") };
  const [diff, log] = await Promise.all([
    ask("diff", { ...file, old: query.get("old"), new: query.get("new"), context: query.get("context") }, signal),
    optional(ask("history", { ...file, limit: COMMITS_TO_PICK_FROM }, signal)),
  ]);
  const commits = log?.commits ?? [];
  const commit = commits.find(
    ({ id, parents }) => id === diff.new.revision && (parents[0] ?? null) === diff.old.revision,
  );
  const isRenamed = diff.old.path && diff.new.path && diff.old.path !== diff.new.path;
  const table = element(
    "table",
    { class: "diff" },
    diff.hunks.map((hunk) => hunkRows(diff, hunk)),
  );
  const page = element(
    "div",
    { class: "page" },
    commit && commitCard(commit, commit.subject),
    element(
      "div",
      { class: "toolbar" },
      element(
        "span",
        { class: "total" },
        element("ins", {}, `+${diff.total.added}`),
        element("del", {}, `−${diff.total.removed}`),
        isRenamed && ` renamed from ${diff.old.path}`,
      ),
      revisionPickers(diff, commits),
    ),
    diff.hunks.length > 0 ? table : notice("No differences"),
  );
  return placeView("diff", diff, scroller(page), { revision: diff.new.revision });
}
