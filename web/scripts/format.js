// Numbers, sizes, times, paths and comments, as people read them.

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function sizeText(bytes) {
  const units = ["B", "KB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  const value = bytes / 1000 ** power;
  return `${value.toFixed(power > 0 && value < 10 ? 1 : 0)} ${units[power]}`;
}

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const SECONDS_IN = [
  ["year", 31557600],
  ["month", 2629800],
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];
const relativeTime = new Intl.RelativeTimeFormat("en");

/** @param {string} time In ISO 8601. */
export function ageText(time) {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const unit = SECONDS_IN.find(([, length]) => Math.abs(seconds) >= length);
  return unit ? relativeTime.format(Math.trunc(seconds / unit[1]), unit[0]) : "just now";
}

/** @param {string} commit */
export function shortCommit(commit) {
  return commit.replace(/^([0-9a-f]{8})[0-9a-f]{32,}/, "$1");
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {string} path */
export function directoryName(path) {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/**
 * The paths that lead to `path`: `a`, `a/b`, `a/b/c`.
 * @param {string} path
 */
export function pathSteps(path) {
  const names = path.split("/").filter(Boolean);
  return names.map((_, index) => names.slice(0, index + 1).join("/"));
}

/**
 * A phrase of a query, which stands for just this text.
 * @param {string} text
 */
export function phraseOf(text) {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

/**
 * Joins the lines of a comment that were broken only for their length.
 * @param {string} comment
 */
export function reflowed(comment) {
  return comment.replace(/(?<=.{40})\n(?=\p{L})/gu, " ");
}
