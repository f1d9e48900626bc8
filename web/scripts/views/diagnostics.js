// Compile errors by unit: why a result may be missing.

import { ask } from "../api.js";
import { element } from "../dom.js";
import { counted } from "../format.js";
import { FILTERS } from "../results/filters.js";
import { fileUrl, queryOf } from "../urls.js";
import { moreButton, notice, scroller } from "../widgets.js";

/** @import { Answers, Unit } from "../types.js" */

/** @param {Unit} unit */
function unitBlock(unit) {
  const rows = unit.diagnostics.map(({ path, line, column, message }) =>
    element(
      "li",
      {},
      path &&
        element(
          "a",
          { href: fileUrl({ ...unit, path }, line ?? 0, column ?? 0), "data-step": true },
          `${path}:${line}`,
        ),
      message,
    ),
  );
  return element(
    "article",
    { class: "unit" },
    element(
      "h2",
      {},
      unit.path ? element("a", { href: fileUrl({ ...unit, path: unit.path }) }, unit.path) : "Headers parsed together",
      element("span", { class: "tag warning" }, unit.failure ?? counted(unit.errors, "error")),
      element("span", { class: "tag" }, unit.parsed),
    ),
    element("ul", {}, rows),
  );
}

/**
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export async function diagnosticsView(query, signal) {
  const answer = await ask("diagnostics", queryOf({ view: null }, query), signal);
  const list = element("div", {}, answer.units.map(unitBlock));
  const addPage = (/** @type {Answers["diagnostics"]} */ page) => list.append(...page.units.map(unitBlock));
  const total = element("span", { class: "total" }, counted(answer.total.units, "unit"));
  const page = element(
    "div",
    { class: "page" },
    element("h1", {}, "Compile errors"),
    element("div", { class: "toolbar" }, total, FILTERS.path(query)),
    answer.units.length > 0 ? list : notice("No errors"),
    moreButton("More units", answer.next, addPage),
  );
  return { title: "Compile errors", element: scroller(page) };
}
