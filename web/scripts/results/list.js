// The one answer shape as a list: by directory, file and function.

import { apiUrl } from "../api.js";
import { element, fill, findAll } from "../dom.js";
import { baseName, counted, directoryName } from "../format.js";
import { knownProjects } from "../projects.js";
import { wrapSpans } from "../spans.js";
import { fileUrl, placeUrl } from "../urls.js";
import { kindTag, moreButton } from "../widgets.js";
import { nameWithOwner, qualifiedName } from "./symbols.js";

/** @import { Answer, CodeSymbol, FileHits, Group, Line, Match } from "../types.js" */

/** Roles that a reader cannot always tell from the line. */
const TAGGED_ROLES = ["write", "address", "base", "implicit", "virtual", "indirect"];

/**
 * @param {FileHits} file
 * @param {Line} line
 * @param {Map<string, CodeSymbol>} symbols
 */
function tagsOf(file, { line, matches }, symbols) {
  // A text hit has no such role as `definition`, but its symbol knows where that is.
  const isAtLocation = (/** @type {Match} */ match) => {
    const at = symbols.get(match.symbol ?? "")?.location;
    return at?.path === file.path && at.line === line;
  };
  /** @type {(text: string, title?: string) => HTMLElement} */
  const plainTag = (text, title) => element("span", { class: "tag", "data-role": text, title }, text);
  const declaring = matches.filter(({ roles }) => roles.includes("definition") || roles.includes("declaration"));
  const kinds = new Set([...declaring, ...matches.filter(isAtLocation)].map((match) => match.kind));
  const changed = matches.map((match) => symbols.get(match.symbol ?? "")).find((symbol) => symbol?.change);
  const isTextHit = matches.some(({ roles }) => ["code", "comment", "string"].some((role) => roles.includes(role)));
  return [
    changed?.change && plainTag(changed.change),
    ...TAGGED_ROLES.filter((role) => matches.some(({ roles }) => roles.includes(role))).map((role) => plainTag(role)),
    !isTextHit && matches.every((match) => !match.precise) && plainTag("by spelling", "No compiler resolved this name"),
    declaring.length > 0 && declaring.every(({ roles }) => roles.includes("declaration")) && plainTag("declaration"),
    ...[...kinds].map(kindTag),
    changed?.old_signature && element("del", { title: "The old signature" }, changed.old_signature),
  ];
}

/**
 * @param {FileHits} file
 * @param {Line} line
 * @param {Map<string, CodeSymbol>} symbols
 */
function hitRow(file, line, symbols) {
  const firstColumn = line.text_column ?? 1;
  const indent = Math.min(line.text.search(/[^ \t]|$/), Math.max(line.matches[0].column - firstColumn, 0));
  const mark = (/** @type {string} */ text) => element("mark", {}, text);
  const isRemark = line.matches.every(({ roles }) => roles.includes("comment"));
  return element(
    "a",
    { class: "hit", href: fileUrl(file, line.line, line.matches[0].column), draggable: "false", "data-step": true },
    element("span", { class: "number" }, line.line),
    element(
      "code",
      { class: isRemark && "remark" },
      firstColumn > 1 && "…",
      wrapSpans(line.text.slice(indent), line.matches, mark, firstColumn + indent),
    ),
    element("span", { class: "tags" }, tagsOf(file, line, symbols)),
  );
}

/**
 * @param {FileHits} file
 * @param {Group} group
 * @param {Map<string, CodeSymbol>} symbols
 */
function functionGroup(file, { function: holder, lines }, symbols) {
  return element(
    "div",
    { class: "function" },
    holder &&
      element(
        "a",
        { class: "holder", href: fileUrl(file, holder.line), title: holder.qualified_name, tabindex: -1 },
        qualifiedName({ name: `${holder.name}()`, qualified_name: `${nameWithOwner(holder)}()` }),
      ),
    element(
      "div",
      { class: "hits" },
      lines.map((line) => hitRow(file, line, symbols)),
    ),
  );
}

/** @param {FileHits} file */
function fileLinks(file) {
  const { project, version, path } = file;
  /** @type {(label: string, href: string, download?: string) => HTMLElement} */
  const link = (label, href, download) =>
    element("a", { href, download, "aria-label": label, "data-short": label[0] }, element("span", {}, label));
  return element(
    "span",
    { class: "file-links" },
    file.links.history && link("History", placeUrl("history", file)),
    file.links.annotate && link("Annotate", placeUrl("annotate", file)),
    link("Download", apiUrl("raw", { project, version, file: path }), baseName(path)),
  );
}

/** @param {Answer} page */
function symbolsOf(page) {
  return new Map(page.symbols.map((symbol) => [symbol.id, symbol]));
}

/**
 * @param {FileHits} file
 * @param {Map<string, CodeSymbol>} symbols
 * @param {string} [directory] To be shown before its name.
 */
function fileBlock(file, symbols, directory) {
  const groups = element(
    "div",
    {},
    file.functions.map((group) => functionGroup(file, group, symbols)),
  );
  const showAll = (/** @type {Answer} */ page) => {
    const shownBefore = findAll(groups, ".hit").length;
    const allSymbols = symbolsOf(page);
    fill(
      groups,
      page.files.flatMap((whole) => whole.functions.map((group) => functionGroup(file, group, allSymbols))),
    );
    findAll(groups, ".hit")[shownBefore]?.focus({ preventScroll: true });
  };
  return element(
    "article",
    { class: "file" },
    element(
      "header",
      {},
      element(
        "h3",
        {},
        !!directory && element("span", {}, `${directory}/`),
        element("a", { href: fileUrl(file), "data-step": file.functions.length === 0 }, baseName(file.path)),
      ),
      fileLinks(file),
    ),
    groups,
    moreButton(`All ${counted(file.total_lines, "line")}`, file.more, showAll),
  );
}

/** @param {Answer} page */
function directoryBlocks(page) {
  const symbols = symbolsOf(page);
  const directories = Map.groupBy(page.files, (file) => `${file.project}/${directoryName(file.path)}`);
  return [...directories.values()].map((files) => {
    const { project, version } = files[0];
    const path = directoryName(files[0].path);
    const label = [(knownProjects().length > 1 || !path) && project, path].filter(Boolean).join("/");
    return element(
      "section",
      { class: "directory" },
      element("h2", {}, element("a", { href: placeUrl("tree", { project, version, path }) }, `${label}/`)),
      files.map((file) => fileBlock(file, symbols)),
    );
  });
}

/** @param {Answer} page */
function flatBlocks(page) {
  const symbols = symbolsOf(page);
  return page.files.map((file) => fileBlock(file, symbols, directoryName(file.path)));
}

/**
 * @param {Answer} answer
 * @param {object} [how]
 * @param {boolean} [how.isFlat] Directories get no rows of their own.
 * @param {(page: Answer) => void} [how.onPage] Is given each further page that the reader opens.
 */
export function resultList(answer, { isFlat, onPage } = {}) {
  const blocksOf = isFlat ? flatBlocks : directoryBlocks;
  const pages = element("div", {}, blocksOf(answer));
  const addPage = (/** @type {Answer} */ page) => {
    const blocks = blocksOf(page);
    pages.append(...blocks);
    if (blocks.length > 0) findAll(blocks[0], "[data-step]")[0]?.focus({ preventScroll: true });
    onPage?.(page);
  };
  return element("div", { class: "results" }, pages, moreButton("More results", answer.next, addPage));
}

/** @param {Answer} answer */
export function totalText({ total }) {
  if (total.symbols !== undefined) return counted(total.symbols, "symbol");
  const files = counted(total.files, "file");
  const text = total.lines > 0 ? `${counted(total.lines, "line")} in ${files}` : files;
  return total.exact ? text : `At least ${text}`;
}
