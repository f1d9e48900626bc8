// Symbols, as a card for one and as rows for several.

import { element } from "../dom.js";
import { counted, reflowed } from "../format.js";
import { knownProjects } from "../projects.js";
import { symbolUrl } from "../urls.js";
import { kindTag } from "../widgets.js";

/** @import { CodeSymbol, Scope, SymbolDetail } from "../types.js" */

/** @param {{name: string, qualified_name: string}} symbol */
export function qualifiedName({ name, qualified_name }) {
  const scope = qualified_name.endsWith(name) ? qualified_name.slice(0, -name.length) : "";
  return element(
    "code",
    { class: "qualified" },
    element("span", {}, scope),
    element("b", {}, qualified_name.slice(scope.length)),
  );
}

/**
 * A name with the innermost of its scopes.
 * @param {{name: string, qualified_name: string}} symbol
 */
export function nameWithOwner({ name, qualified_name }) {
  const owner = qualified_name.slice(0, -name.length).split("::").at(-2);
  return owner ? `${owner}::${name}` : name;
}

/** @param {CodeSymbol} symbol */
export function locationText({ location, project }) {
  if (!location) return "outside the index";
  return `${knownProjects().length > 1 ? `${project}/` : ""}${location.path}:${location.line}`;
}

/** @param {CodeSymbol & Partial<SymbolDetail>} symbol */
function factsOf({ counts, size, offset }) {
  return [
    counted(counts.references, "use"),
    counts.definitions > 1 && counted(counts.definitions, "definition"),
    typeof size === "number" && counted(size, "byte"),
    typeof offset === "number" && `at offset ${offset}`,
  ].filter(Boolean);
}

/**
 * @param {CodeSymbol & Partial<SymbolDetail>} symbol
 * @param {Scope} scope
 */
export function symbolCard(symbol, scope) {
  const where = locationText(symbol);
  return element(
    "div",
    { class: "symbol-card" },
    element("h2", {}, kindTag(symbol.kind), qualifiedName(symbol)),
    symbol.signature && element("pre", {}, symbol.signature),
    symbol.doc && element("p", { class: "doc" }, reflowed(symbol.doc)),
    element(
      "p",
      { class: "facts" },
      symbol.location ? element("a", { href: symbolUrl(symbol, scope) }, where) : where,
      factsOf(symbol).map((fact) => ` · ${fact}`),
    ),
  );
}

/**
 * @param {CodeSymbol} symbol
 * @param {string} url
 */
export function symbolRow(symbol, url) {
  return element(
    "a",
    { class: "symbol-row", href: url, title: symbol.signature, "data-step": true },
    kindTag(symbol.kind),
    qualifiedName(symbol),
    element("span", { class: "where" }, locationText(symbol)),
    element("span", { class: "uses" }, counted(symbol.counts.references, "use")),
  );
}
