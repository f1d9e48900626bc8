// The URL of every view: this one page, with the API's own parameters in its query. docs/web.md lists them.

/** @import { CodeSymbol, Place, Scope } from "./types.js" */

/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Values */

/**
 * A copy of `base` with `values` set. Null, undefined and "" remove a parameter, and a list repeats it.
 * @param {Values} values
 * @param {URLSearchParams | string} [base]
 */
export function queryOf(values, base = "") {
  const query = new URLSearchParams(base);
  for (const [name, value] of Object.entries(values)) {
    if (Array.isArray(value)) {
      query.delete(name);
      for (const item of value) query.append(name, item);
    } else if (value === null || value === undefined || value === "") query.delete(name);
    else query.set(name, String(value));
  }
  return query;
}

/**
 * Slashes, colons and commas need no escape in a query, and a shared link reads better without.
 * @param {URLSearchParams} query
 */
export function queryText(query) {
  return query.toString().replace(/%2F|%3A|%2C/g, decodeURIComponent);
}

/**
 * @param {Values} values
 * @param {URLSearchParams | string} [base]
 */
export function pageUrl(values, base) {
  const text = queryText(queryOf(values, base));
  return text ? `?${text}` : "./";
}

/**
 * The URL that is shown now, with some parameters changed.
 * @param {Values} values
 */
export function changedUrl(values) {
  return pageUrl(values, location.search) + location.hash;
}

/**
 * @param {string} view One that takes `file`, or `tree`.
 * @param {Place} place
 * @param {Values} [more]
 */
export function placeUrl(view, { project, version, path }, more = {}) {
  return pageUrl({ view, project, version, [view === "tree" ? "path" : "file"]: path, ...more });
}

/**
 * @param {Place} place
 * @param {number} [line]
 * @param {number} [column]
 */
export function fileUrl(place, line, column) {
  return placeUrl("file", place) + (line ? `#${line}` : "") + (line && column ? `:${column}` : "");
}

/**
 * The scope in which a symbol is defined. A version's name holds only for the project that it was given with.
 * @param {CodeSymbol} symbol
 * @param {Scope} scope
 * @returns {{project: string, version?: string}}
 */
export function homeOf(symbol, scope) {
  const projects = [scope.project ?? []].flat();
  const isInScope = projects.length === 0 || projects.includes(symbol.project);
  return { project: symbol.project, version: isInScope ? scope.version : undefined };
}

/**
 * A symbol's location; for one that has none, its references.
 * @param {CodeSymbol} symbol
 * @param {Scope} scope
 */
export function symbolUrl(symbol, scope) {
  const at = symbol.location;
  if (!at) return pageUrl({ view: "references", id: symbol.id, project: scope.project, version: scope.version });
  return fileUrl({ ...homeOf(symbol, scope), path: at.path }, at.line, at.column);
}

/**
 * @param {URLSearchParams} query
 * @returns {{project: string[], version?: string}}
 */
export function scopeOf(query) {
  return { project: query.getAll("project"), version: query.get("version") ?? undefined };
}

/**
 * Reads `#LINE`, `#LINE:COLUMN` or `#FIRST-LAST`.
 * @param {string} fragment
 */
export function linesOf(fragment) {
  const match = /^#L?([1-9]\d*)(?::(\d+)|-L?([1-9]\d*))?$/.exec(fragment);
  if (!match) return null;
  const ends = [Number(match[1]), Number(match[3] ?? match[1])];
  return { first: Math.min(...ends), last: Math.max(...ends), column: Number(match[2] ?? 0) };
}
