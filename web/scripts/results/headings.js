// What stands above an answer: what it is about, and tabs for what else can be asked of that.

import { element } from "../dom.js";
import { counted } from "../format.js";
import { pageUrl, scopeOf } from "../urls.js";
import { tabs } from "../widgets.js";
import { FILE_RELATIONS, relationsOf } from "./relations.js";
import { symbolCard, symbolRow } from "./symbols.js";

/** @import { SymbolDetails } from "../types.js" */

/** A longer list of choices starts folded. */
const SHOWN_SYMBOLS = 5;
export const NAME = /^(::)?[\p{L}_$~][\p{L}\p{N}_$]*(::[\p{L}_$~][\p{L}\p{N}_$]*)*$/u;

/**
 * The ways to look for one word.
 * @param {string} endpoint
 * @param {URLSearchParams} query
 */
export function searchTabs(endpoint, query) {
  const text = query.get("q") ?? "";
  const word = text.replace(/^path:/, "");
  if (!NAME.test(word)) return null;
  const scope = scopeOf(query);
  return tabs("Ways to search", [
    { label: "Text", url: pageUrl({ q: word, ...scope }), isCurrent: endpoint === "search" && word === text },
    { label: "Symbols", url: pageUrl({ view: "symbols", q: word, ...scope }), isCurrent: endpoint === "symbols" },
    { label: "Definitions", url: pageUrl({ view: "definitions", name: word, ...scope }) },
    { label: "References", url: pageUrl({ view: "references", name: word, ...scope }) },
    { label: "Files", url: pageUrl({ q: `path:${word}`, ...scope }), isCurrent: word !== text },
  ]);
}

/** @param {URLSearchParams} query */
export function choiceOf(query) {
  return { name: query.get("name"), id: query.getAll("id"), at: query.get("at"), ...scopeOf(query) };
}

/**
 * The symbols that the page is about, and what else can be asked of them.
 * @param {string} endpoint
 * @param {URLSearchParams} query
 * @param {SymbolDetails} chosen
 */
export function symbolHeading(endpoint, query, { symbols, total }) {
  const scope = scopeOf(query);
  const rows = symbols.map((symbol) => symbolRow(symbol, pageUrl({ name: null, at: null, id: symbol.id }, query)));
  const name = query.get("name");
  const summary = `${counted(total.symbols, "symbol")}${name ? ` named ${name}` : ""}`;
  return [
    symbols.length === 0 && element("h1", {}, name ?? query.get("at")),
    symbols.length === 1 && symbolCard(symbols[0], scope),
    symbols.length > 1 &&
      element(
        "details",
        { class: "choices", open: symbols.length <= SHOWN_SYMBOLS },
        element("summary", {}, summary, element("span", {}, " · choose one to narrow")),
        element("div", { class: "symbol-rows" }, rows),
      ),
    tabs(
      "Relations",
      relationsOf(symbols, endpoint).map((relation) => ({
        ...relation,
        url: pageUrl({
          view: relation.endpoint,
          ...choiceOf(query),
          depth: relation.depth === 1 ? null : relation.depth,
        }),
      })),
    ),
  ];
}

/**
 * @param {string} endpoint
 * @param {URLSearchParams} query
 */
export function fileHeading(endpoint, query) {
  const file = query.get("file");
  const url = (/** @type {string} */ view) => pageUrl({ view, file, ...scopeOf(query) });
  return [
    element("h1", {}, element("code", {}, file)),
    tabs("Relations", [
      { label: "Code", url: url("file") },
      ...Object.entries(FILE_RELATIONS).map(([view, label]) => ({
        label,
        url: url(view),
        isCurrent: view === endpoint,
      })),
    ]),
  ];
}
