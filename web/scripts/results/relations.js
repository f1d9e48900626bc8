// What can be asked about a symbol or a file, and which of those questions fit it.

/** @import { LinesEndpoint, SymbolDetail } from "../types.js" */

/**
 * @typedef {object} Relation
 * @property {LinesEndpoint} endpoint
 * @property {string} label
 * @property {(symbol: SymbolDetail) => number | boolean} has How many there are, or whether there may be any.
 * @property {number} [depth] How far its picture goes at first. Those without are not drawn.
 * @property {boolean} [isHierarchy]
 */

const CALLABLE = ["function", "method", "constructor", "destructor"];
const HOLDING = ["namespace", "class", "struct", "union", "enum"];

/** @type {Relation[]} */
export const RELATIONS = [
  { endpoint: "references", label: "References", has: () => true },
  { endpoint: "definitions", label: "Definitions", has: (symbol) => symbol.counts.definitions },
  {
    endpoint: "callers",
    label: "Callers",
    has: (symbol) => CALLABLE.includes(symbol.kind) || symbol.relations.targets.length > 0,
    depth: 2,
  },
  {
    endpoint: "callees",
    label: "Callees",
    has: (symbol) => CALLABLE.includes(symbol.kind) && symbol.counts.definitions > 0,
    depth: 1,
  },
  { endpoint: "bases", label: "Bases", has: (symbol) => symbol.relations.bases.length, depth: 10, isHierarchy: true },
  {
    endpoint: "derived",
    label: "Derived classes",
    has: (symbol) => symbol.relations.derived.length,
    depth: 10,
    isHierarchy: true,
  },
  {
    endpoint: "overrides",
    label: "Overrides",
    has: (symbol) => symbol.relations.overrides.length,
    depth: 10,
    isHierarchy: true,
  },
  {
    endpoint: "overridden",
    label: "Base methods",
    has: (symbol) => symbol.relations.overridden.length,
    depth: 10,
    isHierarchy: true,
  },
  { endpoint: "targets", label: "Targets", has: (symbol) => symbol.relations.targets.length, depth: 1 },
  { endpoint: "members", label: "Members", has: (symbol) => HOLDING.includes(symbol.kind) },
  { endpoint: "specializations", label: "Specializations", has: (symbol) => symbol.relations.specializations.length },
];

export const FILE_RELATIONS = { includes: "Includes", includers: "Included by" };

/** @param {string | null} endpoint */
export function findRelation(endpoint) {
  return RELATIONS.find((relation) => relation.endpoint === endpoint);
}

/**
 * The relations that fit any of the symbols, and the current one, each with its count where that is known.
 * @param {SymbolDetail[]} symbols
 * @param {string} current
 */
export function relationsOf(symbols, current) {
  return RELATIONS.flatMap((relation) => {
    const answers = symbols.map(relation.has);
    if (relation.endpoint !== current && relation.endpoint !== "references" && !answers.some(Boolean)) return [];
    const count = answers.length === 1 && typeof answers[0] === "number" ? answers[0] : undefined;
    return [{ ...relation, count, isCurrent: relation.endpoint === current }];
  });
}
