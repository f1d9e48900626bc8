// The controls that narrow an answer. Each sets one parameter of the URL.

import { element } from "../dom.js";
import { knownProjects } from "../projects.js";
import { navigate } from "../router.js";
import { changedUrl } from "../urls.js";
import { picker } from "../widgets.js";

export const KINDS = `namespace class struct union enum enumerator typedef concept function method constructor
  destructor field variable local argument template_parameter macro label`.split(/\s+/);
const NAME_ROLES = ["definition", "declaration", "reference", "read", "write", "call", "address"];
export const TEXT_ROLES = ["code", "comment", "string", ...NAME_ROLES];

/** @typedef {(query: URLSearchParams) => HTMLElement} Filter */

/**
 * @param {string} name
 * @param {string} label
 * @param {string} unset What leaving it out means.
 * @param {string[]} values
 * @param {(value: string) => string} [textOf]
 * @returns {Filter}
 */
function choice(name, label, unset, values, textOf = (value) => value.replace("_", " ")) {
  /** @type {[string, string][]} */
  const choices = values.map((value) => [value, textOf(value)]);
  return (query) => {
    const choose = (/** @type {string} */ value) => navigate(changedUrl({ [name]: value }));
    const select = picker(label, [["", unset], ...choices], query.get(name) ?? "", choose);
    select.id = `filter-${name}`;
    select.classList.toggle("set", query.has(name));
    return select;
  };
}

/**
 * Text fields, which Enter applies together.
 * @param {Record<string, string>} labels By parameter.
 * @returns {Filter}
 */
function fields(labels) {
  return (query) => {
    const inputs = Object.entries(labels).map(([name, label]) =>
      element("input", {
        id: `filter-${name}`,
        name,
        value: query.getAll(name).join(", "),
        placeholder: label,
        "aria-label": label,
        autocomplete: "off",
        autocapitalize: "off",
        spellcheck: "false",
      }),
    );
    /** @param {SubmitEvent} event */
    function submit(event) {
      event.preventDefault();
      navigate(
        changedUrl(Object.fromEntries(inputs.map(({ name, value }) => [name, value.split(", ").filter(Boolean)]))),
      );
    }
    // A form of several fields is submitted by Enter only if it has a button.
    return element("form", { submit }, inputs, inputs.length > 1 && element("button", {}, "Find"));
  };
}

/**
 * @param {string} name
 * @param {string} label
 * @returns {Filter}
 */
function versionChoice(name, label) {
  return (query) => {
    const projects = knownProjects().filter((project) => !query.has("project") || query.has("project", project.name));
    const versions = [...new Set(projects.flatMap((project) => project.versions.map((version) => version.name)))];
    return choice(name, label, label, versions, (version) => `${label}: ${version}`)(query);
  };
}

export const FILTERS = {
  path: fields({ path: "Path or glob" }),
  ends: fields({ from: "From function", to: "To function" }),
  kind: choice("kind", "Kind", "Any kind", KINDS),
  role: choice("role", "Role", "Any role", NAME_ROLES),
  textRole: choice("role", "Role", "Anywhere", TEXT_ROLES),
  sort: choice("sort", "Order", "By relevance", ["path", "modified"], (order) => `By ${order}`),
  depth: choice("depth", "Depth", "Depth 1", ["2", "3", "4", "5", "10"], (depth) => `Depth ${depth}`),
  change: choice("change", "Change", "Any change", ["added", "removed", "changed"]),
  old: versionChoice("old", "Old"),
  new: versionChoice("new", "New"),
};
