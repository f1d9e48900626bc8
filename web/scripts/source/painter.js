// Turns a line of a `file` answer into coloured tokens and names that are links.

import { element } from "../dom.js";
import { wrapSpans } from "../spans.js";
import { fileUrl, homeOf, pageUrl, symbolUrl } from "../urls.js";

/** @import { CodeSymbol, Occurrence, Place, Source } from "../types.js" */
/** @import { Painter } from "./listing.js" */

/**
 * Of spans that start together, the one of the lowest rank is shown.
 * @typedef {{line: number, column: number, length: number, rank: number, make: (text: string) => Node}} Piece
 */

/** @typedef {{text: string, occurrence: Occurrence, symbol?: CodeSymbol, place: Place}} Name */

/** @type {WeakMap<Element, Name>} */
const names = new WeakMap();
const TOKEN_RANK = 100;
/** The lexer takes these for names, since they may be. They are not where nothing has that name. */
const CONTEXTUAL_KEYWORDS = ["final", "override"];

/** @param {EventTarget | null} target */
export function nameOf(target) {
  return target instanceof Element ? names.get(target) : undefined;
}

/**
 * The parameters that choose a name's symbol.
 * @param {Name} name
 */
export function choiceOf({ symbol, text }) {
  return symbol ? { id: symbol.id } : { name: text };
}

/**
 * What a name lists if it has no one place to go to.
 * @param {Name} name
 */
export function listOf({ occurrence, symbol }) {
  if (occurrence.link === "definition") return symbol?.location ? null : "definitions";
  // The declaration of what is never defined, such as a pure virtual method, stands in for its definition.
  if (occurrence.link === "declaration" && occurrence.roles.includes("reference") && symbol?.location) return null;
  return occurrence.link === "definitions" ? "definitions" : "references";
}

/** @param {Name} name */
function urlOf(name) {
  const { symbol, place } = name;
  const view = listOf(name);
  if (symbol && !view) return symbolUrl(symbol, place);
  const { project, version } = symbol && view === "definitions" ? homeOf(symbol, place) : place;
  return pageUrl({ view, ...choiceOf(name), project, version, precise: name.occurrence.precise ? null : false });
}

/**
 * A macro's name is the macro and not what it expands to, and a constructor's name is the constructor.
 * @param {Occurrence} occurrence
 */
function rankOf({ kind, roles, precise }) {
  const preferred = ["macro", "constructor"].indexOf(kind ?? "");
  return (precise ? 0 : 20) + (roles.includes("implicit") ? 10 : 0) + (preferred < 0 ? 2 : preferred);
}

/** @param {Name} name */
function nameLink(name) {
  const { kind, link, column, symbol } = name.occurrence;
  if (!symbol && link === "external" && CONTEXTUAL_KEYWORDS.includes(name.text))
    return element("span", { class: "keyword" }, name.text);
  const anchor = element(
    "a",
    {
      class: "name",
      href: urlOf(name),
      draggable: "false",
      "data-link": link,
      "data-kind": kind,
      "data-column": column,
      "data-symbol": symbol,
    },
    name.text,
  );
  names.set(anchor, name);
  return anchor;
}

/**
 * @param {Source} source
 * @param {Place} place
 * @returns {Painter}
 */
export function painterOf(source, place) {
  const symbols = new Map(source.symbols?.map((symbol) => [symbol.id, symbol]));
  const occurrences = Map.groupBy(source.occurrences ?? [], (occurrence) => occurrence.line);

  /** @type {Piece[]} */
  const others = [];
  for (const { path, ...span } of source.includes ?? [])
    if (path) {
      const href = fileUrl({ ...place, path });
      others.push({ ...span, rank: 0, make: (text) => element("a", { class: "string include", href }, text) });
    }
  for (const [token, numbers] of Object.entries(source.tokens ?? {})) {
    const make = (/** @type {string} */ text) => element("span", { class: token }, text);
    for (let at = 0; at < numbers.length; at += 3)
      others.push({ line: numbers[at], column: numbers[at + 1], length: numbers[at + 2], rank: TOKEN_RANK, make });
  }
  const othersByLine = Map.groupBy(others, (piece) => piece.line);

  return (text, line) => {
    /** @type {Piece[]} */
    const links = (occurrences.get(line) ?? []).map((occurrence) => ({
      line,
      column: occurrence.column,
      length: occurrence.length,
      rank: rankOf(occurrence),
      make: (text) => nameLink({ text, occurrence, symbol: symbols.get(occurrence.symbol ?? ""), place }),
    }));
    const pieces = links.concat(othersByLine.get(line) ?? []).sort((a, b) => a.column - b.column || a.rank - b.rank);
    return wrapSpans(text, pieces, (part, piece) => piece.make(part));
  };
}
