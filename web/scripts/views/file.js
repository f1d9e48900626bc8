// A file's source: as indexed or at a revision, plain or annotated.

import { apiUrl, ask, optional, Problem, send } from "../api.js";
import { element, fill } from "../dom.js";
import { counted, directoryName, shortCommit } from "../format.js";
import { placeView } from "../places/frame.js";
import { navigate } from "../router.js";
import { blameMargin } from "../source/blame.js";
import { BLOCK_LINES, Listing } from "../source/listing.js";
import { enlivenNames } from "../source/names.js";
import { outlineOf } from "../source/outline.js";
import { painterOf } from "../source/painter.js";
import { linesOf, pageUrl, placeUrl, scopeOf } from "../urls.js";
import { failure, notice, scroller } from "../widgets.js";

/** @import { Place, SourceFile } from "../types.js" */
/** @import { View } from "../router.js" */
/** @import { Margin } from "../source/listing.js" */

/** A long file is first shown by this many lines around the one asked for, while the rest is fetched. */
const FIRST_LINES = 20 * BLOCK_LINES;

/** @type {Record<string, string>} */
const NOT_STORED = {
  binary: "This is a binary file.",
  too_large: "This file is too large to be indexed.",
  unreadable: "This file could not be read.",
};

/** @param {URLSearchParams} query */
function fileOf(query) {
  return { ...scopeOf(query), file: query.get("file") ?? query.get("path") };
}

/** @param {Listing} listing */
function lineField(listing) {
  const input = element("input", {
    class: "go-to-line",
    placeholder: "Line",
    "aria-label": "Go to line",
    "aria-keyshortcuts": "g",
    inputmode: "numeric",
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !linesOf(`#${input.value}`)) return;
    event.preventDefault();
    listing.element.focus();
    navigate(`#${input.value}`);
    input.value = "";
  });
  return input;
}

/** @param {SourceFile} file */
function parseNote({ project, version, path, parsed, errors }) {
  if (errors > 0) {
    const href = pageUrl({ view: "diagnostics", project, version, path });
    return element(
      "a",
      { class: "tag warning", href, title: "Some names may be unresolved" },
      counted(errors, "error"),
    );
  }
  const title = "No compile command reaches this file, so one was inferred";
  return parsed === "inferred" && element("span", { class: "tag", title }, "inferred");
}

/**
 * @param {View} view
 * @param {Listing} listing
 * @param {() => void} [onPoint]
 * @returns {View}
 */
function withListing(view, listing, onPoint) {
  const tabs = view.element.querySelector(".tabs")?.querySelectorAll("a") ?? [];
  const sameLines = [...tabs].filter((link) => link.ariaKeyShortcuts !== "h");
  /** @type {View["point"]} */
  const point = (fragment, shouldScroll) => {
    listing.point(fragment, shouldScroll);
    // The other views of the same lines open at the same line.
    for (const link of sameLines) link.hash = fragment;
    onPoint?.();
  };
  return { ...view, point, step: (direction) => listing.step(direction) };
}

/**
 * @param {string} name Of the view.
 * @param {SourceFile} file All of it, or a part.
 * @param {Margin} [margin]
 */
function indexedView(name, file, margin) {
  const place = { project: file.project, version: file.version, path: file.path };
  const listing = new Listing(margin);
  listing.show(file, painterOf(file, place));
  enlivenNames(listing.element);
  if (file.total_lines === 0) listing.element.append(notice("This file is empty"));

  const complaint = element("div");
  if (file.first_line > 1 || file.last_line < file.total_lines) {
    listing.element.ariaBusy = "true";
    ask("file", { project: place.project, version: place.version, file: place.path, tokens: true })
      .then((whole) => listing.show(whole, painterOf(whole, place)))
      .catch((error) => fill(complaint, failure(error)))
      .finally(() => (listing.element.ariaBusy = null));
  }

  const outline = margin ? undefined : outlineOf(place, listing);
  const hasIncludes = file.parsed !== "spelled";
  const tools = [
    parseNote(file),
    lineField(listing),
    hasIncludes && element("a", { class: "quiet", href: placeUrl("includes", place) }, "Includes"),
  ];
  const view = placeView(name, place, listing.element, { tools, outline: outline?.element });
  listing.element.before(complaint);
  return withListing(view, listing, outline?.follow);
}

/**
 * Only the indexed text has names, so that of another commit is plain.
 * @param {string} name Of the view.
 * @param {Place} place
 * @param {string} revision
 * @param {string[]} lines
 * @param {Margin} [margin]
 */
function revisionView(name, place, revision, lines, margin) {
  const listing = new Listing(margin);
  const text = lines.map((line) => `${line}\n`).join("");
  listing.show({ text, first_line: 1, total_lines: lines.length }, (line) => [line]);
  const tools = [
    element("span", { class: "tag warning" }, `at ${shortCommit(revision)}`),
    element("a", { class: "quiet", href: placeUrl(name, place) }, "Latest"),
    lineField(listing),
  ];
  return withListing(placeView(name, place, listing.element, { tools, revision }), listing);
}

/**
 * The directory's entry for a file, and where that is.
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
async function findEntry(query, signal) {
  const path = fileOf(query).file ?? "";
  const directory = await ask("tree", { ...scopeOf(query), path: directoryName(path) }, signal);
  return { place: { ...directory, path }, entry: directory.entries.find((entry) => entry.path === path) };
}

/**
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export async function fileView(query, signal) {
  const revision = query.get("revision");
  if (revision) {
    const response = await send(apiUrl("raw", { ...fileOf(query), revision }), { signal });
    const lines = (await response.text()).split(/\r?\n/);
    if (lines.at(-1) === "") lines.pop();
    return revisionView("file", (await findEntry(query, signal)).place, revision, lines);
  }

  const wanted = linesOf(location.hash)?.first ?? 1;
  const before = Math.max(Math.floor((wanted - FIRST_LINES / 2) / BLOCK_LINES), 0) * BLOCK_LINES;
  const range = { first_line: before + 1, last_line: before + FIRST_LINES };
  try {
    return indexedView("file", await ask("file", { ...fileOf(query), ...range, tokens: true }, signal));
  } catch (error) {
    const found = error instanceof Problem && (await optional(findEntry(query, signal)));
    const reason = found && NOT_STORED[found.entry?.content ?? ""];
    if (!reason) throw error;
    return placeView("file", found.place, scroller(notice("No text to show", reason)));
  }
}

/**
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export async function annotateView(query, signal) {
  const revision = query.get("revision");
  const [annotation, file] = await Promise.all([
    ask("annotate", { ...fileOf(query), revision }, signal),
    revision ? null : ask("file", { ...fileOf(query), tokens: true }, signal),
  ]);
  const margin = blameMargin(annotation);
  if (file) return indexedView("annotate", file, margin);
  const lines = annotation.lines.map((line) => line.text);
  return revisionView("annotate", annotation, revision ?? "", lines, margin);
}
