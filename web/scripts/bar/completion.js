// What the search box offers for the word that is being typed.

import { ask, optional } from "../api.js";
import { element } from "../dom.js";
import { baseName, directoryName, phraseOf } from "../format.js";
import { KINDS, TEXT_ROLES } from "../results/filters.js";
import { locationText, qualifiedName } from "../results/symbols.js";
import { fileUrl, symbolUrl } from "../urls.js";
import { kindTag } from "../widgets.js";

/** @import { Child } from "../dom.js" */
/** @import { Scope } from "../types.js" */

/**
 * @typedef {object} Completion
 * @property {Child} label
 * @property {string} text The whole query, with its last word completed.
 * @property {string} [url] Where it goes, if that word is the whole query.
 */

const SYMBOLS = 8;
const FILES = 4;
/** @type {Record<string, string[]>} */
const FIELD_VALUES = { kind: KINDS, role: TEXT_ROLES, case: ["yes", "no"] };

/** @param {string} word */
function quoted(word) {
  return /[\s"]/.test(word) ? phraseOf(word) : word;
}

/**
 * @param {string} query
 * @param {Scope} scope
 * @param {AbortSignal} signal
 * @returns {Promise<Completion[]>}
 */
export async function complete(query, scope, signal) {
  const word = query.split(/\s/).at(-1) ?? "";
  const field = /^-?(defs|refs|full|in|path|kind|role|case|type|hist):(?!:)/.exec(word);
  const typed = word.slice(field?.[0].length ?? 0);
  const before = query.slice(0, query.length - typed.length);
  const isAlone = word === query.trim() && !word.startsWith("-");

  const values = FIELD_VALUES[field?.[1] ?? ""];
  if (values)
    return values
      .filter((value) => value.startsWith(typed) && value !== typed)
      .map((value) => ({ label: element("code", {}, value), text: `${before}${value} ` }));

  const wantsSymbols = !["path", "type", "hist"].includes(field?.[1] ?? "") && /^[\p{L}\p{N}_$:~]{2,}$/u.test(typed);
  const wantsFiles = (field ? field[1] === "path" : isAlone) && /^[^/"*?].+|^\/[^/]+\/./.test(typed);
  const [symbols, files] = await Promise.all([
    wantsSymbols ? optional(ask("symbols", { q: typed, limit: SYMBOLS, ...scope }, signal)) : null,
    wantsFiles
      ? optional(ask("search", { q: `path:${quoted(typed)}`, limit: wantsSymbols ? FILES : SYMBOLS, ...scope }, signal))
      : null,
  ]);
  return [
    ...(symbols?.symbols ?? []).map((symbol) => ({
      label: [
        kindTag(symbol.kind),
        qualifiedName(symbol),
        element("span", { class: "where" }, baseName(locationText(symbol))),
      ],
      text: before + quoted(field && field[1] !== "full" ? symbol.qualified_name : symbol.name),
      url: isAlone && !field ? symbolUrl(symbol, scope) : undefined,
    })),
    ...(files?.files ?? []).map((file) => ({
      label: [
        kindTag("file"),
        element("code", { class: "qualified" }, element("b", {}, baseName(file.path))),
        element("span", { class: "where" }, [file.project, directoryName(file.path)].filter(Boolean).join("/")),
      ],
      text: `${before}${field ? "" : "path:"}${quoted(file.path)}`,
      url: isAlone ? fileUrl(file) : undefined,
    })),
  ];
}
