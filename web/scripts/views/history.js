// The commits of a file or directory.

import { apiUrl, ask, optional } from "../api.js";
import { element } from "../dom.js";
import { counted, directoryName, shortCommit } from "../format.js";
import { placeView } from "../places/frame.js";
import { pageUrl, placeUrl, scopeOf } from "../urls.js";
import { age, moreButton, notice, scroller } from "../widgets.js";

/** @import { Child } from "../dom.js" */
/** @import { Commit, FileChange, Log, LogEntry, Place } from "../types.js" */

const COMMITS_PER_PAGE = 50;

/**
 * @param {Commit} commit
 * @param {Child} title
 * @param {Child[]} rest
 */
export function commitCard(commit, title, ...rest) {
  const body = commit.message.split("\n").slice(1).join("\n").trim();
  return element(
    "article",
    { class: "commit" },
    element("h2", {}, title),
    element(
      "p",
      { class: "facts" },
      element("code", { title: commit.id }, shortCommit(commit.id)),
      ` · ${commit.author} · `,
      age(commit.date),
    ),
    !!body && element("pre", {}, body),
    ...rest,
  );
}

/** @param {FileChange} file */
function changeRow({ path, old_path, change, diff }) {
  const name = old_path ? `${old_path} → ${path}` : path;
  const href = diff && pageUrl({ view: "diff" }, new URL(diff, location.href).search);
  return element(
    "li",
    {},
    element("span", { class: "tag", "data-role": change }, change),
    href ? element("a", { href, "data-step": true }, name) : name,
  );
}

/** @param {LogEntry} commit */
function directoryCommit(commit) {
  const unlisted = commit.total_files - commit.files.length;
  return commitCard(
    commit,
    commit.subject,
    element(
      "details",
      { open: commit.files.length <= 3 },
      element("summary", { "data-step": true }, counted(commit.total_files, "file")),
      element("ul", {}, commit.files.map(changeRow), unlisted > 0 && element("li", {}, `and ${unlisted} more`)),
    ),
  );
}

/**
 * @param {LogEntry} commit
 * @param {Place} place
 */
function fileCommit(commit, place) {
  const revision = commit.id;
  const oldPath = commit.files[0]?.old_path;
  return commitCard(
    commit,
    element("a", { href: placeUrl("diff", place, { new: revision }), "data-step": true }, commit.subject),
    element(
      "nav",
      {},
      oldPath && element("span", {}, `Renamed from ${oldPath}`),
      element("a", { href: placeUrl("file", place, { revision }) }, "Code"),
      element("a", { href: placeUrl("annotate", place, { revision }) }, "Annotate"),
      element("a", { href: placeUrl("diff", place, { old: revision }) }, "Changes since"),
    ),
  );
}

/**
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export async function historyView(query, signal) {
  const file = query.get("file");
  const log = await ask("history", { ...scopeOf(query), file, limit: COMMITS_PER_PAGE }, signal);
  const { project, version } = log;
  const parent = await optional(ask("tree", { project, version, path: directoryName(log.path) }, signal));
  const isDirectory = !parent?.entries.some((entry) => entry.path === log.path && entry.type === "file");

  const cardsOf = (/** @type {Log} */ page) =>
    page.commits.map((commit) => (isDirectory ? directoryCommit(commit) : fileCommit(commit, log)));
  const list = element("div", {}, cardsOf(log));
  const page = element(
    "div",
    { class: "page" },
    log.commits.length > 0 ? list : notice("No commits"),
    log.shallow && element("p", { class: "notice" }, "The clone is shallow, so older commits are missing."),
    moreButton("Older commits", log.next, (/** @type {Log} */ older) => list.append(...cardsOf(older))),
  );
  const tools = [
    element("span", { class: "total" }, `${log.total.exact ? "" : "At least "}${counted(log.total.commits, "commit")}`),
    element("a", { class: "quiet", href: apiUrl("history", { project, version, file, format: "atom" }) }, "Feed"),
  ];
  return placeView("history", log, scroller(page), { isDirectory, tools });
}
