// What surrounds every view of a file or directory: its path, and the other views of it.

import { apiUrl } from "../api.js";
import { element } from "../dom.js";
import { baseName, pathSteps } from "../format.js";
import { hasHistory } from "../projects.js";
import { placeUrl } from "../urls.js";
import { tabs } from "../widgets.js";
import { sideButton } from "./sides.js";

/** @import { Child } from "../dom.js" */
/** @import { Place } from "../types.js" */
/** @import { View } from "../router.js" */

/**
 * @param {Place} place
 * @param {boolean} isDirectory
 */
function breadcrumbs(place, isDirectory) {
  const steps = ["", ...pathSteps(place.path)].map((path) => {
    const view = path === place.path && !isDirectory ? "file" : "tree";
    return element("a", { href: placeUrl(view, { ...place, path }) }, path ? baseName(path) : place.project);
  });
  return element(
    "h1",
    { class: "path" },
    steps.map((step, index) => [index > 0 && element("span", {}, "/"), step]),
  );
}

/**
 * @param {string} current
 * @param {Place} place
 * @param {boolean} isDirectory
 * @param {string | null} [revision]
 */
function viewTabs(current, place, isDirectory, revision) {
  const views = [
    { view: isDirectory ? "tree" : "file", label: isDirectory ? "Files" : "Code", key: "c", revision, exists: true },
    { view: "history", label: "History", key: "h", exists: hasHistory(place) },
    { view: "annotate", label: "Annotate", key: "a", revision, exists: hasHistory(place) && !isDirectory },
    { view: "diff", label: "Diff", exists: current === "diff" },
  ];
  return tabs(
    "Views",
    views
      .filter(({ exists }) => exists)
      .map(({ view, label, key, revision }) => ({
        label,
        key,
        url: placeUrl(view, place, { revision }),
        isCurrent: view === current,
      })),
  );
}

/**
 * @param {string} current The name of the view.
 * @param {Place} answer
 * @param {HTMLElement} content
 * @param {{isDirectory?: boolean, revision?: string | null, tools?: Child, outline?: HTMLElement}} [parts]
 * @returns {View}
 */
export function placeView(current, answer, content, { isDirectory = false, revision, tools, outline } = {}) {
  const place = { project: answer.project, version: answer.version, path: answer.path === "." ? "" : answer.path };
  const name = baseName(place.path) || place.project;
  const download = apiUrl("raw", { project: place.project, version: place.version, file: place.path, revision });
  const header = element(
    "header",
    {},
    sideButton("files", "Files"),
    breadcrumbs(place, isDirectory),
    viewTabs(current, place, isDirectory, revision),
    element(
      "div",
      { class: "place-tools" },
      tools,
      !isDirectory && element("a", { class: "quiet", href: download, download: name }, "Download"),
    ),
    outline && sideButton("outline", "Outline"),
  );
  return {
    title: current === "file" || current === "tree" ? name : `${name} · ${current}`,
    element: element("div", { class: "place" }, header, content),
    place,
    outline,
  };
}
