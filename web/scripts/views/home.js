// The first page: what is indexed and how well, and how to search it.

import { element, part } from "../dom.js";
import { counted, shortCommit, sizeText } from "../format.js";
import { pageUrl, placeUrl } from "../urls.js";
import { age, notice, scroller } from "../widgets.js";
import { loadProjects } from "../projects.js";

/** @import { Project, Version } from "../types.js" */
/** @import { View } from "../router.js" */

const SYNTAX = [
  ["sk_buff len", "Files with both words. Code can be pasted as it is."],
  ['"out of memory"', "A phrase"],
  ["/k[mz]alloc/", "A regular expression"],
  ["defs:Queue::push", "Definitions of a name; * and ? are wildcards"],
  ["refs:next role:write", "Where a name is written to"],
  ["lock in:main", "Only inside a function"],
  ["todo role:comment", "Only in comments; or string, or code"],
  ["path:*.h -path:test", "By path; - leaves out"],
  ["hist:overflow", "By commit message"],
  ["malloc OR calloc", "Either"],
];

/** @param {Version} version */
function coverageBar({ coverage }) {
  const shares = Object.entries({
    "parsed cleanly": coverage.clean,
    "with errors": coverage.with_errors,
    "as text": coverage.spelled,
    skipped: coverage.skipped,
  });
  const label = shares.map(([name, count]) => `${count.toLocaleString("en")} ${name}`).join(", ");
  const bars = shares.map(([, count]) => {
    const bar = element("span");
    bar.style.flexGrow = String(count);
    return bar;
  });
  return element("div", { class: "coverage", role: "img", "aria-label": label, title: label }, bars);
}

/** @param {Project} project */
function projectCard({ name, versions, default_version }) {
  const version = versions.find((each) => each.name === default_version) ?? versions[0];
  const other = versions.findLast((each) => each !== version);
  const root = { project: name, version: version.name, path: "" };
  const errors = version.coverage.with_errors;
  /** @type {(text: string, values: import("../urls.js").Values) => HTMLElement} */
  const link = (text, values) => element("a", { href: pageUrl({ ...values, project: name }) }, text);
  return element(
    "article",
    { class: "project" },
    element(
      "h2",
      {},
      element("a", { href: placeUrl("tree", root), "data-step": true }, name),
      element("span", { class: "tag" }, version.name),
      versions.length > 1 && element("span", { class: "tag" }, `+${versions.length - 1}`),
    ),
    element(
      "p",
      { class: "facts" },
      `${counted(version.files, "file")} · ${sizeText(version.bytes)} · indexed `,
      age(version.indexed),
      version.commit && [" · ", element("code", {}, shortCommit(version.commit))],
    ),
    coverageBar(version),
    element(
      "nav",
      {},
      version.history && link("History", { view: "history" }),
      other && link("Changes", { view: "changes", old: other.name, new: version.name }),
      link("Unreferenced", { view: "unreferenced" }),
      link("Call path", { view: "call-path" }),
      errors > 0 && link(`${counted(errors, "file")} with errors`, { view: "diagnostics" }),
    ),
  );
}

/** @returns {Promise<View>} */
export async function homeView() {
  const projects = await loadProjects();
  const syntax = SYNTAX.map(([query, meaning]) => [
    element("dt", {}, element("code", {}, query)),
    element("dd", {}, meaning),
  ]);
  const page = element(
    "div",
    { class: "page home" },
    element("h1", {}, "Projects"),
    projects.length > 0
      ? element("div", { class: "projects" }, projects.map(projectCard))
      : notice("Nothing is indexed yet", "Run ", element("code", {}, "refdex index DIR"), " and reload this page."),
    element("h1", {}, "Searching"),
    element("dl", { class: "syntax" }, syntax),
  );
  // On a touch screen the focus would raise a keyboard over the page.
  return {
    title: "",
    element: scroller(page),
    point: () => matchMedia("(hover: none)").matches || part("query").focus(),
  };
}
