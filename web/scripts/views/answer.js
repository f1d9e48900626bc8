// The page of every endpoint that answers with lines: searches, references and relations.

import { apiUrl, ask, optional } from "../api.js";
import { element, fill } from "../dom.js";
import { centerRoot, picture } from "../graph/picture.js";
import { FILTERS } from "../results/filters.js";
import { choiceOf, fileHeading, NAME, searchTabs, symbolHeading } from "../results/headings.js";
import { resultList, totalText } from "../results/list.js";
import { FILE_RELATIONS, findRelation, RELATIONS } from "../results/relations.js";
import { symbolRow } from "../results/symbols.js";
import { pageUrl, placeUrl, queryOf, scopeOf, symbolUrl } from "../urls.js";
import { moreButton, notice, scroller } from "../widgets.js";

/** @import { Answer, CodeSymbol, LinesEndpoint } from "../types.js" */
/** @import { Filter } from "../results/filters.js" */
/** @import { View } from "../router.js" */

/** @typedef {{label: string, filters: Filter[], isDrawn?: boolean, isHierarchy?: boolean}} Style */

const { path, kind, role, textRole, sort, depth } = FILTERS;

/** @type {Record<string, Style>} */
export const ANSWER_STYLES = {
  ...Object.fromEntries(
    RELATIONS.map(({ endpoint, label, depth: isDrawn, isHierarchy }) => [
      endpoint,
      { label, filters: isDrawn ? [depth, path] : [kind, path], isDrawn: Boolean(isDrawn), isHierarchy },
    ]),
  ),
  references: { label: "References", filters: [role, path] },
  search: { label: "Search", filters: [textRole, sort, path] },
  symbols: { label: "Symbols", filters: [kind, path] },
  unreferenced: { label: "Unreferenced definitions", filters: [kind, path] },
  changes: { label: "Changed symbols", filters: [FILTERS.old, FILTERS.new, FILTERS.change, kind, path] },
  "call-path": { label: "Call path", filters: [FILTERS.ends], isDrawn: true },
  includes: { label: FILE_RELATIONS.includes, filters: [depth, path], isDrawn: true },
  includers: { label: FILE_RELATIONS.includers, filters: [depth, path], isDrawn: true },
};

/**
 * What a page's own controls must give before it can ask.
 * @type {Record<string, string[]>}
 */
const REQUIRED = { "call-path": ["from", "to"], changes: ["old", "new"] };
const EXACT_SYMBOLS = 5;
/** A picture is drawn from the files of the first page, so that page is a long one. */
const FILES_FOR_PICTURE = 100;

/**
 * @param {Answer} answer
 * @param {URLSearchParams} query
 */
function nothingFound({ suggestions = [], symbols }, query) {
  const parameter = ["name", "q", "text"].find((name) => query.has(name));
  const links = suggestions.map((name) =>
    element(
      "a",
      { href: pageUrl(parameter ? { [parameter]: name } : { view: null, q: name }, parameter && query) },
      name,
    ),
  );
  const narrowing = ["path", "exclude", "kind", "role", "in"].filter((name) => query.has(name));
  const widened = pageUrl(Object.fromEntries(narrowing.map((name) => [name, null])), query);
  const elsewhere = query.get("view") === "definitions" && symbols.find((symbol) => symbol.counts.definitions > 0);
  return notice(
    "Nothing found",
    links.length > 0 && element("span", { class: "suggestions" }, "Did you mean ", links),
    narrowing.length > 0
      ? element("a", { href: widened }, "Clear the filters")
      : elsewhere &&
          element("a", { href: symbolUrl(elsewhere, scopeOf(query)) }, `It is defined in ${elsewhere.project}`),
  );
}

/**
 * @param {Answer} answer
 * @param {URLSearchParams} query
 */
function rankedSymbols(answer, query) {
  const rowsOf = (/** @type {Answer} */ page) =>
    page.symbols.map((symbol) => symbolRow(symbol, symbolUrl(symbol, scopeOf(query))));
  const rows = element("div", { class: "symbol-rows" }, rowsOf(answer));
  const addPage = (/** @type {Answer} */ page) => rows.append(...rowsOf(page));
  return element("div", { class: "results" }, rows, moreButton("More symbols", answer.next, addPage));
}

/**
 * The picture of a relation over its lines. It grows with each further page.
 * @param {Answer} answer
 * @param {URLSearchParams} query
 * @param {Style} style
 * @param {CodeSymbol[]} chosen
 */
function drawnResults(answer, query, style, chosen) {
  const named = ["file", "from", "to"].map((name) => query.get(name));
  const isNamed = (/** @type {CodeSymbol} */ { id, name, qualified_name }) =>
    [id, name, qualified_name].some((text) => named.includes(text));
  const roots = [...chosen, ...answer.symbols.filter(isNamed)].map((symbol) => symbol.id);
  /** @param {CodeSymbol} symbol */
  function urlOf(symbol) {
    const isFile = symbol.kind === "file";
    if (roots.includes(symbol.id) || query.has("from"))
      return isFile
        ? placeUrl("file", { ...scopeOf(query), project: symbol.project, path: symbol.qualified_name })
        : symbolUrl(symbol, scopeOf(query));
    return pageUrl(isFile ? { file: symbol.qualified_name } : { name: null, at: null, id: symbol.id }, query);
  }

  /** @type {Answer[]} */
  const pages = [];
  const frame = element("div");
  /** @param {Answer} page */
  function draw(page) {
    pages.push(page);
    fill(frame, picture(pages, { roots, isHierarchy: Boolean(style.isHierarchy), urlOf }));
    centerRoot(frame);
  }
  draw(answer);
  return [frame, resultList(answer, { onPage: draw })];
}

/**
 * @param {LinesEndpoint} endpoint
 * @param {URLSearchParams} query
 * @param {Answer} answer
 */
function toolbar(endpoint, query, answer) {
  const { omitted, stopped } = answer.total;
  const asText = apiUrl(endpoint, queryOf({ view: null, format: "grep" }, query));
  return element(
    "div",
    { class: "toolbar" },
    element(
      "span",
      { class: "total", role: "status", title: stopped },
      totalText(answer),
      omitted > 0 && [" · ", element("a", { href: pageUrl({ precise: false }, query) }, `${omitted} more by spelling`)],
    ),
    ANSWER_STYLES[endpoint].filters.map((filter) => filter(query)),
    element("a", { class: "quiet", href: asText, title: "These lines from the API, as grep prints them" }, "Plain"),
  );
}

/**
 * @param {Style} style
 * @param {URLSearchParams} query
 * @param {string[]} missing
 * @returns {View}
 */
function unfinishedView({ label, filters }, query, missing) {
  const controls = filters.map((filter) => filter(query));
  const hint = notice(`Choose ${missing.map((name) => `“${name}”`).join(" and ")}`);
  const page = element(
    "div",
    { class: "page" },
    element("h1", {}, label),
    element("div", { class: "toolbar" }, controls),
    hint,
  );
  return { title: label, element: scroller(page) };
}

/**
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function answerView(query, signal) {
  const endpoint = /** @type {LinesEndpoint} */ (query.get("view") ?? "search");
  const style = ANSWER_STYLES[endpoint];
  const scope = scopeOf(query);
  const word = endpoint === "search" && !query.has("path") && NAME.test(query.get("q") ?? "") && query.get("q");
  const missing = (REQUIRED[endpoint] ?? []).filter((name) => !query.has(name));
  if (missing.length > 0) return unfinishedView(style, query, missing);
  const limit = query.get("limit") ?? (style.isDrawn ? FILES_FOR_PICTURE : null);
  const [answer, chosen, exact] = await Promise.all([
    ask(endpoint, queryOf({ view: null, format: null, limit }, query), signal),
    findRelation(endpoint) && optional(ask("symbol", { ...choiceOf(query), limit: 100 }, signal)),
    word && optional(ask("symbols", { q: word, match: "exact", limit: EXACT_SYMBOLS, ...scope }, signal)),
  ]);

  function heading() {
    if (chosen) return symbolHeading(endpoint, query, chosen);
    if (query.has("file")) return fileHeading(endpoint, query);
    return endpoint === "search" || endpoint === "symbols"
      ? searchTabs(endpoint, query)
      : element("h1", {}, style.label);
  }
  function results() {
    if (endpoint === "symbols" && answer.symbols.length > 0) return rankedSymbols(answer, query);
    if (answer.files.length === 0 && !answer.edges?.length && !answer.next) return nothingFound(answer, query);
    return style.isDrawn ? drawnResults(answer, query, style, chosen?.symbols ?? []) : resultList(answer);
  }
  const page = element(
    "div",
    { class: "page" },
    heading(),
    toolbar(endpoint, query, answer),
    exact && exact.symbols.length > 0 && rankedSymbols({ ...exact, next: null }, query),
    results(),
  );
  const subject = chosen?.symbols.length === 1 ? chosen.symbols[0].name : subjectOf(query);
  return {
    title: [subject, style.label].filter(Boolean).join(" · "),
    element: scroller(page),
    point: () => centerRoot(page),
  };
}

/** @param {URLSearchParams} query */
function subjectOf(query) {
  return ["q", "text", "regex", "name", "file"].map((name) => query.get(name)).find(Boolean);
}
